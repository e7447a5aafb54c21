"""The debug view: heights, outlines, seats and hands, over a panel of each seat's gestures."""

from collections import defaultdict, deque

import cv2
import numpy as np
from numpy.typing import NDArray

from overhand_calibration.geometry import TableGeometry
from overhand_messages.depth import Depth
from overhand_messages.gestures import Action, Attempt, Seats, SeatState
from overhand_messages.hands import Hand, Hands
from overhand_messages.table import Seat, Table
from overhand_nodes.debug_view import heights
from overhand_nodes.debug_view.canvas import BACKGROUND, FAINT, INK, Canvas, write
from overhand_nodes.gestures.sample import SURE
from overhand_nodes.rendering.images import Colour, Rgb
from overhand_nodes.rendering.text import wrap

GOOD, BAD, BUSY, TOUCH = (120, 230, 140), (255, 150, 120), (255, 215, 90), (255, 90, 200)
#: An action or a failure stays listed for this long.
LISTED_S = 6.0
PANEL_LINES = 3


class DebugView:
    """Draws frame after frame, and remembers the recent actions and failures."""

    def __init__(self) -> None:
        self._geometry: TableGeometry | None = None
        self._events: dict[int, deque[tuple[float, str, Colour]]] = defaultdict(lambda: deque(maxlen=PANEL_LINES))

    def note(self, event: Action | Attempt, time_s: float) -> None:
        if isinstance(event, Attempt):
            text, colour = f"× {event.gesture}: {event.reason}", BAD
        elif event.action == "bet":
            text, colour = f"BET {event.amount:g}", GOOD
        else:
            text, colour = event.action.upper() + (f" by {event.gesture}" if event.gesture else ""), GOOD
        self._events[event.seat].appendleft((time_s, text, colour))

    def render(
        self,
        depth: Depth,
        table: Table | None = None,
        hands: Hands | None = None,
        seats: Seats | None = None,
        time_s: float = 0.0,
        width: int = 768,
    ) -> Rgb:
        """An RGB image `width` wide, whose height follows from the frame's shape alone."""
        rows, columns = depth.image_mm.shape
        view_height = max(round(rows * width / columns), 1)
        image = np.empty((view_height + round(width * 0.135), width, 3), np.uint8)
        view, panel = image[:view_height], image[view_height:]
        panel[:1] = BACKGROUND
        panel[1:] = panel[:1]
        canvas = Canvas(view, width / columns)
        geometry = self._geometry_of(table) if table and table.surface_mm.shape == (rows, columns) else None
        height_mm = geometry.height_mm(depth.image_mm) if geometry else None
        colours = heights.colour_depths(depth.image_mm) if height_mm is None else heights.colour_heights(height_mm)
        colours[depth.image_mm == 0] = 0
        cv2.resize(colours, (width, view_height), view, interpolation=cv2.INTER_LINEAR)
        if not geometry or height_mm is None:
            why = "The table was scanned at another resolution" if table else "No table is known yet"
            write(panel, f"{why}, so this is plain depth: near is light.", 8, 8, canvas.em)
            _draw_hands(canvas, hands)
            return image
        for outline in heights.outlines(height_mm, geometry):
            canvas.line(outline, (215, 222, 232), closed=True)
        states = {state.number: state for state in seats.seats} if seats else {}
        _draw_table(canvas, geometry, states)
        _draw_hands(canvas, hands)
        _draw_legend(view, canvas.em)
        in_order = sorted(geometry.table.seats, key=lambda seat: seat.pixel[0])
        for seat, cell in zip(in_order, np.array_split(panel, max(len(in_order), 1), axis=1), strict=False):
            self._list_seat(cell, seat.number, states.get(seat.number), time_s, canvas.em)
        return image

    def _geometry_of(self, table: Table) -> TableGeometry:
        if not self._geometry or self._geometry.table is not table:
            self._geometry = TableGeometry(table)
        return self._geometry

    def _list_seat(self, cell: Rgb, number: int, state: SeatState | None, time_s: float, em: float) -> None:
        cell[:, -1] = (50, 54, 64)
        present = bool(state and state.present)
        write(cell, f"Seat {number}: {_describe(state)}", em / 2, em / 3, em, INK if present else FAINT)
        if state and state.progress:
            length = round((cell.shape[1] - em) * state.progress)
            cell[round(1.7 * em) : round(2 * em), round(em / 2) :][:, :length] = BUSY
        lines = [
            (line, colour)
            for noted_s, text, colour in self._events[number]
            if 0 <= time_s - noted_s < LISTED_S
            for line in wrap(text, cell.shape[1] - em, round(0.9 * em))
        ]
        for row, (line, colour) in enumerate(lines[: PANEL_LINES + 1]):
            write(cell, line, em / 2, (2.2 + 1.15 * row) * em, 0.9 * em, colour)


_shared = DebugView()


def render(
    depth: Depth, table: Table | None = None, hands: Hands | None = None, seats: Seats | None = None, width: int = 768
) -> Rgb:
    """The view of one frame, with no list of past actions."""
    return _shared.render(depth, table, hands, seats, width=width)


def notice(text: str) -> Rgb:
    image = np.full((120, 768, 3), BACKGROUND, np.uint8)
    write(image, text, 24, 45, 22)
    return image


def _describe(state: SeatState | None) -> str:
    if not state or not state.present:
        return "empty" if state else ""
    if state.gesture:
        return f"{state.gesture} {state.progress:.0%}"
    return "idle" if state.choosing is None else f"choosing {state.choosing:g}"


def _draw_table(canvas: Canvas, geometry: TableGeometry, states: dict[int, SeatState]) -> None:
    table = geometry.table
    if table.outline_mm:
        canvas.line(geometry.to_pixel(table.outline_mm), FAINT, closed=True)
    canvas.label("dealer", table.dealer_pixel, FAINT)
    for seat in table.seats:
        toward = np.subtract(table.dealer_mm, seat.position_mm)
        rim = toward * seat.radius_mm / max(float(np.linalg.norm(toward)), 1.0)
        canvas.line(geometry.to_pixel(_arc_mm(seat, 1)), FAINT)
        canvas.line(geometry.to_pixel([seat.position_mm + rim, seat.position_mm + 1.4 * rim]), FAINT)
        canvas.label(str(seat.number), geometry.to_pixel(seat.position_mm + 1.55 * rim), FAINT)
        if (state := states.get(seat.number)) and state.progress:
            canvas.line(geometry.to_pixel(_arc_mm(seat, state.progress)), BUSY, heavy=True)


def _arc_mm(seat: Seat, share: float) -> NDArray[np.float64]:
    angles = np.linspace(0, 2 * np.pi * share, 48)
    return np.asarray(seat.position_mm + seat.radius_mm * np.stack([np.sin(angles), np.cos(angles)], axis=-1))


def _draw_hands(canvas: Canvas, hands: Hands | None) -> None:
    for hand in hands.hands if hands else ():
        _draw_hand(canvas, hand)


def _draw_hand(canvas: Canvas, hand: Hand) -> None:
    for tip in hand.tips:
        canvas.line([hand.pixel, tip.pixel], BACKGROUND)
        canvas.dot(tip.pixel, 0.4 if tip.touching else 0.25, TOUCH if tip.touching else INK, filled=bool(tip.touching))
    canvas.dot(hand.pixel, 0.3, BACKGROUND, filled=True)
    doubt = "?" if hand.confidence < SURE else ""
    seat = "no seat" if hand.seat is None else f"seat {hand.seat}"
    canvas.label(f"{hand.fingers} {hand.shape or 'out'}{doubt} · {hand.position_mm[2]:.0f} mm", hand.pixel, INK, 2.2)
    canvas.label(f"#{hand.id} · {seat}", hand.pixel, FAINT, 2.2, line=1)


def _draw_legend(view: Rgb, em: float) -> None:
    marks = [height for height in heights.STOPS if height >= 0]
    step, left, top = round(2.2 * em), round(em), round(0.6 * em)
    ramp_mm = np.interp(np.arange(step * (len(marks) - 1)) / step, range(len(marks)), marks).astype(np.float32)
    view[: round(2.5 * em), : left + step * len(marks) + left] //= 3
    bar = view[top : top + round(em / 2), left : left + len(ramp_mm)]
    bar[:] = heights.colour_heights(ramp_mm)[: bar.shape[1]]
    for index, mark in enumerate(marks):
        text = f"{mark} mm" if mark == marks[-1] else str(mark)
        write(view, text, left + index * step - 0.2 * em * len(str(mark)), top + 0.6 * em, 0.8 * em)
