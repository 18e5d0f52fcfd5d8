"""Adapters. Each is opened once in a process, so that its kernels compile once."""

import functools
import os
from collections.abc import Sequence
from typing import NamedTuple, NoReturn

from . import _core


class Adapter(NamedTuple):
    """A GPU, or a software stand-in for one, as reached through one graphics API."""

    name: str
    backend: str
    driver: str
    software: bool


def adapters() -> list[Adapter]:
    """The adapters that can simulate, best first.

    Where a function takes an `adapter`, give an index in this list or part of a name.
    """
    return [Adapter(*adapter) for adapter in _core.adapters()]


def no_copy(_: object) -> NoReturn:
    raise TypeError("a simulation cannot be copied or pickled; use its scene and a snapshot()")


def open_worlds(
    scenes: Sequence[_core.Scene], adapter: int | str | None, max_memory: int | None
) -> _core.Worlds:
    if max_memory is not None and not 1 <= max_memory < 2**64:
        raise ValueError(f"max_memory must be a number of bytes above 0, not {max_memory}")
    return _core.Worlds(device(adapter), scenes, None if max_memory is None else int(max_memory))


def device(adapter: int | str | None) -> _core.Device:
    if isinstance(adapter, Adapter):
        raise TypeError("give an adapter by its index in adapters(), or by part of its name")
    return _open(None if adapter is None else str(adapter))


@functools.cache
def _open(adapter: str | None) -> _core.Device:
    return _core.Device(adapter, not os.environ.get("ORGANZA_NO_PIN_THREADS"))
