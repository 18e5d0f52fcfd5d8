"""Reading and steering one world."""

import json

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import ANY, Floats, indices, picture_size, points, vector
from ._device import no_copy
from ._image import Image
from ._reports import Contacts, Episode, Totals, warn
from ._scene import Scene, checked
from ._snapshot import Snapshot


class World:
    """A Simulation, or one world of a Batch."""

    def __init__(self, native: _core.Worlds, index: int, scene: Scene, label: str) -> None:
        self._native, self._index, self._scene = native, index, scene
        # Starts its warnings.
        self._label = label
        # Counts the resets, after each of which grippers are numbered anew.
        self._starts = 0

    @property
    def scene(self) -> Scene:
        """What it started from."""
        return self._scene

    @property
    def time(self) -> float:
        """The time simulated so far, s."""
        return self._native.time(self._index)

    @property
    def warnings(self) -> list[str]:
        """All since its start. Each is issued as a SimulationWarning when it first appears."""
        return self._scene.warnings + self._native.warnings(self._index)

    @property
    def episodes(self) -> list[Episode]:
        """Each problem so far, with its objects, place and frames."""
        found = json.loads(self._native.episodes(self._index))
        return [Episode._make(episode[key] for key in Episode._fields) for episode in found]

    def positions(self, cloth: str) -> Floats:
        """(vertices, 3), m, numbered as in the mesh."""
        return self._native.read(self._index, cloth, False)

    def velocities(self, cloth: str) -> Floats:
        """(vertices, 3), m/s."""
        return self._native.read(self._index, cloth, True)

    def strains(self, cloth: str) -> Floats:
        """(triangles, 3): the strain along warp and weft, and the shear."""
        return self._native.strains(self._index, cloth)

    def elastic_energy(self, cloth: str) -> float:
        """What a cloth stores by stretch, shear and bending, J."""
        return self._native.elastic_energy(self._index, cloth)

    def totals(self) -> Totals:
        """The mass, energy and momentum of the cloth and the balls."""
        mass, kinetic, gravitational, momentum = self._native.totals(self._index)
        return Totals(mass, kinetic, gravitational, np.array(momentum, np.float32))

    def center(self, ball: str) -> Floats:
        """(3,): the centre of a ball or a walker, m."""
        return np.array(self._native.center(self._index, ball), np.float32)

    def contacts(self) -> Contacts:
        """Those of the last substep."""
        objects, columns = self._native.contacts(self._index)
        return Contacts(objects, *columns)

    def force(self, name: str, *, pin: int | None = None) -> Floats:
        """(3,): what cloth put on a collider, N, as the mean over the last step.

        With `pin`, it is the force on that pin of the cloth `name`.
        """
        return np.array(self._native.wrench(self._index, name, _pin(pin))[0], np.float32)

    def torque(self, name: str, *, pin: int | None = None) -> Floats:
        """(3,): the same for the torque about the origin, N·m."""
        return np.array(self._native.wrench(self._index, name, _pin(pin))[1], np.float32)

    def set_state(
        self, cloth: str, positions: ArrayLike, velocities: ArrayLike | None = None
    ) -> None:
        """Puts a cloth at `positions`, m, with `velocities`, m/s, or else at rest.

        The rest shape stays. A crossed state is untangled, with a warning. To start a garment
        from a stored state, give its scene `sewing_time=0`.
        """
        moving = None if velocities is None else points("velocities", velocities)
        self._native.set_state(self._index, cloth, points("positions", positions), moving)
        self._warn()

    def attach(self, cloth: str, vertices: ArrayLike) -> "Gripper":
        """Takes hold of some vertices where they are, as firmly as a pin does."""
        held = indices("vertices", vertices, (ANY,)).tolist()
        return Gripper(self, self._native.attach(self._index, cloth, held))

    @property
    def grippers(self) -> list["Gripper"]:
        """Those that hold now, the ones of a restored snapshot included."""
        return [Gripper(self, native) for native in self._native.grippers(self._index)]

    def move(
        self,
        name: str,
        position: ArrayLike = (0, 0, 0),
        rotation: ArrayLike = (0, 0, 0),
        *,
        pin: int | None = None,
        seconds: float | None = None,
    ) -> None:
        """Leads a collider to a keyframe within `seconds`, by default a frame. It stays there.

        As in a scene's `keys`, `position`, m, and `rotation`, degrees about the pivot, count
        from where it was placed. With `pin`, it moves that pin of the cloth `name`.
        """
        to = [vector("position", position), vector("rotation", rotation)]
        seconds = 1 / self._scene.fps if seconds is None else seconds
        self._native.steer(self._index, name, _pin(pin), to, seconds)

    def walk(self, walker: str, velocity: ArrayLike) -> None:
        """Takes a walker off its route, and has it walk at `velocity`, m/s."""
        self._native.walk(self._index, walker, vector("velocity", velocity))

    def snapshot(self) -> Snapshot:
        """The state now, with contacts and grippers."""
        return Snapshot(self._native.snapshot(self._index))

    def restore(self, snapshot: Snapshot) -> None:
        """Goes to a snapshot of the same scene. Later steps give the same bits again."""
        self._native.restore(self._index, _stored(snapshot), False)

    def adopt(self, snapshot: Snapshot) -> None:
        """Takes over a snapshot of the same cloth meshes with other fabrics, colliders or air."""
        self._native.restore(self._index, _stored(snapshot), True)

    def reset(self, scene: Scene | None = None) -> None:
        """Goes back to time 0, or to that of a scene with the same objects and triangles."""
        scene = self._scene if scene is None else checked(scene)
        self._native.replace(self._index, scene._native)
        self._scene = scene
        self._starts += 1
        warn((self._label + message for message in scene.warnings), 1)
        self._warn()

    def render(
        self,
        size: ArrayLike = (640, 480),
        *,
        eye: ArrayLike | None = None,
        target: ArrayLike | None = None,
        up: ArrayLike | None = None,
        fov: float | None = None,
    ) -> Image:
        """Colour, depth and masks, with no display.

        `size` is the width and height in pixels. The camera stands at `eye`, m, and looks at
        `target` with a vertical field of view of `fov` degrees. What is left out comes from
        the scene's `camera`, which by default frames the cloth.
        """
        width, height = sides = picture_size(size)
        given = {"eye": eye, "target": target, "up": up}
        place = [None if it is None else vector(key, it) for key, it in given.items()]
        color, depth, labels, *matrices = self._native.render(self._index, sides, place, fov)
        return Image(
            color.reshape(height, width, 3),
            depth.reshape(height, width),
            labels.reshape(height, width),
            matrices[0],
            matrices[1],
            tuple(self._scene.cloths + self._scene.colliders + self._scene.balls),
        )

    def __repr__(self) -> str:
        return f"<organza.{type(self).__name__} at {self.time:.4g} s>"

    __getstate__ = no_copy

    def _repr_png_(self) -> bytes:
        return self.render()._repr_png_()

    def _warn(self) -> None:
        warn((self._label + message for _, message in self._native.new_warnings()), 2)


class Gripper:
    """Holds some vertices of a cloth, from World.attach until its release or a reset."""

    def __init__(self, world: World, native: _core.GripperId) -> None:
        self._world, self._native, self._starts = world, native, world._starts

    def move(self, targets: ArrayLike) -> None:
        """Sends its vertices to `targets`, (held, 3), m, by the end of the next step."""
        worlds, index = self._place()
        worlds.move_gripper(index, self._native, points("targets", targets))

    def force(self) -> Floats:
        """(3,): what the cloth put on it, N, as the mean over the last step."""
        worlds, index = self._place()
        return np.array(worlds.gripper_wrench(index, self._native)[0], np.float32)

    def torque(self) -> Floats:
        """(3,): the same for the torque about the origin, N·m."""
        worlds, index = self._place()
        return np.array(worlds.gripper_wrench(index, self._native)[1], np.float32)

    def release(self) -> None:
        """Lets go. The vertices keep their velocities."""
        worlds, index = self._place()
        worlds.release(index, self._native)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Gripper) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def _key(self) -> object:
        return self._world, self._starts, self._native

    def _place(self) -> tuple[_core.Worlds, int]:
        if self._starts != self._world._starts:
            raise ValueError("the gripper's world has been reset since; attach another")
        return self._world._native, self._world._index


def _pin(pin: int | None) -> int | None:
    return None if pin is None else int(indices("pin", pin, ()))


def _stored(snapshot: object) -> bytes:
    if not isinstance(snapshot, Snapshot):
        raise TypeError(f"expected a Snapshot, not {type(snapshot).__name__}")
    return bytes(snapshot)
