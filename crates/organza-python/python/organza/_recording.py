"""Frames, and the result files that are written of them."""

import os
from pathlib import Path

from numpy.typing import ArrayLike

from . import _core
from ._arrays import picture_size
from ._reports import warn
from ._world import World


class Recording:
    """The frames of a Simulation, or of one world of a Batch."""

    def __init__(self, world: World, *, folder: str | os.PathLike[str] | None = None) -> None:
        """Starts with the present state as its first frame.

        Frames take 12 bytes a vertex, in memory or else in a nameless file in `folder`.
        """
        if not isinstance(world, World):
            raise TypeError(f"expected a Simulation or a batch's world, not {world!r}")
        self._world, self._starts = world, world._starts
        place = None if folder is None else Path(folder)
        if place:
            place.mkdir(parents=True, exist_ok=True)
        self._native = _core.Recording(world._native, world.scene._native, place)
        self.capture()

    def capture(self) -> None:
        """Adds the present state. A GIF, USD or PC2 plays the frames at the scene's rate."""
        if self._starts != self._world._starts:
            raise ValueError("the world has been reset since; begin another recording")
        self._native.capture(self._world._native, self._world._index)

    def save(self, *paths: str | os.PathLike[str], size: ArrayLike = (800, 600)) -> list[Path]:
        """Writes any format of `organza run --out`, and returns the files' paths.

        One path with #### stands for all of its numbered files.
        `size` is the width and height of pictures, which the scene's `camera` takes.
        """
        if not paths:
            raise TypeError("give the path of at least one file to write")
        written, warnings = self._native.save([Path(path) for path in paths], picture_size(size))
        warn(warnings, 1)
        return written

    def __len__(self) -> int:
        return len(self._native)
