"""Gymnasium environments. Importing this module registers `organza/FoldTowel-v0`.

Two hands fold a square towel in half, from its -Z edge to its +Z edge.

Action, (2, 4), from -1 to 1: each hand's velocity as a share of 0.5 m/s, then its grip.
A positive grip closes on the nearest vertex within 3 cm. It slips at 20 N.

Observation: `towel`, (vertices, 3), m, row by row with X running fastest; `goal`, the same
when it is folded; and `hands`, (2, 4): each one's position, m, and 1 if it holds or else 0.

The reward is the decrease of `info["error"]`, the vertices' mean distance from the goal, m.
An episode ends when both hands have let go and the towel lies still with an error under
2 cm, and is truncated after `max_episode_steps`, by default 100 steps of 0.05 s.
"""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Floats, reals
from ._batch import Batch
from ._folding import ACTION_SHAPE, FPS, Folding, Observation, random_scene
from ._simulation import Simulation

try:
    import gymnasium
    from gymnasium import spaces
    from gymnasium.utils import seeding
    from gymnasium.vector import AutoresetMode, VectorEnv
    from gymnasium.vector.utils import batch_space
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("organza.envs needs Gymnasium: pip install gymnasium") from error

__all__ = ["FoldTowelEnv", "FoldTowelVectorEnv"]

_METADATA = {"render_modes": ["rgb_array"], "render_fps": FPS}
_MOST_STEPS = 100
_PICTURE = (320, 240)
_State = TypeVar("_State")


class FoldTowelEnv(gymnasium.Env[Observation, Floats]):
    """One towel of `vertices` by `vertices`. Each reset draws its fabric, friction and place.

    `gymnasium.make` adds the time limit.
    """

    metadata = _METADATA

    def __init__(
        self, vertices: int = 13, render_mode: str | None = None, adapter: int | str | None = None
    ) -> None:
        self.observation_space, self.action_space = _spaces(vertices, render_mode)
        self.render_mode, self._vertices, self._adapter = render_mode, vertices, adapter
        self._episode: Folding[Simulation] | None = None

    @property
    def simulation(self) -> Simulation:
        """For cameras, forces and recordings."""
        return _started(self._episode).world

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        scene = random_scene(self.np_random, self._vertices)
        self._episode = Folding(Simulation(scene, adapter=self._adapter))
        return self._episode.observation(), self._episode.info()

    def step(self, action: ArrayLike) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        episode = _started(self._episode)
        episode.act(_actions(action, ACTION_SHAPE))
        episode.world.step()
        reward, terminated = episode.judge()
        return episode.observation(), reward, terminated, False, episode.info()

    def render(self) -> Any:
        return self.simulation.render(_PICTURE).color if self.render_mode else None

    def close(self) -> None:
        self._episode = None


class FoldTowelVectorEnv(VectorEnv[Observation, Floats, NDArray[Any]]):
    """Many towels in one Batch. With the seed s, number i has the bits of a single one with s + i.

    An episode that has ended starts again in the next step.
    """

    metadata = _METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int,
        vertices: int = 13,
        render_mode: str | None = None,
        adapter: int | str | None = None,
        max_episode_steps: int = _MOST_STEPS,
    ) -> None:
        if num_envs < 1:
            raise ValueError(f"num_envs must be at least 1, not {num_envs}")
        self.single_observation_space, self.single_action_space = _spaces(vertices, render_mode)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.num_envs, self.render_mode = num_envs, render_mode
        self._vertices, self._adapter, self._most_steps = vertices, adapter, max_episode_steps
        self._generators = [seeding.np_random()[0] for _ in range(num_envs)]
        self._batch: Batch | None = None

    @property
    def batch(self) -> Batch:
        """For cameras, forces and recordings."""
        return _started(self._batch)

    def reset(
        self, *, seed: int | list[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Starts all episodes anew, or those of `options["reset_mask"]`."""
        options = options or {}
        if unknown := options.keys() - {"reset_mask"}:
            raise ValueError(f"unknown options {sorted(unknown)}; there is only `reset_mask`")
        mask = np.asarray(options.get("reset_mask", np.ones(self.num_envs, bool)))
        if mask.dtype != np.bool_ or mask.shape != (self.num_envs,):
            raise ValueError(f"reset_mask must be {self.num_envs} booleans, not {mask}")
        if seed is not None:
            seeds = np.asarray(seed) if np.ndim(seed) else seed + np.arange(self.num_envs)
            if len(seeds) != self.num_envs:
                raise ValueError(f"give {self.num_envs} seeds, not {len(seeds)}")
            super().reset(seed=seeds.tolist()[0])
            for number in np.flatnonzero(mask):
                self._generators[number] = seeding.np_random(seeds.tolist()[number])[0]
        if mask.all():
            scenes = [random_scene(generator, self._vertices) for generator in self._generators]
            self._batch = Batch(scenes, adapter=self._adapter)
            self._episodes = [Folding(world) for world in self._batch]
            self._ended = np.zeros(self.num_envs, bool)
        else:
            for number in np.flatnonzero(mask):
                self._restart(int(number))
        return self._observations(), self._infos()

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        batch, checked = self.batch, _actions(actions, (self.num_envs, *ACTION_SHAPE))
        for i in np.flatnonzero(~self._ended):
            self._episodes[i].act(checked[i])
        batch.step()
        rewards = np.zeros(self.num_envs)
        terminated, truncated = np.zeros((2, self.num_envs), bool)
        for number, episode in enumerate(self._episodes):
            if self._ended[number]:
                self._restart(number)
            else:
                rewards[number], terminated[number] = episode.judge()
                truncated[number] = episode.steps >= self._most_steps
        self._ended = terminated | truncated
        return self._observations(), rewards, terminated, truncated, self._infos()

    def render(self) -> Any:
        return tuple(self.batch.render(_PICTURE).color) if self.render_mode else None

    def close_extras(self, **kwargs: Any) -> None:
        self._batch, self._episodes = None, []

    def _restart(self, number: int) -> None:
        world = self.batch[number]
        world.reset(random_scene(self._generators[number], self._vertices))
        self._episodes[number], self._ended[number] = Folding(world), False

    def _observations(self) -> Observation:
        each = [episode.observation() for episode in self._episodes]
        return {key: np.stack([own[key] for own in each]) for key in each[0]}

    def _infos(self) -> dict[str, Any]:
        infos: dict[str, Any] = {}
        for number, episode in enumerate(self._episodes):
            infos = self._add_info(infos, episode.info(), number)
        return infos


def _spaces(vertices: int, render_mode: str | None) -> tuple[spaces.Space[Any], spaces.Space[Any]]:
    if vertices < 3:
        raise ValueError(f"a towel needs at least 3 vertices a side, not {vertices}")
    if render_mode not in (None, "rgb_array"):
        raise ValueError(f"unknown render_mode {render_mode!r}; use 'rgb_array'")
    shapes = {"towel": (vertices**2, 3), "goal": (vertices**2, 3), "hands": (2, 4)}
    boxes = [(key, spaces.Box(-10, 10, shape)) for key, shape in shapes.items()]
    return spaces.Dict(boxes), spaces.Box(-1, 1, ACTION_SHAPE)


def _actions(actions: ArrayLike, shape: tuple[int, ...]) -> Floats:
    array = reals("the action", actions, np.float32, shape)
    if np.isnan(array).any():
        raise ValueError("the action must not hold NaN")
    return array.clip(-1, 1)


def _started(state: _State | None) -> _State:
    if state is None:
        raise gymnasium.error.ResetNeeded("call reset() first")
    return state


gymnasium.register(
    "organza/FoldTowel-v0",
    entry_point="organza.envs:FoldTowelEnv",
    vector_entry_point="organza.envs:FoldTowelVectorEnv",
    max_episode_steps=_MOST_STEPS,
)
