"""Screenshots, and videos written as they come so that memory stays flat."""

import os
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

import psutil
from PIL import Image

from overhand.errors import Fatal
from overhand_nodes.rendering.images import Rgb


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
