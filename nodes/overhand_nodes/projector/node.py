"""The `projector` node."""

from __future__ import annotations

from typing import TYPE_CHECKING

from overhand import only_while, optional
from overhand_messages.controls import Key
from overhand_messages.depth import Depth
from overhand_messages.game import Game, Rules
from overhand_messages.gestures import Action, Prompt, Seats
from overhand_messages.hands import Hands
from overhand_messages.simulation import PlayHelp
from overhand_messages.sketch import Sketch
from overhand_messages.table import ScanStatus, Table
from overhand_messages.units import Vec2
from overhand_nodes.setup.host import SketchHost

if TYPE_CHECKING:
    from overhand_nodes.debug_view.picture import DebugView
    from overhand_nodes.projector.display import Framing
    from overhand_nodes.projector.scene import Scene
    from overhand_nodes.projector.sprites import Stroke

#: While the camera's frames keep coming they pace the pictures; the timer takes over after this long without one.
CAMERA_SILENCE_S = 0.1


def _places(table: Table) -> tuple[object, ...]:
    return table.play_area_mm, table.dealer_mm, [(seat.number, seat.position_mm) for seat in table.seats]


class Projector(SketchHost):
    """Draw the blackjack table, at true size once the projector is calibrated."""

    title = "overhand: blackjack"
    remembered_as = "projector"

    draw_hands: bool | None = None  # the hands as seen; by default only in demos and replays, which have no real ones
    warp: bool = True  # follow the projector's calibration; false fits the table to the window, as for a monitor
    camera_view: bool = False  # show what the depth camera sees; V switches it
    help: bool | None = None  # list the keys; by default only with a simulated camera; F1 switches it

    def prepare(self) -> None:
        from overhand_nodes.projector.display import Display

        self._display = Display(self.surface)
        self._table: Table | None = None
        self._scene: Scene | None = None
        self._game: Game | None = None
        self._prompt: Prompt | None = None
        self._depth: Depth | None = None
        self._hands: Hands | None = None
        self._seats: Seats | None = None
        self._debug_view: DebugView | None = None
        self._drawn: tuple[list[Stroke], Framing] | None = None
        self._problem = self._play_help = ""
        self._seats_s, self._has_setup = -1.0, False

    def on_table(self, table: Table) -> None:
        from overhand_nodes.projector.layout import lay_out
        from overhand_nodes.projector.scene import Scene

        former, self._table = self._table, table
        self.invalidate()
        if former and _places(former) == _places(table):
            return
        self._scene = Scene(lay_out(table))
        if self._game:
            self._scene.see_game(self._game, self.time_s)
        if self._prompt:
            self._scene.see_prompt(self._prompt, self.time_s)

    @optional
    def on_game(self, game: Game) -> None:
        self._game = game
        if self._scene:
            self._scene.see_game(game, self.time_s)
            self.show()

    def on_seats(self, seats: Seats) -> None:
        self._seats, self._seats_s = seats, self.time_s
        if self._scene and not self.shows_sketch:
            self._scene.see_seats(seats, self.origin_ns, self.time_s)
            is_stale = not self.context.realtime or self.camera_view
            if is_stale or (self._scene.strokes(self.time_s), self._framing()) != self._drawn:
                self.show()

    @optional
    def on_actions(self, action: Action) -> None:
        if self._scene:
            self._scene.see_action(action, self.time_s)
        if self._debug_view:
            self._debug_view.note(action, self.time_s)

    @optional
    def on_prompt(self, prompt: Prompt) -> None:
        self._prompt = prompt
        if self._scene:
            self._scene.see_prompt(prompt, self.time_s)
            self.show()

    @optional
    def on_hands(self, hands: Hands) -> None:
        self._hands = hands
        if self._scene:
            is_drawn = self.context.scratch if self.draw_hands is None else self.draw_hands
            self._scene.see_hands(hands, self.time_s, is_drawn)

    @optional
    @only_while("camera_view")
    def on_depth(self, depth: Depth) -> None:
        self._depth = depth
        if not (self._is_paced() or self.shows_sketch):
            self.invalidate()

    @optional
    def on_scan_status(self, status: ScanStatus) -> None:
        self._problem = status.problem
        self.invalidate()

    @optional
    def on_play_help(self, play_help: PlayHelp) -> None:
        self._play_help = play_help.text
        self.invalidate()

    def on_sketch(self, message: Sketch) -> None:
        super().on_sketch(message)
        if not self._has_setup:
            self._has_setup = True
            self.invalidate()

    def key_event(self, key: Key) -> None:
        super().key_event(key)
        if key.down and not self.shows_sketch and key.key in ("v", "f1"):
            if key.key == "v":
                self.camera_view = not self.camera_view
            else:
                self.help = not self._framing().help
            self.invalidate()

    def resized(self) -> None:
        super().resized()
        self._display.spoil()

    def table_point_mm(self, position: Vec2) -> Vec2 | None:
        return (
            None if self._table is None or self.shows_sketch else self._framing().view(self._table).table_mm(position)
        )

    def frame_wait_s(self) -> float:
        return CAMERA_SILENCE_S if self._is_paced() else super().frame_wait_s()

    def _is_paced(self) -> bool:
        return self.time_s - self._seats_s < CAMERA_SILENCE_S and self._scene is not None and not self.shows_sketch

    def draw(self) -> None:
        from overhand_nodes.projector import captions

        framing = self._framing()
        if self.draw_sketch():
            self._display.spoil()
            return
        if self._table and self._scene:
            strokes = self._scene.strokes(self.time_s)
            self._display.show(self._table, self._scene.layout, framing, strokes)
            self._drawn = strokes, framing
            if self._scene.is_moving(self.time_s):
                self.invalidate()
        else:
            self.surface.clear()
            picture = captions.searching(framing.table_box[2:], self._problem, self._has_setup)
            self.surface.show_image(picture, framing.table_box)
        if self.camera_view and self._depth:
            self._draw_camera_view(self._depth, framing)

    def _draw_camera_view(self, depth: Depth, framing: Framing) -> None:
        from overhand_nodes.debug_view.picture import DebugView

        self._debug_view = self._debug_view or DebugView()
        box = framing.panel_box
        picture = self._debug_view.render(depth, self._table, self._hands, self._seats, self.time_s, width=box[2])
        self.surface.show_image(picture, box)

    def _framing(self) -> Framing:
        from overhand_nodes.projector.captions import keys_help
        from overhand_nodes.projector.display import Framing

        is_warped = self.warp and self._table is not None and self._table.projection is not None
        has_help = bool(self._play_help) if self.help is None else self.help
        lines = tuple(filter(None, (self._play_help, keys_help(self._has_setup)))) if has_help and self._table else ()
        return Framing(
            self.surface.size, self._game.rules if self._game else Rules(), is_warped, self.camera_view, lines
        )
