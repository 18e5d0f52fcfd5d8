"""What steps and measurements return."""

import contextlib
import warnings
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, NamedTuple

from ._arrays import Floats


class SimulationWarning(UserWarning):
    """Something that `organza run` would warn of."""


_IS_MUTED = ContextVar("is_muted", default=False)


@contextlib.contextmanager
def muted() -> Iterator[None]:
    """Issues no SimulationWarning from this thread. Python's filters are shared by all."""
    token = _IS_MUTED.set(True)
    try:
        yield
    finally:
        _IS_MUTED.reset(token)


def warn(messages: Iterable[str], depth: int) -> None:
    """`depth` counts the package's frames between the user's call and this one."""
    if _IS_MUTED.get():
        return
    for message in messages:
        warnings.warn(message, SimulationWarning, stacklevel=depth + 2)


class Unprotected(NamedTuple):
    """Pairs between two objects, or within one, that were exempt from the guarantee."""

    cause: str
    """Such as "touching", "pinched" or "crossed"."""
    objects: tuple[str, str]
    pairs: int
    position: tuple[float, float, float]
    """Of one of them, m."""
    time: float
    """s."""


class Episode(NamedTuple):
    """One problem of the same objects, until a simulated second passes without it."""

    problem: str
    """A cause of Unprotected, "unconverged", "overstretched" or "many_substeps"."""
    objects: list[str]
    position: list[float] | None
    """Where it began, m, if it has objects."""
    time: float
    """When it began, s."""
    first_frame: int
    """Frame 0 is the start."""
    last_frame: int
    frames: int
    """How many had it."""
    worst: float
    """Its largest size: pairs, an error in m/s, a strain over its limit, or substeps."""
    message: str
    """As in the world's `warnings`."""


class StepReport(NamedTuple):
    """The work of one step."""

    substeps: int
    newton_iterations: int
    cg_iterations: int
    contacts: int
    """The most that any substep ended with."""
    hits: int
    """Pairs that were found on a colliding course."""
    zones: int
    """Impact zones, the fail-safe."""
    replays: int
    """Substeps that were begun again."""
    solver_error: float
    """The largest RMS error that a solve left in the velocities, m/s."""
    unprotected: list[Unprotected]
    """Where cloth could not be kept from crossing. Empty if the guarantee held."""


def step_report(fields: tuple[Any, ...]) -> StepReport:
    return StepReport._make((*fields[:-1], [Unprotected(*place) for place in fields[-1]]))


@dataclass(frozen=True, eq=False)
class Contacts:
    """The places where two things press on each other, a row for each."""

    objects: list[tuple[str, str]]
    """Their names, which are the same where a cloth touches itself."""
    positions: Floats
    """m."""
    normals: Floats
    """Unit vectors from the second object towards the first."""
    forces: Floats
    """On the first object, friction included, N."""

    def __len__(self) -> int:
        return len(self.objects)


@dataclass(frozen=True, eq=False)
class Totals:
    """Sums over all cloth and balls."""

    mass: float
    """kg. Held vertices are left out of this alone."""
    kinetic_energy: float
    """J."""
    gravitational_energy: float
    """J, from the origin."""
    momentum: Floats
    """(3,), kg·m/s."""
