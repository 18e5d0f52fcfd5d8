import csv
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest
import ray

import organza
from organza import _jobs, _ray


def contents(folder, rows):
    return [(folder / row["file"]).read_bytes() for row in rows if row["file"]]


def test_a_sweep_lists_what_failed_and_writes_what_single_runs_do(scene, tmp_path, capsys):
    variants = [
        {"cloth.friction": np.float64(0.1)},
        {"cloth.friction": -1},
        {"cloth.grid.vertices": 5, "frames": 2},
        {"cloth.position": np.array([0, 0.195, 0])},
        {"cloth.fabric": "=1+1"},
        # Its objects have the same names, but it cannot share a batch.
        {"collider.dome": {"name": "dome", "box": {"size": [0.1] * 3}}},
        {"frames": 0},
    ]
    rows = organza.sweep(scene, variants, tmp_path / "set")
    with open(tmp_path / "set/index.csv", encoding="utf-8", newline="") as file:
        assert list(csv.DictReader(file)) == rows
    assert [i for i, row in enumerate(rows) if row["status"] != "done"] == [1, 4]
    assert rows[1]["status"] == "failed" and "friction" in rows[1]["error"]
    assert [i for i, row in enumerate(rows) if row["warnings"]] == [3]
    assert (rows[0]["cloth.friction"], rows[4]["cloth.fabric"]) == ("0.1", '"=1+1"')
    shown = capsys.readouterr().err
    assert "100%" in shown and "2 of 7 variants failed" in shown
    for number in 0, 2, 5:
        organza.Simulation(scene.changed(variants[number])).run(tmp_path / "one.npz")
        assert contents(tmp_path / "set", [rows[number]]) == [(tmp_path / "one.npz").read_bytes()]


def test_a_second_call_does_only_what_is_missing_or_changed(scene, tmp_path):
    def run(*frictions):
        variants = [{"cloth.friction": friction} for friction in frictions]
        rows = organza.sweep(scene, variants, tmp_path / "set", progress=False)
        return [(row["file"], (tmp_path / "set" / row["file"]).stat().st_mtime_ns) for row in rows]

    mesh = tmp_path / "patch.obj"
    mesh.write_text("v 0 0 0\nv 0.1 0 0\nv 0 0 0.1\nf 1 3 2\n")
    scene = scene.changed({"cloth.grid": None, "cloth.mesh": mesh})
    first = run(0.1, 0.2, 0.3)
    (tmp_path / "set" / first[1][0]).unlink()
    second = run(0.4, 0.2, 0.1)
    assert second[2] == first[0] and second[1][0] == first[1][0]
    assert second[0][0] not in dict(first)
    mesh.write_text(mesh.read_text().replace("0.1", "0.2"))
    assert run(0.1)[0][0] != first[0][0]


def test_the_index_has_each_variant_as_it_was_given(scene, tmp_path):
    def variants():
        reused = {"cloth.position": np.array([0, 0.3, 0])}
        for height in 0.4, 0.5:
            reused["cloth.position"][1] = height
            yield reused
        for side in 0.1, 0.2:
            mesh = organza.Mesh([[0, 0, 0], [side, 0, 0], [0, 0, side]], [[0, 2, 1]])
            yield {"cloth.grid": None, "cloth.mesh": mesh}
        yield {"cloth.friction": np.longdouble(0.5), "cloth.fabric": {("a",): object()}}

    rows = organza.sweep(scene.changed({"frames": 0}), variants(), tmp_path, progress=False)
    assert [row["status"] for row in rows] == ["done"] * 4 + ["failed"]
    assert [row["cloth.position"] for row in rows[:3]] == ["[0.0, 0.4, 0.0]", "[0.0, 0.5, 0.0]", ""]
    assert len({row["file"] for row in rows}) == 5
    assert rows[2]["cloth.grid"] == "null" and rows[2]["cloth.mesh"] != rows[3]["cloth.mesh"]


def test_a_wrong_adapter_ends_a_sweep(scene, tmp_path):
    with pytest.raises(ValueError, match="no adapter matches"):
        organza.sweep(scene, [{}], tmp_path, adapter="no such", progress=False)


def test_a_sweep_mutes_no_other_thread(scene, tmp_path, monkeypatch):
    sunk = scene.changed({"cloth.position.1": 0.195, "frames": 0})

    def batch(*scenes, **options):
        with ThreadPoolExecutor() as threads:
            threads.submit(organza.Simulation, sunk).result()
        return organza.Batch(*scenes, **options)

    monkeypatch.setattr(_jobs, "Batch", batch)
    with pytest.warns(organza.SimulationWarning) as issued:
        organza.sweep(sunk, [{}], tmp_path, progress=False)
    assert issued and not any(str(it.message).startswith("world 0") for it in issued)


def test_a_variant_that_fails_in_mid_run_is_listed_and_the_rest_go_on(
    scene, cramped, tmp_path, monkeypatch
):
    monkeypatch.setattr(_jobs, "Batch", cramped)
    scene = scene.changed({"cloth.grid.vertices": 24, "collider": None, "frames": 1})
    variants = [{"cloth.grid.size": size} for size in (0.3, 0.19, 0.4)]
    rows = organza.sweep(scene, variants, tmp_path)
    assert [row["status"] for row in rows] == ["done", "failed", "done"]
    assert "MiB" in rows[1]["error"] and len(contents(tmp_path, rows)) == 2


@pytest.fixture
def cluster():
    _ray.start_private(num_cpus=1, num_gpus=1, object_store_memory=80 << 20)
    yield
    ray.shutdown()


def children():
    return psutil.Process().children(recursive=True)


def busy_worker():
    for child in children():
        try:
            if child.cmdline()[:1] and child.cmdline()[0].startswith("ray::_work"):
                return child
        except psutil.NoSuchProcess:
            pass
    return None


def test_ray_gives_the_same_bits_although_a_worker_is_killed(scene, tmp_path, cluster):
    variants = [{"cloth.friction": friction} for friction in (0.1, -1, 0.5, 0.9)]
    with ThreadPoolExecutor() as threads:
        running = threads.submit(
            organza.sweep, scene, variants, tmp_path / "ray", ray=True, batch_size=2
        )
        while not (worker := busy_worker()):
            assert not running.done(), running.result()
            time.sleep(0.01)
        os.kill(worker.pid, signal.SIGKILL)
        rows = running.result()
    assert [row["status"] for row in rows] == ["done", "failed", "done", "done"]
    assert rows == organza.sweep(scene, variants, tmp_path / "here")
    assert contents(tmp_path / "ray", rows) == contents(tmp_path / "here", rows)

    family = {os.getpid(), *(child.pid for child in children())}
    sockets = [it for it in psutil.net_connections() if it.pid in family]
    hosts = {
        end.ip.removeprefix("::ffff:") for it in sockets for end in (it.laddr, it.raddr) if end
    }
    assert hosts - {"::1"} == {"127.0.0.1"}
    assert not any("dashboard.py" in " ".join(child.cmdline()) for child in children())
