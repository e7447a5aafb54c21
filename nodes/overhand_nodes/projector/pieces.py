"""The cards, chips and scores that a game puts on the table."""

from collections.abc import Hashable, Iterator
from math import ceil, sin

from msgspec import structs

from overhand_messages.game import CardHand, Game, GameSeat
from overhand_nodes.projector import fans, sizes, wording
from overhand_nodes.projector.art import cards, chips, furniture, signs
from overhand_nodes.projector.art.canvas import shadow
from overhand_nodes.projector.layout import Layout, SeatLayout
from overhand_nodes.projector.motion import Level, Thing
from overhand_nodes.projector.rectangles import Rectangle
from overhand_nodes.projector.sprites import Pose

Things = Iterator[tuple[Hashable, Thing]]

CARD_BACK = (cards.back,)
CARD_SHADOW = (shadow, sizes.CARD_MM, cards.CORNER_MM, 2.0)
CHIP_SHADOW = (shadow, (sizes.CHIP_MM + 1, sizes.CHIP_MM + 4), sizes.CHIP_MM / 2, 2.2)
TALLEST_STACK_MM = 13.0
DISCARD_LAYERS = 8


def dealers_things(layout: Layout, game: Game) -> Things:
    size = max(game.shoe.size, 1)
    filled = ceil(game.shoe.left / size * furniture.SHOE_STEPS)
    yield "shoe", Thing((furniture.shoe, filled), layout.shoe.pose, Level.FELT)
    for layer in range(min(ceil(game.shoe.discarded / size * DISCARD_LAYERS), DISCARD_LAYERS)):
        pose = layout.discards.pose.at(0, layer * 0.9 - 2, 0.035 * sin(layer * 2.4))
        yield ("discards", layer), Thing(CARD_BACK, pose, Level.FELT, delay_s=0.4)
    if game.dealer.cards:
        yield from _cards(layout, layout.dealer_cards, game.dealer)
        art = (signs.score, game.dealer.total, *wording.dealer_caption(game), layout.dealer_score.size[0])
        yield "dealer's score", Thing(art, layout.dealer_score.pose, Level.LABELS, delay_s=0.3)


def players_things(layout: Layout, game: Game, seat: GameSeat, bank: Pose) -> Things:
    place, count = layout.seats[seat.number], len(seat.hands)
    for index, (hand, area) in enumerate(zip(seat.hands, fans.hand_areas(place, count), strict=True)):
        yield from _stakes(layout, place, seat, index, bank)
        if hand.cards:
            yield from _cards(layout, area, hand)
            _, reach_mm = fans.fan(area, tuple(card.angle_deg for card in hand.cards))
            is_active = game.turn is not None and (game.turn.seat, game.turn.hand) == (seat.number, index)
            art = (
                signs.score,
                hand.total,
                *wording.hand_caption(hand, is_active),
                area.size[0] + 6 * (count > 1),
            )
            pose = area.pose.at(0, reach_mm + 4 + sizes.SCORE_HEIGHT_MM / 2)
            yield ("score", seat.number, index), Thing(art, pose, Level.LABELS, delay_s=0.3)


def bank_on(plate: Pose) -> Pose:
    return plate.at(20 - sizes.PLATE_MM[0] / 2, -4)


def bank_things(seat: GameSeat, bank: Pose) -> Things:
    """One stack that hints at the bankroll beside it."""
    value = max((value for value in chips.COLOURS if 4 * value <= seat.bankroll), default=1.0)
    for index, chip in enumerate(stack_of([value] * min(int(seat.bankroll / value), 6), bank)):
        yield ("bank", bank, index), structs.replace(chip, level=Level.LABELS)


def stack_of(values: list[float], pose: Pose, source: Pose | None = None, is_gone: bool = False) -> list[Thing]:
    rise_mm = min(sizes.CHIP_RISE_MM, TALLEST_STACK_MM / max(len(values) - 1, 1))
    return [
        Thing(
            (chips.chip, value, index % 3),
            pose.at(0.5 * sin(index * 2.1), index * rise_mm),
            shadow=None if index else CHIP_SHADOW,
            source=source and source.at(0, index * rise_mm),
            delay_s=0.02 * index if source else 0.0,
            is_gone=is_gone,
        )
        for index, value in enumerate(values)
    ]


def _cards(layout: Layout, area: Rectangle, hand: CardHand) -> Things:
    poses, _ = fans.fan(area, tuple(card.angle_deg for card in hand.cards))
    mouth = layout.shoe.pose.at(0, -44, 1.571)
    for card, pose in zip(hand.cards, poses, strict=True):
        art, tray = (cards.face, card.rank, card.suit), layout.discards.pose
        yield ("card", card.id), Thing(art, pose, Level.PIECES, CARD_SHADOW, CARD_BACK, mouth, tray)


def _stakes(layout: Layout, place: SeatLayout, seat: GameSeat, index: int, bank: Pose) -> Things:
    hand, rack = seat.hands[index], layout.rack.pose
    poses = fans.stacks(place, index, len(seat.hands), len(hand.stakes))
    for stake, pose in zip(hand.stakes, poses, strict=True):
        target = {"felt": pose, "dealer": rack, "player": bank}[hand.stakes_at]
        source = rack if stake.kind == "payout" else bank
        for number, thing in enumerate(
            stack_of(chips.chips_for(stake.amount), target, source, hand.stakes_at != "felt")
        ):
            yield ("chip", stake.id, number), thing
