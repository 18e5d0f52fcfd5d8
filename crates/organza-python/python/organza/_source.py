"""What a scene is made from: the text of its file, its settings and its meshes."""

import dataclasses
import hashlib
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from . import _core
from ._mesh import Mesh

# Stands for the file of a scene that is made of keys.
_NO_FILE = "<Scene>"


@dataclasses.dataclass(frozen=True)
class Source:
    name: Path
    """Meshes are found from its folder, and messages call the scene by it."""
    toml: bytes
    settings: tuple[str, ...] = ()
    files: dict[Path, bytes] = dataclasses.field(default_factory=dict)
    """These come before the files on disk."""
    holds_disk_files: bool = False

    @classmethod
    def of_keys(cls, keys: Mapping[str, object]) -> "Source":
        name = Path.cwd() / _NO_FILE
        files: dict[Path, bytes] = {}
        text = _core.to_toml(_plain("", keys, name.parent, files), True)
        return cls(name, text.encode(), files=files)

    def changed(self, settings: Mapping[str, object]) -> "Source":
        if not isinstance(settings, Mapping):
            raise TypeError(f"settings must be a dict of keys and values, not {settings!r}")
        files, more = dict(self.files), []
        for key, value in settings.items():
            item = _plain(str(key), value, self.name.parent, files)
            more.append(f"{key}={'' if item is None else _core.to_toml(item, False)}")
        return dataclasses.replace(self, settings=(*self.settings, *more), files=files)

    def build(self) -> _core.Scene:
        try:
            return _core.Scene(self.name, self.toml, self.settings, self.files)
        except ValueError as error:
            # The user has never seen this text, so its line numbers say nothing.
            place = rf"^.*{_NO_FILE}:\d+: "
            raise ValueError(re.sub(place, "", str(error))) from None

    def holding(self, from_disk: dict[Path, bytes]) -> "Source":
        """The same with these files in it, so that it needs no disk."""
        if not from_disk:
            return self
        return dataclasses.replace(self, files=self.files | from_disk, holds_disk_files=True)

    def digest(self) -> str:
        """Changes with the text, the settings or a held file, but not with their folder."""
        meshes = [self.files[path] for path in sorted(self.files)]
        return _digest([self.toml, *map(str.encode, self.settings), *meshes])


def plain(value: object) -> object:
    """`value` in TOML's types. A Mesh becomes a path that has a hash of it."""
    return _plain("collider", value, Path(), {})


def _digest(parts: Sequence[bytes]) -> str:
    digests = b"".join(hashlib.sha256(part).digest() for part in parts)
    return hashlib.sha256(digests).hexdigest()[:16]


def _plain(key: str, value: Any, folder: Path, files: dict[Path, bytes]) -> object:
    """`value` in TOML's types. A Mesh is added to `files`, and becomes its path there."""
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mesh):
        path, contents = value._files("mesh")
        if "#" in path and not (key.startswith("collider") or key.endswith(".targets")):
            raise ValueError(f"{key}: only a collider's mesh and a pin's targets can have frames")
        prefix = f"meshes/{_digest(list(contents.values()))}-"
        files.update({folder / (prefix + name): data for name, data in contents.items()})
        return prefix + path
    if isinstance(value, Mapping):
        return {
            str(name): _plain(f"{key}.{name}".lstrip("."), item, folder, files)
            for name, item in value.items()
            if item is not None
        }
    if hasattr(value, "__array__"):
        array = np.asarray(value)
        if array.dtype.kind in "biuf":
            return array.astype(float if array.dtype.kind == "f" else array.dtype).tolist()
        if array.dtype.kind in "cOU":
            return _plain(key, array.tolist(), folder, files)
    elif isinstance(value, Sequence) and not isinstance(value, (bytes, bytearray)):
        if any(item is None for item in value):
            raise TypeError(f"{key}: a list cannot hold None")
        return [_plain(f"{key}.{i}", item, folder, files) for i, item in enumerate(value)]
    raise TypeError(f"{key}: a scene cannot hold a value of type {type(value).__name__}")
