"""What the glove's applications want drawn. Millimetres: x to the right, y away from the user, z up."""

from typing import Literal

from msgspec import Struct, field

from overhand import Delivery, Message
from overhand_messages.units import Vec2, Vec3

#: Red, green and blue, from 0 to 1.
Colour = tuple[float, float, float]
State = dict[str, str | int | float | None]
PAGE_ASPECT = 0.72  # a `Page`'s width over its height


class File(Struct, frozen=True, tag=True):
    """An image file, a PDF's page, or an image inside an EPUB. Messages name pictures, and never carry them."""

    path: str
    size_px: int  # the longer side, in a window 720 pixels high
    page: int | None = None  # from 0
    member: str = ""


class Page(Struct, frozen=True, tag=True):
    """A sheet of text. A paragraph that starts with `HEADING` is one."""

    paragraphs: tuple[str, ...]


HEADING = "\ue000"  # a character for private use


class Cover(Struct, frozen=True, tag=True):
    """For a book that has none."""

    title: str
    author: str


class Sign(Struct, frozen=True, tag=True):
    icon: str  # the name of one that the screen knows, or else a few letters
    label: str = ""


class Row(Struct, frozen=True, tag=True):
    """A setting and its value, five times as wide as high."""

    label: str
    value: str


Picture = File | Page | Cover | Sign | Row


class Item(Struct, frozen=True, omit_defaults=True):
    """Unturned, it stands upright and faces the user, with its picture on that face.

    A `card` is only its picture or colour, and a `block` is a rounded box. A `floor` is a mirror, and a `table` is
    wood. A `hand` lies palm down, and its position is the index finger's tip. A `head` is placed by the point between
    its eyes, which are items of their own, and a `bust` by the head that it carries.
    """

    shape: Literal["card", "block", "ring", "floor", "table", "hand", "head", "eye", "bust"]
    position_mm: Vec3 = (0.0, 0.0, 0.0)
    size_mm: Vec3 = (1.0, 1.0, 1.0)  # of cards, blocks and tables; animate `scale` instead
    turn_deg: Vec3 = (0.0, 0.0, 0.0)  # about x, y and z; y's turn is made first and z's last
    scale: float = 1.0
    colour: Colour = (1.0, 1.0, 1.0)
    opacity: float = 1.0
    picture: Picture | None = None
    crop: tuple[float, float, float, float] = (0.0, 0.0, 1.0, 1.0)  # the picture's left, top, width and height
    margin_mm: float = 0.0  # between a block's edge and its picture
    bends: tuple[float, float, float, float, float] = (0.0, 0.0, 0.0, 0.0, 0.0)  # a hand's, from 0 to 1


class Caption(Struct, frozen=True, omit_defaults=True):
    """Text over the picture."""

    text: str
    position: Vec2  # of its middle: (0, 0) is the top left and (1, 1) the bottom right
    style: Literal["title", "text", "hint", "warning"] = "text"
    width: float = 0.92  # of the picture, beyond which it wraps


class PhysicsView(Struct, frozen=True):
    look: Literal["skin", "shapes"] = "skin"
    camera: Literal["follow", "free"] = "follow"
    models: bool = True  # otherwise the pieces are their collision shapes, and the table is plain


class Scene(Message):
    """On `scene`, whenever it changes."""

    delivery = Delivery.LATCHED
    name: str  # menu, tutorial, physics, reader, wall, photos or watcher
    state: State = field(default_factory=dict)  # the application's, for scripts and tests to read
    items: list[Item] = field(default_factory=list)
    captions: list[Caption] = field(default_factory=list)
    eye_mm: Vec3 = (0.0, -1500.0, 0.0)
    target_mm: Vec3 = (0.0, 0.0, 0.0)
    physics: PhysicsView | None = None  # given this, the screen shows `poses` instead of the items
    upcoming: list[Picture] = field(default_factory=list)  # worth loading ahead
    veil: float = 0.0  # 1 is black, between two scenes
    shadows: bool = True
    reflections: bool = True


class Unreadable(Message):
    """The screen could not decode a picture, on `unreadable`."""

    always_optional = True
    file: File
    reason: str
