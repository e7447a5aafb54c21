"""Screenshots, and videos written as they come so that memory stays flat."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

import numpy as np
from PIL import GifImagePlugin, Image

from overhand.errors import Fatal
from overhand_nodes.rendering.images import Rgb

GIF_MAX_WIDTH = 960
#: A pixel that has changed by less than this, in every channel, is left as a GIF already shows it.
GIF_TOLERANCE = 6
GIF_CLEAR = 255


def save_png(path: Path, picture: Rgb) -> None:
    try:
        Image.fromarray(picture).save(path, "PNG", compress_level=3)
    except OSError as error:
        raise Fatal(f"cannot write {path}: {error.strerror}") from None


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
    """Each frame holds only the pixels that changed, with a palette of their own."""

    _shown: Rgb | None = None
    #: A frame is written once the next one tells how long it lasts: its image, its corner and its number.
    _pending: tuple[Image.Image, tuple[int, int], int] | None = None

    def _write(self, picture: Rgb | None) -> None:
        if picture is None:
            return
        image = Image.fromarray(picture)
        if self._shown is None:
            image.thumbnail((GIF_MAX_WIDTH, GIF_MAX_WIDTH), Image.Resampling.LANCZOS, reducing_gap=None)
            self._size, self._shown = image.size, np.array(image)
            self._start()
            self._queue(self._shown, np.ones(self._shown.shape[:2], bool))
            return
        pixels = np.asarray(image.resize(self._size, Image.Resampling.LANCZOS))
        changed = (np.maximum(pixels, self._shown) - np.minimum(pixels, self._shown)).max(axis=2) >= GIF_TOLERANCE
        if changed.any():
            self._shown[changed] = pixels[changed]
            self._queue(pixels, changed)

    def _start(self) -> None:
        try:
            self._file = self._path.open("wb")
        except OSError as error:
            raise Fatal(f"cannot write {self._path}: {error.strerror}") from None
        header, _ = GifImagePlugin.getheader(Image.new("P", self._size), info={"loop": 0})
        self._file.writelines(header)

    def _queue(self, pixels: Rgb, changed: Any) -> None:
        self._flush()
        rows, columns = np.flatnonzero(changed.any(axis=1)), np.flatnonzero(changed.any(axis=0))
        part = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        colours = GIF_CLEAR if changed.mean() > 0.25 else 63
        reduced = Image.fromarray(pixels[changed][None]).quantize(colours, Image.Quantize.MAXCOVERAGE, kmeans=1)
        indices = np.full(changed[part].shape, GIF_CLEAR, np.uint8)
        indices[changed[part]] = np.asarray(reduced)[0]
        frame = Image.fromarray(indices)
        frame.putpalette(bytes(reduced.getpalette() or []).ljust(768, b"\0"))
        self._pending = frame, (int(columns[0]), int(rows[0])), self._count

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


def open_video(path: Path, fps: float, gif_fps: float, from_s: float) -> Video:
    return Gif(path, gif_fps, from_s) if path.suffix.lower() == ".gif" else Mp4(path, fps, from_s)
