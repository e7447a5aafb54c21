"""Screenshots, and videos written as they come so that memory stays flat."""

import os
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from overhand.errors import Fatal
from overhand_nodes.rendering.images import Rgb
from overhand_nodes.rendering.palette import Palette

GIF_CLEAR = 255


def save_png(path: Path, picture: Rgb) -> None:
    try:
        Image.fromarray(picture).save(path, "PNG", compress_level=3)
    except OSError as error:
        raise Fatal(f"cannot write {path}: {error.strerror}") from None


def is_of_this_run(path: Path) -> bool:
    """Whether a file was written since the launcher started, unlike an older one that `--force` is to replace."""
    return path.exists() and path.stat().st_mtime > psutil.Process(os.getppid()).create_time()


class Video(ABC):
    """Frames at a steady rate on the run's clock, from the first picture on, all at that picture's size."""

    def __init__(self, path: Path, fps: float, from_s: float) -> None:
        self._path, self._fps, self._from_s, self._count = path, fps, from_s, 0

    @property
    def is_empty(self) -> bool:
        return self._count == 0

    def is_due(self, time_s: float) -> bool:
        return time_s + 1e-6 >= self._from_s + self._count / self._fps

    def add(self, picture: Rgb | None, time_s: float) -> None:
        """Show a picture at a time; None is the last one again."""
        if self.is_empty:
            self._from_s = time_s
        while self.is_due(time_s - 1 / self._fps):
            self._write(None)
            self._count += 1
        self._write(picture)
        self._count += 1

    @abstractmethod
    def _write(self, picture: Rgb | None) -> None: ...

    @abstractmethod
    def close(self) -> None: ...


class Mp4(Video):
    _writer: Any = None

    def _write(self, picture: Rgb | None) -> None:
        import cv2

        if picture is not None:
            if self._writer is None:
                self._size = (picture.shape[1] // 2 * 2, picture.shape[0] // 2 * 2)
                self._writer = cv2.VideoWriter(str(self._path), cv2.VideoWriter.fourcc(*"mp4v"), self._fps, self._size)
                if not self._writer.isOpened():
                    raise Fatal(f"cannot write the video {self._path}")
            self._last = cv2.cvtColor(cv2.resize(picture, self._size), cv2.COLOR_RGB2BGR)
        self._writer.write(self._last)

    def close(self) -> None:
        if self._writer is not None:
            self._writer.release()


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
            frame = Image.fromarray(np.where(changed[part], indices[part], np.uint8(GIF_CLEAR)))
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
            options = {"duration": 10 * hundredths, "transparency": GIF_CLEAR, "disposal": 1}
            self._file.writelines(GifImagePlugin.getdata(frame, corner, include_color_table=True, **options))

    def close(self) -> None:
        if self._pending:
            self._flush()
            self._file.write(b";")
            self._file.close()
