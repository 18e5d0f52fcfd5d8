"""What a camera sees."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Image:
    """A picture of a world. A batch's has the worlds as a first axis of each array.

    The matrices are as in OpenCV: X points right, Y down and Z ahead, and the centres
    of pixels are whole numbers.
    """

    color: NDArray[np.uint8] = field(repr=False)
    """(height, width, 3), sRGB."""
    depth: Floats = field(repr=False)
    """(height, width), m along the view's axis. Infinite where there is nothing."""
    labels: Ints = field(repr=False)
    """(height, width): each pixel's object as an index in `names`, or -1."""
    intrinsics: Floats = field(repr=False)
    """(3, 3), from the camera's space to pixels."""
    extrinsics: Floats = field(repr=False)
    """(4, 4), from the world to the camera's space, m."""
    names: tuple[str, ...]

    def mask(self, name: str) -> NDArray[np.bool_]:
        """(height, width): where a cloth, a collider or a ball is seen."""
        if name not in self.names:
            known = ", ".join(self.names)
            raise LookupError(f"unknown object `{name}`; use one of: {known}")
        mask: NDArray[np.bool_] = self.labels == self.names.index(name)
        return mask

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the colours as a PNG file, with a batch's worlds in a grid."""
        if Path(path).suffix.lower() != ".png":
            raise ValueError(f"cannot write {path}: a picture is saved as .png")
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_bytes(self._repr_png_())

    def _repr_png_(self) -> bytes:
        tiles = self.color.reshape(-1, *self.color.shape[-3:])
        count, height, width, _ = tiles.shape
        columns = int(np.ceil(np.sqrt(count)))
        blanks = ((0, -count % columns), (0, 0), (0, 0), (0, 0))
        grid = np.pad(tiles, blanks, constant_values=255)
        rows = grid.reshape(-1, columns, height, width, 3).swapaxes(1, 2)
        return _core.encode_png(columns * width, rows.reshape(-1, 3))
