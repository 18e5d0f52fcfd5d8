"""Many worlds that step together."""

import operator
from collections.abc import Callable, Iterable, Iterator
from typing import SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Floats, reals
from ._device import no_copy, open_worlds
from ._image import Image
from ._reports import StepReport, step_report, warn
from ._scene import Scene, checked
from ._world import World


class BatchError(RuntimeError):
    """Some worlds failed, and stand at their last whole substep. The others have stepped."""

    def __init__(self, errors: dict[int, str], reports: list[StepReport | None]) -> None:
        super().__init__(errors, reports)
        self.errors = errors
        """Why each failed, by its number."""
        self.reports = reports
        """Every world's, or None where it failed."""

    def __str__(self) -> str:
        return "\n".join(f"world {world}: {error}" for world, error in self.errors.items())


class Batch:
    """Independent worlds, each of which gives the same bits as a Simulation of its scene."""

    def __init__(
        self,
        scenes: Iterable[Scene],
        *,
        adapter: int | str | None = None,
        max_memory: int | None = None,
    ) -> None:
        """The scenes need the same objects and triangles. Places and values may differ.

        `adapter` and `max_memory` are as for a Simulation. The worlds share the memory.
        """
        scenes = [checked(scene) for scene in scenes]
        self._native = open_worlds([scene._native for scene in scenes], adapter, max_memory)
        self._worlds = [
            World(self._native, index, scene, f"world {index}: ")
            for index, scene in enumerate(scenes)
        ]
        warn((it._label + message for it in self for message in it.scene.warnings), 1)
        self._warn()

    def __len__(self) -> int:
        return len(self._worlds)

    def __iter__(self) -> Iterator[World]:
        return iter(self._worlds)

    def __getitem__(self, world: SupportsIndex) -> World:
        if not -len(self) <= operator.index(world) < len(self):
            raise IndexError(f"there is no world {world}: the batch has {len(self)}")
        return self._worlds[world]

    def step(
        self, seconds: float | None = None, *, stop: Callable[[], object] | None = None
    ) -> list[StepReport]:
        """Advances every world, as Simulation.step does. Raises BatchError if any fails."""
        if seconds is None:
            rate, *others = {world.scene.fps for world in self._worlds}
            if others:
                raise ValueError("the worlds differ in fps, so give the step's seconds")
            seconds = 1 / rate
        outcomes = self._native.step(seconds, stop)
        self._warn()
        reports = [None if isinstance(it, str) else step_report(it) for it in outcomes]
        if errors := {world: it for world, it in enumerate(outcomes) if isinstance(it, str)}:
            raise BatchError(errors, reports)
        return [report for report in reports if report]

    def positions(self, cloth: str) -> Floats:
        """(worlds, vertices, 3), m."""
        return self._native.read(None, cloth, False).reshape(len(self), -1, 3)

    def velocities(self, cloth: str) -> Floats:
        """(worlds, vertices, 3), m/s."""
        return self._native.read(None, cloth, True).reshape(len(self), -1, 3)

    def reset(self, worlds: ArrayLike | None = None) -> None:
        """Takes all worlds back to time 0, or those that a list of numbers or a mask selects."""
        chosen = np.atleast_1d(np.arange(len(self)) if worlds is None else worlds)
        if chosen.dtype == bool:
            if chosen.shape != (len(self),):
                raise ValueError(f"a mask needs {len(self)} values, not {chosen.shape}")
            chosen = np.flatnonzero(chosen)
        elif chosen.size and chosen.dtype.kind not in "iu":
            raise TypeError(f"worlds must be a list of whole numbers or a mask, not {worlds!r}")
        for world in [self[number] for number in chosen.flat]:
            world.reset()

    def render(
        self,
        size: ArrayLike = (160, 120),
        *,
        eye: ArrayLike | None = None,
        target: ArrayLike | None = None,
        up: ArrayLike | None = None,
        fov: float | None = None,
    ) -> Image:
        """As World.render, for all. `eye`, `target` and `up` may have a row for each world."""
        eyes, targets, ups = (
            self._each("eye", eye),
            self._each("target", target),
            self._each("up", up),
        )
        images = [
            world.render(size, eye=eyes[i], target=targets[i], up=ups[i], fov=fov)
            for i, world in enumerate(self)
        ]
        fields = ("color", "depth", "labels", "intrinsics", "extrinsics")
        arrays = {key: np.stack([getattr(image, key) for image in images]) for key in fields}
        return Image(**arrays, names=images[0].names)

    def __repr__(self) -> str:
        return f"<organza.Batch of {len(self)} worlds>"

    __getstate__ = no_copy

    def _repr_png_(self) -> bytes:
        return self.render()._repr_png_()

    def _each(self, what: str, vectors: ArrayLike | None) -> list[ArrayLike | None]:
        if vectors is None:
            return [None] * len(self)
        rows = reals(what, vectors, np.float64, (3,), (len(self), 3))
        return list(np.broadcast_to(rows, (len(self), 3)))

    def _warn(self) -> None:
        new = self._native.new_warnings()
        warn((self._worlds[world]._label + message for world, message in new), 2)
