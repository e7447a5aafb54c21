"""The `simulator` node."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Annotated

import numpy as np
from msgspec import Meta

from overhand import NodeName, Output, optional
from overhand_messages.controls import Key, Mouse
from overhand_messages.game import Game
from overhand_messages.gestures import Prompt
from overhand_messages.simulation import PlayHelp, TrueAction, TrueHand, TrueHands
from overhand_messages.table import Seat, Table
from overhand_nodes.simulator.rig_node import RigNode

if TYPE_CHECKING:
    from overhand_nodes.simulator.anatomy import Arm
    from overhand_nodes.simulator.guest import Guest
    from overhand_nodes.simulator.player import Player
    from overhand_nodes.simulator.things import Drawable

INVITATION = "To play, click a seat or press its number"
CONTROLS = (
    "Seat {seat}:  mouse moves your hand · wheel or ↑↓ raises it · hold click to bet"
    "  |  B bet · H hit · S stand · D double · P split · Esc leave"
)
SEAT_MOVED_MM = 30.0
NO_GAME_S = 5.0


class Simulator(RigNode):
    """A depth camera over a table, where simulated players play blackjack with their hands.

    In a practice session they follow its prompts instead. You can take a seat yourself,
    and move its hand with mouse and keyboard.
    """

    players: Annotated[int, Meta(ge=0, le=4)] = 4  # simulated ones, from seat 1 on
    window: NodeName = "projector"  # the node whose keys and mouse are obeyed

    true_hands: Output[TrueHands]
    true_actions: Output[TrueAction]
    play_help: Output[PlayHelp]

    def setup(self) -> None:
        super().setup()
        from overhand_nodes.simulator import guest, player  # noqa: F401 - loaded before the clock starts

        self._game: Game | None = None
        self._prompt: Prompt | None = None
        self._players: dict[int, Player] = {}
        self._guest: Guest | None = None
        self._guest_seat: int | None = None
        self._arrangement: object = None
        self._first_s, self._previous_s = math.inf, 0.0

    def resume(self, *, crashed: bool) -> None:
        self._guest_seat = self.play_help.latest.seat if self.play_help.latest else None

    @optional
    def on_game(self, message: Game) -> None:
        self._game = message

    @optional
    def on_prompt(self, message: Prompt) -> None:
        self._prompt = message

    def on_keys(self, message: Key) -> None:
        if not message.down or message.window not in ("", self.window) or self.scanned is None:
            return
        if message.key == "escape":
            self._guest_seat = None
        elif message.key in (str(seat.number) for seat in self.scanned.seats):
            self._guest_seat = int(message.key)
        elif self._guest:
            self._guest.press(message.key)
        self._seat_everyone(self.scanned)

    def on_mouse(self, message: Mouse) -> None:
        table, pointer_mm = self.scanned, message.table_mm
        if message.window not in ("", self.window) or table is None:
            return
        if self._guest is None and pointer_mm and message.kind == "press" and table.seats:
            nearest = min(table.seats, key=lambda seat: math.dist(seat.position_mm, pointer_mm))
            if math.dist(nearest.position_mm, pointer_mm) < 1.5 * nearest.radius_mm:
                self._guest_seat = nearest.number
                self._seat_everyone(table)
            message = Mouse("move", message.position)  # this click is for the seat, and closes no hand
        if self._guest:
            self._guest.steer(message, pointer_mm and self.to_rig(table, pointer_mm), self.origin_ns / 1e9)

    def things_at(self, time_s: float) -> list[Drawable]:
        if (table := self.scanned) is None:
            return []
        self._seat_everyone(table)
        self._first_s = min(self._first_s, time_s)
        for player in self._players.values():
            if self._game:
                player.play(self._game, time_s)
            elif self._prompt:
                player.practise(self._prompt, time_s)
            elif time_s > self._first_s + NO_GAME_S:
                player.rehearse(time_s)
        people = {number: player.person for number, player in self._players.items()}
        if self._guest:
            self._guest.move(time_s)
            people[self._guest.seat] = self._guest.person
        arms = {number: person.arm_at(time_s) for number, person in people.items()}
        self.true_hands.send(TrueHands(self._true_hands(table, arms)))
        for number, person in people.items():
            if person.intents and self._previous_s < (intent := person.intents[-1]).start_s <= time_s:
                start_ns, end_ns = round(intent.start_s * 1e9), round(intent.end_s * 1e9)
                self.true_actions.send(TrueAction(number, intent.action, intent.performance, start_ns, end_ns))
        self._previous_s = time_s
        return [*arms.values(), *(people[number].body_for(arm) for number, arm in arms.items())]

    def _seat_everyone(self, table: Table) -> None:
        """Follow a new scan, a new number of players, or the guest's coming and going. Nobody moves needlessly."""
        from overhand_nodes.simulator.guest import Guest
        from overhand_nodes.simulator.performer import Style
        from overhand_nodes.simulator.player import Player

        arrangement = table.camera_to_table.tobytes(), table.seats, self.players, self._guest_seat
        if arrangement == self._arrangement:
            return
        self._arrangement = arrangement

        def stays(somebody: Player | Guest | None, seat: Seat) -> bool:
            at_mm = self.to_rig(table, seat.position_mm)
            return somebody is not None and math.dist(somebody.person.seat_mm, at_mm) < SEAT_MOVED_MM

        players, guest = {}, None
        for seat in table.seats:
            if (number := seat.number) == self._guest_seat:
                person = self.performer_at(table, seat, Style(tempo=1.2, sloppiness=0.1))
                guest = self._guest if stays(self._guest, seat) else Guest(number, person)
            elif stays(self._players.get(number), seat):
                players[number] = self._players[number]
            elif number <= self.players:
                style = Style.random(np.random.default_rng([self.seed, number]))  # the same after a restart
                players[number] = Player(number, self.performer_at(table, seat, style))
        self._players, self._guest = players, guest
        play_help = PlayHelp(CONTROLS.format(seat=guest.seat), guest.seat) if guest else PlayHelp(INVITATION)
        if play_help != self.play_help.latest:
            self.play_help.send(play_help)

    def _true_hands(self, table: Table, arms: dict[int, Arm]) -> list[TrueHand]:
        rig = self.scene.rig
        to_table = table.camera_to_table @ rig.table_to_camera
        hands = []
        for number, arm in arms.items():
            if arm.over_table:
                points_mm = np.array([arm.back_mm, *arm.tips_mm])
                points_mm[:, :2] = points_mm @ to_table[:2, :3].T + to_table[:2, 3]
                palm_mm, *tips_mm = map(tuple, points_mm.tolist())
                pixel = rig.pixel_of(arm.back_mm)
                hands.append(TrueHand(number, pixel, palm_mm, arm.fingers, tips_mm, arm.tip_clearances_mm))
        return hands
