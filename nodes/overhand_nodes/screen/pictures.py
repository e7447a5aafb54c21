"""Turns a scene's pictures into textures: as they are needed, in bounded memory, and without holding up a frame."""

import queue
from collections.abc import Callable, Generator, Iterable
from typing import NamedTuple

import numpy as np
from PIL import Image

from overhand_messages.scene import Cover, File, Page, Picture, Row, Sign, Unreadable
from overhand_nodes.apps.media.folder import reason
from overhand_nodes.apps.media.images import decode
from overhand_nodes.rendering3d.world import Texture
from overhand_nodes.screen import signs, typesetting

BUDGET_BYTES, MAX_SIDE_PX = 8 * 2**20, 4096
MAX_LOADING = 3  # few, so that a change of scene is served soon, and no frame has many to upload
_BLANK = Texture(np.full((1, 1, 3), 60, np.uint8))


class Loaded(NamedTuple):
    picture: Picture
    texture: Texture
    failure: str = ""


class Pictures:
    def __init__(self, report: Callable[[Unreadable], None], in_background: bool) -> None:
        self._report, self._in_background = report, in_background
        self._textures: dict[Picture, Texture] = {}  # the least recently used first
        self._wanted: dict[Picture, None] = {}
        self._expected: list[Picture] = []
        self._loading: set[Picture] = set()
        self._requests: queue.SimpleQueue[Picture] = queue.SimpleQueue()
        self._zoom = 1.0
        #: How many of this frame's pictures have yet to load.
        self.waiting = 0

    def begin_frame(self, window_height_px: int) -> None:
        self._wanted, self._expected, self.waiting = {}, [], 0
        if (zoom := min(max(round(window_height_px / 360) / 2, 0.5), 3.0)) != self._zoom:
            self._zoom = zoom
            self._textures.clear()

    def texture(self, picture: Picture) -> Texture:
        """Until it has loaded, this is the same file at another size, or a blank."""
        self._wanted[picture] = None
        if picture not in self._textures and (isinstance(picture, Sign | Row) or not self._in_background):
            self._keep(self._make(picture))
        if picture in self._textures:
            self._textures[picture] = self._textures.pop(picture)
            return self._textures[picture]
        self.waiting += 1
        if isinstance(picture, File) and picture.page is None:
            for other, texture in self._textures.items():
                if isinstance(other, File) and other.path == picture.path:
                    return texture
        return _BLANK

    def expect(self, picture: Picture) -> None:
        """It is not in view yet, so it loads after those that are."""
        self._expected.append(picture)

    def end_frame(self, upcoming: Iterable[Picture]) -> None:
        self._wanted |= dict.fromkeys([*self._expected, *upcoming])
        spare = [picture for picture in self._textures if picture not in self._wanted]
        excess = sum(self._textures[picture].pixels.nbytes for picture in spare) - BUDGET_BYTES
        while excess > 0:
            excess -= self._textures.pop(spare.pop(0)).pixels.nbytes
        self._request_more()

    def load(self) -> Generator[Loaded | None, None, None]:
        """For `Node.read_device`, whose handler passes each result to `take`."""
        while True:
            try:
                yield self._make(self._requests.get(timeout=0.2))
            except queue.Empty:
                yield None

    def take(self, loaded: Loaded) -> None:
        self._loading.discard(loaded.picture)
        self._keep(loaded)
        self._request_more()

    def _keep(self, loaded: Loaded) -> None:
        self._textures[loaded.picture] = loaded.texture
        if loaded.failure and isinstance(loaded.picture, File):
            self._report(Unreadable(loaded.picture, loaded.failure))

    def _request_more(self) -> None:
        for picture in self._wanted if self._in_background else ():
            if len(self._loading) < MAX_LOADING and picture not in self._textures and picture not in self._loading:
                self._loading.add(picture)
                self._requests.put(picture)

    def _make(self, picture: Picture) -> Loaded:
        image: Image.Image
        match picture:
            case File():
                try:
                    image = decode(picture, min(round(picture.size_px * self._zoom), MAX_SIDE_PX))
                except Exception as error:
                    return Loaded(picture, _BLANK, reason(error))
            case Page():
                image = typesetting.page(picture, self._zoom)
            case Cover():
                image = typesetting.cover(picture, self._zoom)
            case Sign():
                image = signs.sign(picture, self._zoom)
            case Row():
                image = signs.row(picture, self._zoom)
        return Loaded(picture, Texture(np.asarray(image)))
