"""A folder of pictures, in sets of sixteen. A file is opened only when its set is wanted."""

from functools import cached_property
from pathlib import Path

from overhand_nodes.apps.media import images
from overhand_nodes.apps.media.folder import OnSkip, find_files, reason
from overhand_nodes.apps.media.photo import Photo

SET_SIZE = 16


class Album:
    def __init__(self, folder: Path, on_skip: OnSkip) -> None:
        self.folder, self._on_skip = folder, on_skip
        self._set_number = 0
        self._photos: dict[str, Photo] = {}

    @cached_property
    def _paths(self) -> list[str]:
        return find_files(self.folder, images.SUFFIXES, self._on_skip)

    @property
    def set_count(self) -> int:
        return -(-len(self._paths) // SET_SIZE)

    @property
    def set_number(self) -> int:
        """The set on show, from 0, which the wall and the table share."""
        return max(min(self._set_number, self.set_count - 1), 0)

    @property
    def advice(self) -> str:
        return f"There are no pictures in {self.folder}\nPut JPEG, PNG, WebP or TIFF files there, and come back."

    def step(self, direction: int) -> bool:
        """Go to the next or the previous set, and say whether there was one."""
        if exists := bool(self.photos(direction)):
            self._set_number = self.set_number + direction
        return exists

    def photos(self, offset: int = 0) -> list[Photo]:
        """The set on show, or one beside it."""
        while (number := self.set_number + offset) >= 0:
            paths = self._paths[number * SET_SIZE : (number + 1) * SET_SIZE]
            if not (unopened := [path for path in paths if path not in self._photos]):
                return [self._photos[path] for path in paths]
            for path in unopened:
                try:
                    self._photos[path] = Photo(path, images.aspect_of(Path(path)))
                except Exception as error:
                    self.skip(path, reason(error))
        return []

    def skip(self, path: str, why: str) -> None:
        if path in self._paths:
            self._paths.remove(path)
            self._on_skip(Path(path), why)

    def look_again_if_empty(self) -> None:
        if not self._paths:
            del self._paths
