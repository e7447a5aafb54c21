"""From messages to the strokes of a picture, at any moment. It needs no window."""

from collections.abc import Hashable

from overhand_messages.game import Game, GameSeat
from overhand_messages.gestures import Action, ActionName, Prompt, Seats, SeatState
from overhand_messages.hands import Hands
from overhand_nodes.projector import fans, guidance, pieces
from overhand_nodes.projector.art import chips, hands
from overhand_nodes.projector.art.canvas import Art
from overhand_nodes.projector.ghosts import Ghosts
from overhand_nodes.projector.guidance import Situation
from overhand_nodes.projector.labels import Label, Labels, arms
from overhand_nodes.projector.layout import Layout
from overhand_nodes.projector.mimes import mime
from overhand_nodes.projector.motion import Level, Stage, Thing
from overhand_nodes.projector.sprites import Pose, Sprite, Stroke, tint

#: How long a gesture's name stays up once it has been obeyed.
ECHO_S = 0.9


class Scene:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.labels = Labels(layout)
        #: What is on the table once everything has arrived.
        self.things: dict[Hashable, Thing] = {}
        self._stage, self._ghosts = Stage(), Ghosts()
        self._game: Game | None = None
        self._prompt: Prompt | None = None
        self._seats, self._seats_ns = Seats([]), 0
        self._echoes: dict[int, tuple[ActionName, float]] = {}
        self._situations: list[Situation] = []
        self._places: dict[tuple[int, str], Pose] = {}
        self._hands = Hands([])
        self._words: tuple[object, ...] = ()

    def see_game(self, game: Game, time_s: float) -> None:
        is_first, self._game = self._game is None, game
        self._arrange(time_s, is_new_game=True, at_once=is_first)

    def see_seats(self, seats: Seats, origin_ns: int, time_s: float) -> None:
        self._seats, self._seats_ns = seats, origin_ns
        self._arrange(time_s)

    def see_prompt(self, prompt: Prompt, time_s: float) -> None:
        self._prompt = prompt
        self._arrange(time_s)

    def see_action(self, action: Action, time_s: float) -> None:
        seat = self._game and self._game.seat(action.seat)
        if self._game is None or (seat and action.action in seat.legal and action.action != "bet"):
            self._echoes[action.seat] = action.action, time_s + ECHO_S

    def see_hands(self, seen: Hands, time_s: float, is_drawn: bool) -> None:
        self._hands = seen
        self._ghosts.see(self.layout, seen if is_drawn else Hands([]), time_s)

    def is_moving(self, time_s: float) -> bool:
        return self._stage.is_moving(time_s) or any(now.hinted for now in self._situations)

    def strokes(self, time_s: float) -> list[Stroke]:
        """From the felt upward."""
        levels = self._stage.strokes(time_s)
        for now in self._situations:
            seat = self.layout.seats[now.seat.number]
            levels[Level.FELT] += guidance.rings(now, seat.pose)
            if now.may_bet and now.seat.player is None and not now.state.hands_mm:
                levels[Level.FELT].append(Sprite((hands.icon, "open", 0.62), seat.pose.at(6, -12), tint(opacity=0.3)))
            if now.choosing is not None:
                stack = pieces.stack_of(chips.chips_for(now.choosing), fans.stacks(seat, 0, 1, 1)[0])
                levels[Level.PIECES] += [Sprite(chip.art, chip.pose, tint(opacity=0.75)) for chip in stack]
            for action, gesture in now.hinted.items():
                if pose := self._places.get((seat.number, action)):
                    levels[Level.LABELS] += mime(gesture, pose, time_s)
        ghosts = self._ghosts.strokes(time_s)
        return [*levels[Level.FELT], *levels[Level.PIECES], *ghosts, *levels[Level.LABELS], *levels[Level.AIR]]

    def _arrange(self, time_s: float, is_new_game: bool = False, at_once: bool = False) -> None:
        layout, game = self.layout, self._game
        left_s = game.left_s(self._seats_ns) if game else None
        self._situations = [self._situation(number, left_s, time_s) for number in layout.seats]
        labels: dict[Label, Art] = {}
        for now in self._situations:
            labels |= guidance.labels(now, layout.seats[now.seat.number].pose)
        headlines = {
            now.seat.number: guidance.headline(now, (min(layout.seats[now.seat.number].cards.size[0], 200), 120))
            for now in self._situations
        }
        banner = guidance.banner(game, left_s, self._prompt, layout.dealer_cards.size)
        have_moved = self.labels.update(list(labels), arms(layout, self._seats.seats, self._hands), time_s)
        if is_new_game or have_moved or self._words != (labels, headlines, banner):
            self._words = labels, headlines, banner
            self.things = self._things(labels, headlines, banner)
            self._stage.set(self.things, time_s, at_once)

    def _situation(self, number: int, left_s: float | None, time_s: float) -> Situation:
        game, prompt = self._game, self._prompt
        action, until_s = self._echoes.get(number, (None, 0.0))
        return Situation(
            game,
            (game and game.seat(number)) or GameSeat(number),
            next((state for state in self._seats.seats if state.number == number), SeatState(number, False)),
            left_s,
            action if time_s < until_s else None,
            prompt if prompt and prompt.seat == number else None,
        )

    def _things(
        self, labels: dict[Label, Art], headlines: dict[int, Art | None], banner: Art | None
    ) -> dict[Hashable, Thing]:
        layout, game = self.layout, self._game or Game()
        things = dict(pieces.dealers_things(layout, game))
        self._places = places = {(label.seat, label.name): place.pose for label, place in self.labels.places.items()}
        if banner:
            things["banner"] = Thing(banner, layout.dealer_cards.pose.at(0, -12), Level.FELT, delay_s=0.3)
        for label, art in labels.items():
            if pose := places.get((label.seat, label.name)):
                # Known by its place, a label fades from one to the next instead of crossing the hand.
                things[label.name, pose] = Thing(art, pose, Level.LABELS)
        for now in self._situations:
            number, place = now.seat.number, layout.seats[now.seat.number]
            plate = places.get((number, "plate"))
            bank = pieces.bank_on(plate) if plate else place.pose
            things.update(pieces.players_things(layout, game, now.seat, bank))
            if plate:
                things.update(pieces.bank_things(now.seat, bank))
            if headline := headlines[number]:
                things[number, "headline"] = Thing(headline, place.cards.pose.at(0, -19), Level.FELT, delay_s=0.3)
        return things
