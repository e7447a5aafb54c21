"""Puts a scene on a surface, with a background that is drawn once and then only copied from."""

from msgspec import Struct

from overhand_messages.game import Rules
from overhand_messages.table import Table
from overhand_nodes.projector import captions, felt
from overhand_nodes.projector.art import signs
from overhand_nodes.projector.art.canvas import IVORY
from overhand_nodes.projector.layout import Layout
from overhand_nodes.projector.painter import Painter
from overhand_nodes.projector.printing import printing
from overhand_nodes.projector.sprites import Sprite, Stroke
from overhand_nodes.projector.view import View, calibrated_view, fitted_view
from overhand_nodes.rendering.images import Box
from overhand_nodes.rendering.surface import Surface
from overhand_nodes.rendering.textures import Layer

#: Of the window's width.
PANEL_SHARE = 0.34


class Framing(Struct, frozen=True):
    """What decides the background, the table aside."""

    size: tuple[int, int]
    rules: Rules
    is_warped: bool
    has_panel: bool
    help: tuple[str, ...]

    @property
    def table_box(self) -> Box:
        width, height = self.size
        footer = round(captions.line_height(self.size) * (len(self.help) + 0.1))
        return 0, 0, round(width * (1 - PANEL_SHARE * self.has_panel)), height - footer

    @property
    def panel_box(self) -> Box:
        """Beside the table; or, where that must stay put, over a corner."""
        width = round(self.size[0] * PANEL_SHARE)
        if self.is_warped:
            return self.size[0] - width, 0, width, self.size[1] // 2
        return self.table_box[2], 0, self.size[0] - self.table_box[2], self.table_box[3]

    @property
    def painted_size(self) -> tuple[int, int]:
        """From the top left: as far as moving things may reach, which is short of the help and the panel."""
        width, height = self.table_box[2:]
        return self.size[0] if self.is_warped else width, height if self.help else self.size[1]

    def view(self, table: Table) -> View:
        return calibrated_view(table, self.size) if self.is_warped else fitted_view(table, self.size, self.table_box)


class Display:
    def __init__(self, surface: Surface) -> None:
        self._surface, self._painter = surface, Painter()
        self._background = Layer(surface.size)
        self._layout: Layout | None = None
        self._made_for: tuple[object, ...] = ()
        self._is_intact = False

    def spoil(self) -> None:
        """Something else has been drawn on the surface."""
        self._is_intact = False

    def show(self, table: Table, layout: Layout, framing: Framing, strokes: list[Stroke]) -> None:
        wanted = table.play_area_mm, table.projection, table.warning, framing
        if layout is not self._layout or wanted != self._made_for:
            self._make_background(table, layout, framing)
            self._layout, self._made_for, self._is_intact = layout, wanted, False
        self._painter.repaint(self._surface.layer, self._background, strokes, everything=not self._is_intact)
        self._is_intact = True

    def _make_background(self, table: Table, layout: Layout, framing: Framing) -> None:
        view = framing.view(table)
        picture = felt.cloth(layout, view)
        picture[framing.painted_size[1] :] = 0
        captions.footer(picture, [(line, signs.MUTED if number else IVORY) for number, line in enumerate(framing.help)])
        if self._background.size != framing.size:
            self._background.delete()
            self._background = Layer(framing.size)
        self._background.texture.write(picture[::-1])
        self._painter.look_through(view, layout.scale, framing.painted_size)
        strokes = printing(layout, framing.rules)
        if table.warning:
            strokes.append(Sprite((signs.notice, table.warning, "active", layout.rack.size), layout.rack.pose))
        self._painter.paint_onto(self._background, strokes)
