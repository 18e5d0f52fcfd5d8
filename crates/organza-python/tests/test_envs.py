import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

from organza.envs import FoldTowelEnv

ID = "organza/FoldTowel-v0"


@pytest.mark.filterwarnings("error")
def test_gymnasium_accepts_it():
    check_env(gymnasium.make(ID, vertices=5, render_mode="rgb_array").unwrapped)


def test_the_batch_is_the_single_ones_side_by_side():
    batched = gymnasium.make_vec(ID, 3, vertices=9, max_episode_steps=6)
    singles = gymnasium.make_vec(ID, 3, "sync", vertices=9, max_episode_steps=6)
    seen, _ = start = batched.reset(seed=np.int64(7))
    assert data_equivalence(start, singles.reset(seed=7), exact=True)
    assert np.ptp(seen["towel"], axis=0).max() > 0.01
    held = ended = False
    for _ in range(8):
        way = seen["towel"][:, [0, 8]] + [0, 0.01, 0] - seen["hands"][..., :3]
        actions = np.dstack([way / 0.025, np.ones((3, 2))])
        seen, _, _, truncated, _ = outcome = batched.step(actions)
        assert data_equivalence(outcome, singles.step(actions), exact=True)
        held, ended = held or seen["hands"][..., 3].all(), ended or truncated.all()
    assert held and ended
    some = np.array([False, True, False])
    again = [envs.reset(seed=3, options={"reset_mask": some})[0] for envs in (batched, singles)]
    assert data_equivalence(*again, exact=True)
    assert (again[0]["towel"] != seen["towel"]).any(axis=(1, 2)).tolist() == some.tolist()


def test_wrong_calls_are_refused():
    env = FoldTowelEnv(5)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(np.zeros((2, 4)))
    env.reset()
    with pytest.raises(ValueError, match="NaN"):
        env.step(np.full((2, 4), np.nan))
