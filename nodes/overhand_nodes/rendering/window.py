"""The base class of nodes that draw."""

from __future__ import annotations

import time
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, ClassVar

from msgspec import Meta, structs

from overhand import Mark, Node, Output, every
from overhand.errors import Finished
from overhand.node import Role
from overhand_messages.controls import Key, Mouse
from overhand_messages.units import Vec2
from overhand_messages.windows import Frame
from overhand_nodes.rendering import placement
from overhand_nodes.rendering.backlog import Backlog
from overhand_nodes.rendering.placement import Placement

if TYPE_CHECKING:
    from overhand_nodes.rendering.images import Rgb
    from overhand_nodes.rendering.surface import Surface
    from overhand_nodes.rendering.video import Video

MARK_KEY, NEXT_SCREEN_KEY, FULLSCREEN_KEY = "f8", "f10", "f11"
EVENTS_HZ = 60
#: On a full screen, an idle mouse pointer is hidden after this long.
POINTER_S = 3.0

Pixels = Annotated[int, Meta(ge=64, le=8192)]


class WindowNode(Node):
    """A window that draws only when something has changed. Subclasses write `prepare` and `draw`."""

    role = Role.WINDOW
    title: ClassVar[str] = "overhand"
    #: Windows with the same name here share a remembered screen. By default it is the node's name.
    remembered_as: ClassVar[str] = ""
    has_depth_buffer: ClassVar[bool] = False

    width: Pixels = 1280  # of the window, in pixels, unless it fills the screen
    height: Pixels = 720  # likewise
    screen: Annotated[int, Meta(ge=1)] | None = None  # counted from 1; by default the one last chosen with F10
    fullscreen: bool | None = None  # by default as last chosen with F11
    fps: Annotated[float, Meta(ge=1, le=240)] = 30.0  # of animations, and of an .mp4
    gif_fps: Annotated[float, Meta(ge=1, le=50)] = 12.5  # of a .gif
    gif_width: Pixels = 960  # a wider picture is scaled down to this
    video_from_s: Annotated[float, Meta(ge=0)] = 0.0  # when `--video` starts

    keys: Output[Key]
    mouse: Output[Mouse]
    marks: Output[Mark]
    frames: Output[Frame]

    _surface: Surface
    _video: Video | None

    @property
    def surface(self) -> Surface:
        return self._surface

    @property
    def time_s(self) -> float:
        """The run's clock for animations, which never steps back as the origins of different topics do."""
        self._time_ns: int = max(self._time_ns, self.origin_ns)
        return self._time_ns / 1e9

    def prepare(self) -> None:
        """Load what `draw` needs. The surface is open and current: import pyglet's modules here, not before."""

    def draw(self) -> None:
        """Paint the surface, which still holds the last picture. An animation calls `invalidate` to be drawn again."""
        raise NotImplementedError

    def resized(self) -> None:
        """The surface has a new size and is blank; `draw` follows."""

    def key_event(self, key: Key) -> None:
        """React to a key in this window, which has also been published."""

    def mouse_event(self, mouse: Mouse) -> None:
        """React to the mouse in this window, which has also been published."""

    def table_point_mm(self, position: Vec2) -> Vec2 | None:
        """The point of the table that is shown at a position in the picture, if any."""
        return None

    def invalidate(self) -> None:
        """Have the picture drawn within a frame's time."""
        self._is_stale = True

    def show(self) -> None:
        """Draw now, in answer to the message being handled. On a virtual clock, only pictures that are saved count."""
        self._is_stale = True
        if self.context.realtime and not self._backlog.should_skip(self.origin_ns, 1 / self.fps):
            self._paint(answers_input=True)
            self._backlog.note_picture(self.origin_ns)

    def move_to(self, screen: int, fullscreen: bool) -> None:
        """Go to a screen, counted from 1, and open there from now on."""
        self._placement = Placement(screen, fullscreen)
        self._surface.place(self._placement)
        placement.remember(self.context.home, self.remembered_as or self.node_name, self._placement)

    def setup(self) -> None:
        from overhand_nodes.rendering.opengl import open_surface

        remembered = placement.recall(self.context.home, self.remembered_as or self.node_name)
        self._placement = Placement(
            remembered.screen if self.screen is None else self.screen,
            remembered.fullscreen if self.fullscreen is None else self.fullscreen,
        )
        self._time_ns, self._is_stale = 0, True
        self._painted_s, self._pointed_s, self._backlog = -1.0, 0.0, Backlog()
        self._surface = open_surface(
            self.title, (self.width, self.height), self._placement, self.context.headless, self.has_depth_buffer
        )
        if not self.context.headless and self._placement.screen > self._surface.screen_count:
            self.log.warning("screen %d is not connected, so this is screen 1; F10 moves on", self._placement.screen)
        self._video = self._film_to(self.context.video) if self.context.video else None
        self._is_filmed = False
        self.prepare()

    def resume(self, *, crashed: bool) -> None:
        """What a predecessor in a live run has filmed is kept. A subclass that overrides this calls it."""
        from overhand_nodes.rendering.video import is_of_this_run

        if self.context.realtime and (first := self.context.video) and is_of_this_run(first):
            numbered = (first.with_stem(f"{first.stem}-{number}") for number in count(2))
            path = next(path for path in numbered if not path.exists())
            self.log.info("the video goes on in %s", path)
            self._video = self._film_to(path)

    def teardown(self) -> None:
        """A subclass that overrides this calls it first, as it may draw one last picture."""
        from overhand_nodes.rendering.video import save_png

        try:
            if self.context.screenshot:
                save_png(self.context.screenshot, self._picture())
            if self._video and self._video.is_empty:
                self._video.add(self._picture(), self.time_s)
        finally:
            if self._video:
                self._video.close()
            self._surface.close()

    @every(hz=EVENTS_HZ)
    def pump_events(self) -> None:
        now_s = self.time_s
        for event in self._surface.events():
            if isinstance(event, Key):
                self._take_key(structs.replace(event, window=self.node_name))
            else:
                event = structs.replace(event, window=self.node_name, table_mm=self.table_point_mm(event.position))
                self._pointed_s = now_s
                self.mouse.send(event)
                self.mouse_event(event)
        self._surface.show_pointer(not self._placement.fullscreen or now_s - self._pointed_s < POINTER_S)
        if self._surface.was_closed:
            raise Finished("the window was closed")
        if self._surface.follow_window():
            self.resized()
            self._is_stale = True
        if self.context.realtime and self._is_stale and now_s - self._painted_s >= self.frame_wait_s():
            self._paint(answers_input=False)
        if self._video and self._video.is_due(now_s):
            self._video.add(None if self._is_filmed and not self._is_stale else self._picture(), now_s)
            self._is_filmed = True

    def frame_wait_s(self) -> float:
        """How long after a picture the timer may draw the next."""
        return 1 / self.fps - 0.5 / EVENTS_HZ

    def _film_to(self, path: Path) -> Video:
        from overhand_nodes.rendering.gif import Gif
        from overhand_nodes.rendering.video import Mp4

        if path.suffix.lower() == ".gif":
            return Gif(path, self.gif_fps, self.video_from_s, self.gif_width)
        return Mp4(path, self.fps, self.video_from_s)

    def _redraw(self) -> None:
        self._is_stale = self._is_filmed = False
        self._surface.bind()
        self.draw()

    def _paint(self, answers_input: bool) -> None:
        began_s = time.perf_counter()
        self._painted_s = self.time_s
        self._redraw()
        self._surface.present()
        self.frames.send(Frame(self.node_name, answers_input, round((time.perf_counter() - began_s) * 1e3, 2)))

    def _picture(self) -> Rgb:
        if self._is_stale:
            self._redraw()
            self._surface.present()
        return self._surface.read()

    def _take_key(self, key: Key) -> None:
        if key.key not in (MARK_KEY, NEXT_SCREEN_KEY, FULLSCREEN_KEY):
            self.keys.send(key)
            self.key_event(key)
        elif key.down and key.key == MARK_KEY:
            self.marks.send(Mark(f"F8 in {self.node_name}"))
        elif key.down:
            screen, fullscreen = self._placement.screen, self._placement.fullscreen
            if key.key == FULLSCREEN_KEY:
                self.move_to(screen, not fullscreen)
            else:
                self.move_to(screen % self._surface.screen_count + 1, fullscreen)
