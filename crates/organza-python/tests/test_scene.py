import copy
import pickle

import numpy as np
import pytest

import organza

SQUARE = [[0, 0, 0], [0.1, 0, 0], [0.1, 0, 0.1], [0, 0, 0.1]]
TRIANGLES = [[0, 2, 1], [0, 3, 2]]


@pytest.mark.parametrize("convert", [list, np.array, np.float32, np.longdouble, np.asfortranarray])
def test_arrays_of_any_real_type_come_in(convert):
    cloth = {"name": "é ü", "points": convert(SQUARE), "triangles": np.uint8(TRIANGLES)}
    scene = organza.Scene(fps=np.int64(30), cloth=[{**cloth, "color": None}])
    assert (scene.fps, scene.cloths, scene.triangles("é ü").tolist()) == (30, ["é ü"], TRIANGLES)
    np.testing.assert_allclose(organza.Simulation(scene).positions("é ü"), SQUARE, atol=1e-7)


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"thicknes": 1}, ValueError, "^cloth.towel: unknown key `thicknes`; did you mean"),
        ({"friction": np.nan}, ValueError, "^cloth.towel.friction: "),
        ({"friction": 10**30}, ValueError, "^cloth.towel.friction: "),
        ({"friction": True}, ValueError, "found a boolean"),
        ({"friction": 1j}, TypeError, "cloth.0.friction: .* complex"),
        ({"position": np.ones(3) * 1j}, TypeError, "cloth.0.position.0: .* complex"),
        ({"position": [0, None, 0]}, TypeError, "cloth.0.position: .* None"),
        ({"grid": None, "mesh": "none.obj"}, ValueError, "none.obj"),
        ({"mesh": organza.Mesh([SQUARE] * 2, TRIANGLES)}, ValueError, "only a collider"),
    ],
)
def test_a_wrong_key_is_named(keys, change, error, message):
    keys["cloth"][0].update(change)
    with pytest.raises(error, match=message):
        organza.Scene(**keys)


def test_loading_has_the_commands_settings_and_messages():
    scene = organza.Scene.load("drape", {"frames": 3, "cloth.sheet.grid.vertices": [3, 2]})
    assert (scene.frames, len(scene.triangles("sheet"))) == (3, 4)
    assert scene.changed({"frames": None}).frames == 120
    with pytest.raises(ValueError, match="did you mean `drape`"):
        organza.Scene.load("drap")
    with pytest.raises(ValueError, match="is a mesh, not a scene"):
        organza.Scene.load("shirt.obj")


def test_a_saved_scene_loads_and_its_pickle_outlives_the_files(tmp_path):
    mesh = organza.Mesh(SQUARE, TRIANGLES, groups={"hem": [1]})
    made = organza.Scene(cloth=[{"name": "a", "mesh": mesh, "pin": [{"group": "hem"}]}])
    path = made.save(tmp_path / "saved")
    stored = pickle.dumps(organza.Scene.load(path))
    path.parent.rename(tmp_path / "moved")
    simulation = organza.Simulation(pickle.loads(stored))
    simulation.step()
    assert (simulation.positions("a")[:, 1] < 0).tolist() == [False, True, False, False]
    with pytest.raises(ValueError, match="no settings"):
        made.changed({"frames": 1}).save(tmp_path)


def test_uv_gives_the_grain():
    for axes, due in ([0, 2], [0.1, 0]), ([2, 0], [0, 0.1]):
        mesh = organza.Mesh(SQUARE, TRIANGLES, uv=np.array(SQUARE)[:, axes])
        simulation = organza.Simulation(organza.Scene(cloth=[{"name": "a", "mesh": mesh}]))
        simulation.set_state("a", np.multiply(SQUARE, [1.1, 1, 1]))
        np.testing.assert_allclose(simulation.strains("a")[:, :2], [due, due], atol=1e-5)


def test_a_collider_deforms_by_its_frames(scene):
    flat = 10 * (np.array(SQUARE) - [0.05, 0, 0.05])
    frames = [flat + [0, 0.2 + 0.01 * frame, 0] for frame in range(7)]
    lift = {"name": "lift", "mesh": organza.Mesh(frames, TRIANGLES)}
    simulation = organza.Simulation(scene.changed({"collider": [lift]}))
    simulation.run()
    np.testing.assert_allclose(simulation.positions("towel")[:, 1], 0.2605, atol=1e-3)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"triangles": [[0, 1, 4]]}, "no vertex 4"),
        ({"uv": np.zeros((5, 2))}, r"\(4, 2\) or \(2, 3, 2\)"),
        ({"groups": {"a\nv 0 0 0": [0]}}, "one word"),
        ({"groups": {"a": [2]}}, "no triangle 2"),
        ({"points": np.full((4, 3), np.inf)}, "finite"),
    ],
)
def test_a_wrong_mesh_is_refused(change, message):
    with pytest.raises(ValueError, match=message):
        organza.Mesh(**{"points": SQUARE, "triangles": TRIANGLES, **change})


def test_check_finds_crossings_and_a_simulation_warns_of_them(scene):
    assert scene.check()["status"] == "clean"
    sunk = scene.changed({"cloth.towel.position.1": 0.195})
    assert sunk.check()["crossings"][0]["objects"] == ["towel", "dome"]
    with pytest.warns(organza.SimulationWarning) as issued:
        simulation = organza.Simulation(sunk)
    assert [str(warning.message) for warning in issued] == simulation.warnings
    assert issued[0].filename == __file__


def test_a_presets_values_make_the_same_fabric(scene):
    fabrics = ["silk", organza.fabrics()["silk"], "denim"]
    batch = organza.Batch(scene.changed({"cloth.fabric": fabric}) for fabric in fabrics)
    batch.step(0.1)
    named, spelt, other = batch.positions("towel")
    assert (named == spelt).all() and (named != other).any()


def test_a_copy_has_the_mesh_that_the_scene_read(tmp_path):
    def width(scene):
        return np.ptp(organza.Simulation(scene).positions("a")[:, 0])

    (tmp_path / "scenes").mkdir()
    (tmp_path / "scenes/s.toml").write_text("cloth = [{ name = 'a', mesh = '../a.obj' }]")
    mesh = tmp_path / "a.obj"
    mesh.write_text("v 0 0 0\nv 0.25 0 0\nv 0 0 0.25\nf 1 3 2\n")
    scene = organza.Scene.load(tmp_path / "scenes/s.toml")
    mesh.write_text(mesh.read_text().replace("0.25", "0.5"))
    assert (width(copy.deepcopy(scene)), width(scene.changed({}))) == (0.25, 0.5)
    mesh.unlink()
    assert width(pickle.loads(pickle.dumps(scene))) == width(scene.changed({})) == 0.25
    with pytest.raises(ValueError, match="no files on disk"):
        copy.deepcopy(scene).save(tmp_path / "scenes")
    assert not mesh.exists()


def test_an_unnamed_object_is_set_by_its_number():
    with pytest.raises(ValueError, match="goes by its number"):
        organza.Scene(cloth=[{"grid": {"size": 1, "vertices": 3}}]).changed(
            {"cloth.cloth.friction": 0.1}
        )
