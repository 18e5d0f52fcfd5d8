import copy
import os
import pickle
import signal
import threading

import numpy as np
import pytest

import organza


def test_a_run_writes_the_commands_file(scene, python, tmp_path):
    done = python("-m", "organza", "run", scene.save(tmp_path), "--out", tmp_path / "a.npz")
    assert done.returncode == 0, done.stderr
    reports = organza.Simulation(scene).run(tmp_path / "b.npz")
    assert len(reports) == 6 and reports[-1].contacts > 0 and reports[-1].unprotected == []
    assert (tmp_path / "a.npz").read_bytes() == (tmp_path / "b.npz").read_bytes()
    assert python("-m", "organza", "run", "drap").returncode == 2


def test_a_pickled_snapshot_brings_back_the_bits_and_the_grippers(scene):
    first, second = organza.Simulation(scene), organza.Simulation(scene)
    first.attach("towel", [0])
    first.step(0.05)
    second.restore(pickle.loads(pickle.dumps(first.snapshot())))
    for simulation in first, second:
        simulation.grippers[0].move([[-0.15, 0.22, -0.15]])
        simulation.step()
    assert second.time == first.time
    assert (second.positions("towel") == first.positions("towel")).all()
    with pytest.raises(ValueError, match="damaged"):
        organza.Snapshot(bytes(first.snapshot())[:-1])


def test_the_floor_bears_the_weight_at_the_contacts(lying):
    simulation = organza.Simulation(lying.changed({"cloth.towel.position.0": 0.5}))
    simulation.run()
    weight, contacts = 9.81 * simulation.totals().mass, simulation.contacts()
    assert simulation.force("floor")[1] == pytest.approx(-weight, rel=0.03)
    assert simulation.torque("floor")[2] == pytest.approx(-0.5 * weight, rel=0.03)
    assert set(contacts.objects) == {("towel", "floor")} and len(contacts) == 49
    assert contacts.forces[:, 1].sum() == pytest.approx(weight, rel=0.03)
    assert (contacts.normals[:, 1] > 0.999).all() and abs(contacts.positions[:, 1]).max() < 1e-3


def test_pins_and_grippers_move_and_feel_the_cloth(scene):
    pinned = {"collider": None, "cloth.towel.pin": [{"vertices": list(range(49))}]}
    simulation = organza.Simulation(scene.changed(pinned))
    start = simulation.positions("towel")
    simulation.move("towel", (0.1, 0, 0), pin=0, seconds=0.1)
    simulation.step(0.05)
    np.testing.assert_allclose(simulation.positions("towel"), start + [0.05, 0, 0], atol=1e-6)
    weight = 9.81 * 0.09 * organza.fabrics()["cotton"]["density"]
    assert simulation.force("towel", pin=0)[1] == pytest.approx(-weight, rel=0.03)

    simulation.reset(scene.changed({"collider": None}))
    grip = simulation.attach("towel", range(49))
    simulation.step()
    assert grip.force()[1] == pytest.approx(-weight, rel=0.03)
    grip.release()
    simulation.step(0.5)
    assert simulation.velocities("towel")[0, 1] == pytest.approx(-9.81 * 0.5, rel=0.01)


def test_a_walker_walks():
    walker = {"name": "me", "radius": 0.2, "position": [0, 0.2, 0]}
    simulation = organza.Simulation(organza.Scene(walker=[walker], collider=[{"plane": {}}]))
    simulation.walk("me", (1, 0, 0))
    simulation.step(1)
    assert 0.8 < simulation.center("me")[0] <= 1


def test_a_recording_has_colliders_where_the_program_moved_them(scene, tmp_path):
    box = {"name": "box", "box": {"size": [0.1] * 3}, "keys": [{"time": 1, "position": [1, 0, 0]}]}
    simulation = organza.Simulation(scene.changed({"collider": [box], "fps": 100}))
    simulation.step()
    recording = organza.Recording(simulation)
    for target in None, (0, -0.1, 0), None, (0, 0, 0.1):
        if target:
            simulation.move("box", target)
        simulation.step()
        recording.capture()
    with pytest.raises(ValueError, match="step it"):
        recording.capture()
    names = ["a.npz", "a.usda", "a.glb", "a.csv", "a.gif", "b/#.ply"]
    assert len(recording.save(*(tmp_path / name for name in names), size=(32, 24))) == 6
    assert (tmp_path / "a.gif").read_bytes()[:10] == b"GIF89a\x20\0\x18\0"
    with np.load(tmp_path / "a.npz") as result:
        assert result["time"].tolist() == [0.01, 0.02, 0.03, 0.04, 0.05]
        due = [[0.01, 0, 0], [0.02, 0, 0], [0, -0.1, 0], [0, -0.1, 0], [0, 0, 0.1]]
        np.testing.assert_allclose(result["box/positions"].mean(axis=1), due, atol=1e-6)


def test_wrong_calls_name_the_cause_and_change_nothing(scene, tmp_path):
    simulation = organza.Simulation(scene)
    stale = simulation.attach("towel", [0])
    simulation.reset()
    grip, x = simulation.attach("towel", [0]), simulation.positions("towel")
    before = bytes(simulation.snapshot())
    for error, message, wrong in [
        (LookupError, "use one of: towel", lambda: simulation.positions("towl")),
        (LookupError, "dome, floor", lambda: simulation.force("towel")),
        (ValueError, "49 vertices", lambda: simulation.set_state("towel", x[:5])),
        (ValueError, r"\(n, 3\)", lambda: simulation.set_state("towel", x.T)),
        (ValueError, "finite", lambda: simulation.set_state("towel", x, np.full((49, 3), 1e300))),
        (TypeError, "real numbers", lambda: simulation.set_state("towel", x * 1j)),
        (ValueError, "-1", lambda: simulation.attach("towel", [-1])),
        (TypeError, "whole numbers", lambda: simulation.attach("towel", [1.5])),
        (TypeError, "whole numbers", lambda: simulation.attach("towel", x[:, 0] > 0)),
        (ValueError, "at least one", lambda: simulation.attach("towel", [])),
        (ValueError, "holds 1", lambda: grip.move(x)),
        (ValueError, "reset", stale.release),
        (ValueError, "no pin 0", lambda: simulation.force("towel", pin=0)),
        (ValueError, "position", lambda: simulation.move("dome", [np.nan] * 3)),
        (ValueError, "a step must last", lambda: simulation.step(-1)),
        (TypeError, "Snapshot", lambda: simulation.restore(before)),
        (ValueError, "not a known format", lambda: simulation.run(tmp_path / "a.xyz")),
        (TypeError, "Scene.load", lambda: organza.Simulation("drape")),
        (ValueError, "no adapter matches", lambda: organza.Simulation(scene, adapter="abacus")),
    ]:
        with pytest.raises(error, match=message):
            wrong()
    assert bytes(simulation.snapshot()) == before


def test_a_stopped_step_resumes_to_the_same_bits(scene):
    whole, stopped = organza.Simulation(scene), organza.Simulation(scene)
    with pytest.raises(InterruptedError):
        stopped.step(0.1, stop=lambda: True)
    with pytest.raises(RuntimeError, match="cannot use what it has interrupted"):
        stopped.step(0.1, stop=lambda: stopped.time)
    whole.step(0.1)
    stopped.step(0.1)
    assert (whole.positions("towel") == stopped.positions("towel")).all()


def test_another_thread_runs_during_a_step_and_ctrl_c_stops_it(scene, tmp_path):
    simulation = organza.Simulation(scene.changed({"fps": 0.001}))
    # This compiles the kernels of a recording, so that the signal comes during a step.
    organza.Recording(simulation)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer's thread needs the interpreter's lock, and the step would last for many minutes.
    threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        simulation.run(tmp_path / "a.npz")
    assert simulation.time < 1000 and os.listdir(tmp_path) == ["a.partial.npz"]


def test_positions_are_not_copied_into_numpy(scene):
    simulation = organza.Simulation(scene)
    x = simulation.positions("towel")
    assert x.dtype == np.float32 and x.flags.c_contiguous and not isinstance(x.base, np.ndarray)
    assert not x.flags.owndata
    x += 1
    assert (simulation.positions("towel") != x).all()


def test_without_an_adapter_the_message_says_what_to_install(python):
    code = "import organza; organza.Simulation(organza.Scene.load('drape'))"
    # No machine that has Metal has DirectX too.
    absent = "dx12" if os.name == "posix" else "metal"
    done = python("-c", code, env={**os.environ, "WGPU_BACKEND": absent})
    assert done.returncode == 1 and "RuntimeError" in done.stderr and "lavapipe" in done.stderr


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
def test_a_forked_process_is_refused_and_does_not_hang(python):
    code = """
import os, signal, organza
simulation = organza.Simulation(organza.Scene.load("drape", {"cloth.0.grid.vertices": 3}))
simulation.render((4, 4))
if os.fork() == 0:
    signal.alarm(60)
    try:
        simulation.step()
    except RuntimeError as error:
        print(error, flush=True)
    del simulation
    organza._device._open.cache_clear()
    os._exit(0)
else:
    print("status", os.wait()[1])
"""
    printed = python("-c", code).stdout
    assert '"spawn"' in printed and "status 0" in printed


def test_the_detector_finds_a_vertex_that_falls_through_a_triangle():
    start, end = ([[0, 0, 0], [1, 0, 0], [0, 0, 1], [0.25, y, 0.25]] for y in (1, -3))
    hits = organza.detect([[0, 1, 2]], start, end)
    assert hits.vertex_face.tolist() == [[3, 0, 1, 2]] and hits.edge_edge.shape == (0, 4)
    assert 0.2499 < hits.first <= 0.25
    assert organza.detect([[0, 1, 2]], start, start).first is None
    assert organza.detect([[0, 1, 2]], start, start, gap=1.5).first == 0


def test_a_problem_is_warned_of_and_has_its_place_and_frames(lying):
    simulation = organza.Simulation(lying)
    start = simulation.snapshot()
    for _ in range(2):
        simulation.restore(start)
        simulation.attach("towel", [0]).move([[-0.15, -0.01, -0.15]])
        with pytest.warns(organza.SimulationWarning, match="`floor`"):
            report = simulation.step()
        place, episode = report.unprotected[0], simulation.episodes[0]
        assert place.objects == ("towel", "floor") and place.pairs > 0
        assert (episode.objects, episode.first_frame) == (["towel", "floor"], 1)
        assert episode.problem in {it.cause for it in report.unprotected}
        assert episode.message in simulation.warnings
        np.testing.assert_allclose(episode.position, [-0.15, 0, -0.15], atol=0.06)


def test_a_sewn_state_is_warned_of_unless_the_scene_does_not_sew():
    grid = {"size": 0.2, "vertices": 4}
    scene = organza.Scene(
        cloth=[
            {"name": n, "grid": grid, "position": [x, 0.02, 0]} for n, x in (("a", 0), ("b", 0.23))
        ],
        collider=[{"plane": {}}],
        seam=[{"from": {"cloth": "a", "run": [3, 15]}, "to": {"cloth": "b", "run": [0, 12]}}],
    )
    sewn = organza.Simulation(scene)
    sewn.step(1.0)
    with pytest.warns(organza.SimulationWarning, match="sewing_time = 0"):
        organza.Simulation(scene).set_state("a", sewn.positions("a"))
    resumed = organza.Simulation(scene.changed({"sewing_time": 0}))
    for name in "ab":
        resumed.set_state(name, sewn.positions(name))
    resumed.step(0.1)
    np.testing.assert_allclose(resumed.positions("a"), sewn.positions("a"), atol=1e-3)


def test_a_simulation_is_not_copied_and_knows_its_grippers(scene):
    simulation = organza.Simulation(scene, max_memory=1e9)
    with pytest.raises(TypeError, match="snapshot"):
        copy.copy(simulation)
    first, second = (simulation.attach("towel", [vertex]) for vertex in (0, 1))
    first.release()
    assert simulation.grippers == [second] != [first]
