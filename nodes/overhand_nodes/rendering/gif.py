"""An animated GIF, written a frame at a time. Pillow's own writer would hold them all."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from overhand.errors import Fatal
from overhand_nodes.rendering.images import Rgb
from overhand_nodes.rendering.palette import UNCHANGED, Palette
from overhand_nodes.rendering.video import Video


class Gif(Video):
    """Each frame holds only the pixels that changed."""

    _shown: NDArray[np.uint8] | None = None
    #: A frame is written once the next one tells how long it lasts: its image, its corner and its number.
    _pending: tuple[Image.Image, tuple[int, int], int] | None = None

    def __init__(self, path: Path, fps: float, from_s: float, max_width: int) -> None:
        super().__init__(path, fps, from_s)
        self._max_width, self._palette = max_width, Palette()

    def _write(self, picture: Rgb | None) -> None:
        if picture is None:
            return
        if self._shown is None:
            self._start(picture)
        pixels = np.asarray(Image.fromarray(picture).resize(self._size, Image.Resampling.HAMMING))
        indices = self._palette.index(pixels)
        changed = indices != self._shown
        if self._palette.is_worn_out(pixels, indices):
            self._palette = Palette()
            indices, changed[:] = self._palette.index(pixels), True
        self._shown = indices
        if changed.any():
            self._flush()
            rows, columns = np.flatnonzero(changed.any(axis=1)), np.flatnonzero(changed.any(axis=0))
            part = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
            frame = Image.fromarray(np.where(changed[part], indices[part], np.uint8(UNCHANGED)))
            frame.putpalette(self._palette.colours.round().astype(np.uint8).tobytes().ljust(768, b"\0"))
            self._pending = frame, (int(columns[0]), int(rows[0])), self._count

    def _start(self, picture: Rgb) -> None:
        height, width = picture.shape[:2]
        scale = min(self._max_width / width, 1)
        self._size = max(round(width * scale), 1), max(round(height * scale), 1)
        try:
            self._file = self._path.open("wb")
        except OSError as error:
            raise Fatal(f"cannot write {self._path}: {error.strerror}") from None
        header, _ = GifImagePlugin.getheader(Image.new("P", self._size), info={"loop": 0})
        self._file.writelines(header)

    def _flush(self) -> None:
        if self._pending:
            frame, corner, number = self._pending
            hundredths = min(round(self._count * 100 / self._fps) - round(number * 100 / self._fps), 0xFFFF)
            options = {"duration": 10 * hundredths, "transparency": UNCHANGED, "disposal": 1}
            self._file.writelines(GifImagePlugin.getdata(frame, corner, include_color_table=True, **options))

    def close(self) -> None:
        if self._pending:
            self._flush()
            self._file.write(b";")
            self._file.close()
