"""The rules of folding a towel, for one world. `envs` describes them."""

from typing import Any, Generic, TypeVar

import numpy as np

from ._arrays import Floats
from ._scene import Scene, fabrics
from ._world import Gripper, World

Observation = dict[str, Floats]

ACTION_SHAPE = (2, 4)
FPS = 20
SIDE = 0.4  # m
THICKNESS = 0.002  # m
HAND_SPEED = 0.5  # m/s
HAND_STARTS = ((-0.2, 0.1, -0.2), (0.2, 0.1, -0.2))
# The box that the hands stay in. Its bottom leaves room for cloth under them.
WORKSPACE = ((-0.6, 0.01, -0.6), (0.6, 0.6, 0.6))
REACH = 0.03  # m
SLIP_FORCE = 20.0  # N
FOLDED_ERROR = 0.02  # m
STILL_SPEED = 0.05  # m/s

_World = TypeVar("_World", bound=World)


def random_scene(generator: np.random.Generator, vertices: int) -> Scene:
    cotton = fabrics()["cotton"]
    x, z = generator.uniform(-0.05, 0.05, 2)
    towel = {
        "name": "towel",
        "grid": {"size": SIDE, "vertices": vertices},
        "position": [x, THICKNESS / 2, z],
        "rotation": [0, generator.uniform(-20, 20), 0],
        "thickness": THICKNESS,
        "friction": generator.uniform(0.4, 0.9),
        "fabric": {
            "density": generator.uniform(0.2, 0.5),
            "bend": np.multiply(cotton["bend"], 4 ** generator.uniform(-0.5, 1)),
        },
    }
    return Scene(
        fps=FPS,
        cloth=[towel],
        collider=[{"name": "table", "plane": {}, "friction": 0.8}],
        camera={"eye": [0.85, 0.6, 0.4], "target": [0, 0.03, 0], "fov": 30},
    )


class Folding(Generic[_World]):
    """From a world's start to its end. A step is `act`, the world's step, and `judge`."""

    def __init__(self, world: _World) -> None:
        self.world = world
        self._towel = world.positions("towel")
        side = round(len(self._towel) ** 0.5)
        rows = self._towel.reshape(side, side, 3).copy()
        rows[: side // 2] = rows[::-1][: side // 2] + (0, THICKNESS, 0)
        self._goal = rows.reshape(-1, 3)
        self._hands = np.array(HAND_STARTS, np.float32)
        # Each closed hand's vertex and gripper.
        self._grips: dict[int, tuple[int, Gripper]] = {}
        self.steps = 0
        self._is_folded = False

    def act(self, action: Floats) -> None:
        for hand, (velocity, grip) in enumerate(zip(action[:, :3], action[:, 3])):
            if hand in self._grips:
                gripper = self._grips[hand][1]
                if grip <= 0 or np.linalg.norm(gripper.force()) > SLIP_FORCE:
                    gripper.release()
                    del self._grips[hand]
            elif grip > 0:
                self._grasp(hand)
            moved = self._hands[hand] + velocity * (HAND_SPEED / FPS)
            self._hands[hand] = moved.clip(*WORKSPACE)
            if hand in self._grips:
                self._grips[hand][1].move(self._hands[[hand]])

    def judge(self) -> tuple[float, bool]:
        """The reward, and whether the episode has terminated."""
        before = self._error()
        self._towel = self.world.positions("towel")
        self.steps += 1
        self._is_folded = bool(
            not self._grips
            and self._error() < FOLDED_ERROR
            and np.linalg.norm(self.world.velocities("towel"), axis=1).max() < STILL_SPEED
        )
        return before - self._error(), self._is_folded

    def observation(self) -> Observation:
        holds = [[hand in self._grips] for hand in range(len(self._hands))]
        hands = np.hstack([self._hands, holds], dtype=np.float32)
        return {"towel": self._towel.copy(), "goal": self._goal.copy(), "hands": hands}

    def info(self) -> dict[str, Any]:
        return {"error": self._error(), "is_success": self._is_folded}

    def _grasp(self, hand: int) -> None:
        distances = np.linalg.norm(self._towel - self._hands[hand], axis=1)
        distances[[vertex for vertex, _ in self._grips.values()]] = np.inf
        vertex = int(distances.argmin())
        if distances[vertex] <= REACH:
            self._grips[hand] = vertex, self.world.attach("towel", [vertex])

    def _error(self) -> float:
        return float(np.linalg.norm(self._towel - self._goal, axis=1).mean())
