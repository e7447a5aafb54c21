"""What the table tells each seat: invitations, bets, hints, refusals and the arc that calls a player to act."""

from dataclasses import dataclass
from math import ceil, degrees

from overhand_messages.game import Game, GameSeat
from overhand_messages.gestures import ActionName, GestureName, Prompt, SeatState
from overhand_messages.units import Vec2
from overhand_nodes.projector import sizes, wording
from overhand_nodes.projector.art import signs
from overhand_nodes.projector.art.canvas import GOLD, IVORY, Art
from overhand_nodes.projector.labels import Label
from overhand_nodes.projector.sprites import Arc, Pose, Stroke, Tint, tint

ARC_DEG = 135.0
HURRY_S = 5.0
#: Name plates lie to the left, but not at a seat that is turned so far that its left is the rail.
PLATE_PLACE, OUTER_SEAT_DEG = (100, -142), 35.0
HINT_PLACES: dict[ActionName, Vec2] = {
    "bet": (-152, 40),
    "hit": (-152, 40),
    "stand": (152, 40),
    "double": (-152, -60),
    "split": (152, -60),
}
USUAL_GESTURES: dict[ActionName, GestureName] = {
    "bet": "bet",
    "hit": "tap",
    "stand": "sweep",
    "double": "point",
    "split": "vee",
}


@dataclass(frozen=True)
class Situation:
    """All that is known of one seat at one moment."""

    game: Game | None
    seat: GameSeat
    state: SeatState
    left_s: float | None = None
    just_did: ActionName | None = None
    prompt: Prompt | None = None

    @property
    def is_on_turn(self) -> bool:
        return bool(self.game and self.game.turn and self.game.turn.seat == self.seat.number)

    @property
    def is_paused(self) -> bool:
        return bool(self.game and self.game.paused)

    @property
    def may_bet(self) -> bool:
        return "bet" in self.seat.legal or bool(self.prompt and self.prompt.action == "bet")

    @property
    def choosing(self) -> float | None:
        return self.state.choosing if self.may_bet else None

    @property
    def hinted(self) -> dict[ActionName, GestureName]:
        if self.prompt:
            action, gesture = self.prompt.action, self.prompt.gesture
            return {action: gesture or USUAL_GESTURES[action]} if action and not self.prompt.result else {}
        is_newcomer = self.seat.player is None and self.state.present
        return {action: USUAL_GESTURES[action] for action in self.seat.legal if action != "bet" or is_newcomer}


def labels(now: Situation, pose: Pose) -> dict[Label, Art]:
    """A seat's labels, the weightiest first."""
    seat, number = now.seat, now.seat.number
    found: dict[Label, Art] = {}
    if seat.player is not None:
        side = 1 if degrees(pose.angle) < -OUTER_SEAT_DEG else -1
        art: Art = (signs.name_plate, wording.name(seat), wording.amount(seat.bankroll))
        found[Label(number, "plate", sizes.PLATE_MM, (side * PLATE_PLACE[0], PLATE_PLACE[1]), apartness=1.25)] = art
    for action, gesture in now.hinted.items():
        art = (signs.hint, action, gesture, action == seat.advice)
        found[Label(number, action, sizes.HINT_MM, HINT_PLACES[action])] = art
    if tag := _tag(now):
        found[Label(number, "tag", sizes.TAG_MM, (165, 112))] = tag
    if seat.notice:
        art = (signs.notice, seat.notice.text, "bad" if seat.notice.action else "active")
        found[Label(number, "notice", sizes.NOTICE_MM, (-190, 130), apartness=1.1)] = art
    return found


def headline(now: Situation, room: Vec2) -> Art | None:
    """The words that stand where a seat's cards will lie, which is beyond the reach of a hand."""
    game, seat = now.game, now.seat
    if now.prompt and now.choosing is None:
        title = now.prompt.action.title() if now.prompt.action else "Practice"
        return signs.headline, title, now.prompt.result or now.prompt.text, "active", room
    if now.choosing is not None:
        low, high = (game.rules.min_bet, game.rules.max_bet) if game else (0, 0)
        level = min(max((now.choosing - low) / (high - low), 0), 1) if high > low else None
        how = "Hold still" if now.state.gesture == "bet" and now.state.progress else "Close your hand"
        if seat.player is not None and now.choosing > seat.bankroll:
            how = f"You have {wording.amount(seat.bankroll)}: lower your hand"
        return signs.headline, f"Bet {wording.amount(now.choosing)}?", how, "active", room, level
    if game is None or any(hand.cards for hand in seat.hands):
        return None
    if seat.hands:
        staked = sum(stake.amount for stake in seat.hands[0].stakes)
        return (signs.headline, f"Bet {wording.amount(staked)}", "", "plain", room) if game.phase == "betting" else None
    if game.paused and game.phase == "betting":
        return signs.headline, "Paused", "Bets will open again", "plain", room
    if not now.may_bet:
        return (
            signs.headline,
            "Open seat" if seat.player is None else "Sitting out",
            "Join the next round",
            "plain",
            room,
        )
    if seat.player is None:
        return signs.headline, "Play here", "Hold an open hand over the circle", "plain", room
    return signs.headline, "Your bet", "Lift an open hand: higher bets more", "plain", room


def banner(game: Game | None, left_s: float | None, prompt: Prompt | None, room: Vec2) -> Art | None:
    """The words for the whole table, while the dealer has no cards."""
    if prompt and prompt.seat is None:
        return signs.headline, "Practice", prompt.result or prompt.text, "active", room
    if game is None or game.dealer.cards:
        return None
    if game.paused:
        return signs.headline, "Paused", "", "active", room
    if game.phase != "betting":
        return signs.headline, "No more bets", "", "plain", room
    return signs.headline, "Place your bets", "" if left_s is None else f"closing in {ceil(left_s)}", "plain", room


def rings(now: Situation, pose: Pose) -> list[Stroke]:
    """Dashed for an open seat, thin for a taken one, thick and running out for one that must act."""
    radius_mm, strokes = sizes.RING_MM - 5, list[Stroke]()
    if now.is_on_turn or now.prompt or (now.may_bet and now.seat.player is not None):
        total_s = now.game.countdown.total_s if now.game and now.game.countdown else 0
        share = now.left_s / total_s if now.left_s is not None and total_s else 1.0
        is_hurried = now.left_s is not None and now.left_s <= HURRY_S
        ink = signs.TONES["bad"] if is_hurried else GOLD if now.is_on_turn else IVORY
        strokes.append(Arc(pose, radius_mm, 9, -ARC_DEG, ARC_DEG, tint((0, 0, 0), 0.3)))
        strokes += _arc(pose, radius_mm, 9, -ARC_DEG, 2 * ARC_DEG * share, tint(ink))
    elif now.seat.player is not None:
        outcomes = {hand.outcome for hand in now.seat.hands}
        net = sum(hand.net for hand in now.seat.hands) if outcomes and None not in outcomes else 0
        ink = signs.TONES["good" if net > 0 else "bad" if net < 0 else "plain"]
        strokes.append(Arc(pose, radius_mm, 7 if net else 3.5, -ARC_DEG, ARC_DEG, tint(ink, 0.9 if net else 0.55)))
    else:
        strokes += [Arc(pose, radius_mm, 3.5, start, start + 9, tint(IVORY, 0.55)) for start in range(3, 360, 15)]
    if now.state.progress > 0 and (now.state.gesture in now.seat.legal or now.is_on_turn or now.game is None):
        strokes.append(Arc(pose, radius_mm - 14, 11, -180, 180, tint((0, 0, 0), 0.35)))
        strokes += _arc(pose, radius_mm - 14, 11, 0, 360 * min(now.state.progress, 1), tint((150, 236, 255)))
    return strokes


def _arc(pose: Pose, radius_mm: float, width_mm: float, from_deg: float, span_deg: float, ink: Tint) -> list[Stroke]:
    """In pieces, so that only the end that moves is drawn again."""
    end_deg = from_deg + round(span_deg)
    starts = range(int(from_deg), int(end_deg), 30)
    return [Arc(pose, radius_mm, width_mm, start, min(start + 30, end_deg), ink) for start in starts]


def _tag(now: Situation) -> Art | None:
    if now.just_did:
        return signs.tag, now.just_did.upper(), "good"
    if not now.is_on_turn:
        return None
    if now.is_paused:
        return signs.tag, "Paused", "plain"
    if now.left_s is None:
        return signs.tag, "Your turn", "active"
    return signs.tag, f"Your turn · {ceil(now.left_s)} s", "bad" if now.left_s <= HURRY_S else "active"
