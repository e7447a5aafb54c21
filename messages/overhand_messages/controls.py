"""Keys and mouse, which windows publish."""

from typing import Literal

from overhand import Message
from overhand_messages.units import Vec2


class Key(Message):
    """A key went down or up. Names are pyglet's in lower case: `a`, `1`, `space`, `enter`, `escape`, `left`, `f5`."""

    always_optional = True
    key: str
    down: bool = True
    shift: bool = False
    window: str = ""  # the node whose window had the focus


class Mouse(Message):
    """The mouse moved, clicked or scrolled in a window."""

    always_optional = True
    kind: Literal["move", "press", "release", "scroll"]
    position: Vec2  # in the picture: (0, 0) is the top left and (1, 1) the bottom right
    buttons: list[Literal["left", "middle", "right"]] = []  # held, or for `release` let go
    scroll: float = 0.0
    table_mm: Vec2 | None = None  # the point of the table under the pointer, where the window shows one
    window: str = ""
