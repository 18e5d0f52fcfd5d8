"""Scenes."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from . import _core
from ._arrays import Ints
from ._source import Source


class Scene:
    """Everything that a simulation starts from. It never changes, and it pickles."""

    def __init__(self, **keys: object) -> None:
        """Takes the keys of a scene file, with dicts for tables and arrays for lists.

        A `mesh` is a Mesh, or a path from the working folder. None leaves a key out.
        """
        self.__setstate__(Source.of_keys(keys))

    @classmethod
    def load(
        cls, name: str | os.PathLike[str], settings: Mapping[str, object] | None = None
    ) -> "Scene":
        """Reads a scene file or a built-in scene, with `settings` as for `changed`."""
        path = Path(name)
        if path.is_file() and path.suffix.lower() == ".toml":
            text = path.read_bytes()
        else:
            # Any other name may be a mistake, for which the command has the messages.
            _core.Scene.open(path, [])
            text = path.read_bytes() if path.is_file() else _core.built_in_text(str(path)).encode()
        source = Source(path.absolute(), text)
        return cls._of(source.changed(settings or {}))

    def changed(self, settings: Mapping[str, object]) -> "Scene":
        """A copy with other values, by dotted keys as for `--set`. None removes a key.

        For example: scene.changed({"cloth.towel.fabric": "silk", "frames": 60}).
        Mesh files that are still on disk are read again.
        """
        gone = {path: data for path, data in self._from_disk.items() if not path.exists()}
        return self._of(self._source.holding(gone).changed(settings))

    @property
    def fps(self) -> float:
        """Frames a second."""
        return self._native.fps

    @property
    def frames(self) -> int:
        """The frames that a run adds to the start."""
        return self._native.frames

    @property
    def cloths(self) -> list[str]:
        """The cloths' names."""
        return self._native.names()[0]

    @property
    def colliders(self) -> list[str]:
        """The colliders' names."""
        return self._native.names()[1]

    @property
    def balls(self) -> list[str]:
        """The names of the balls and walkers."""
        return self._native.names()[2]

    @property
    def warnings(self) -> list[str]:
        """What looks wrong in its meshes and values, such as their units."""
        return self._native.warnings

    def triangles(self, name: str) -> Ints:
        """(n, 3): the triangles of a cloth or a mesh collider."""
        return self._native.triangles(name)

    def check(self) -> dict[str, Any]:
        """Damaged faces and crossings at the start, as `organza check --json` gives them."""
        report: dict[str, Any] = json.loads(self._native.check())
        del report["input"], report["outputs"]
        return report

    def save(self, folder: str | os.PathLike[str]) -> Path:
        """Writes `scene.toml` and its meshes for `organza run`, and returns the former's path.

        The scene must be made of keys and Mesh objects alone, with no later changes.
        """
        source = self.__getstate__()
        home = source.name.parent
        if source.settings or source.holds_disk_files:
            raise ValueError("only a scene with no settings and no files on disk can be saved")
        for path, data in {**source.files, home / "scene.toml": source.toml}.items():
            target = folder / path.relative_to(home)
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(data)
        return Path(folder, "scene.toml")

    def __repr__(self) -> str:
        names = ", ".join(self.cloths + self.colliders + self.balls)
        return f"<organza.Scene of {names}: {self.frames} frames at {self.fps:g} a second>"

    def __getstate__(self) -> Source:
        return self._source.holding(self._from_disk)

    def __setstate__(self, source: Source) -> None:
        self._source, self._native = source, source.build()
        self._from_disk = {path: path.read_bytes() for path in self._native.opened}

    @classmethod
    def _of(cls, source: Source) -> "Scene":
        scene = cls.__new__(cls)
        scene.__setstate__(source)
        return scene


def checked(scene: object) -> Scene:
    if not isinstance(scene, Scene):
        advice = "make one with Scene(...) or Scene.load(name)"
        raise TypeError(f"expected a Scene, not {type(scene).__name__}; {advice}")
    return scene


def fabrics() -> dict[str, dict[str, Any]]:
    """Each preset's lab values, by the keys of a scene's `fabric` and in its units."""
    return dict(_core.presets())
