//! What a wrong scene is told.

use super::{SHEET, assert_refused, read};
use crate::{Air, Cloth, Collider, Fabric, Mesh, Scene};

#[test]
fn a_mistake_is_named_with_its_line_key_and_remedy() {
    for (lines, place, remedy) in [
        ("frictoin = 0.3", "s.toml:4: cloth.sheet: unknown key `frictoin`", "did you mean `friction`?"),
        ("fps = 30", ":4: cloth.sheet: unknown key `fps`", "the top of the file"),
        ("fabric = 'coton'", ":4: cloth.sheet.fabric:", "did you mean `cotton`?"),
        ("fabric = 'tweed'", "`tweed`", "use one of: cotton, silk"),
        ("[cloth.fabric]\nshear = 1\ndensity = -1", ":6: cloth.sheet.fabric.density:", "but is -1"),
        ("thickness = 0,002", "s.toml:4:", "decimal comma"),
        ("thickness = '0,002'", ":4: cloth.sheet.thickness:", "decimal comma"),
        ("position = [0,5, 0, 0]", ":4: cloth.sheet.position:", "decimal comma"),
        ("position = [0,05, 0, 0]", "s.toml:4:", "decimal comma"),
        ("position=[0,.2,0]", "s.toml:4:", "write `0.2`, not `.2`"),
        ("[[collider]]\nsphere={radius=.2}", "s.toml:5:", "write `0.2`, not `.2`"),
        ("grain = -45.", "s.toml:4:", "write `-45.0`"),
        ("thickness = 0,002 # as in take 2.", "s.toml:4:", "decimal comma"),
        ("fabric = “silk”", "s.toml:4:", "straight quotes"),
        ("mesh = \"C:\\Users\\m.obj\"", "s.toml:4:", "single quotes"),
        ("mesh = 'm.obj'", ":4: cloth.sheet.mesh:", "not both"),
        ("units = 'cm'", ":4: cloth.sheet.units:", "only with `mesh`"),
        ("color = 'red'", ":4: cloth.sheet.color:", "#rrggbb"),
        ("[[cloth.pin]]\nvertices = [77]", ":5: cloth.sheet.pin.0.vertices:", "no vertex 77"),
        ("[[cloth.pin]]\nvertices = []", ":5:", "lists no vertex"),
        ("[[cloth.pin]]\nvertices = [-1]", ":5:", "whole number"),
        ("[[cloth.pin]]\ngroup = 'waist'", ":5:", "`waist`"),
        ("[[cloth.pin]]\nbox = { min = [0, 1, 0], max = [1, 2, 1] }", ":5:", "holds no vertex"),
        (
            "pin = [{ vertices = [1] },\n{ vertices = [1], keys = [{ time = 1, rotation = [9, 0, 0] }] }]",
            ":5:",
            "vertex 1",
        ),
        (
            "[[cloth.pin]]\nvertices = [0]\nkeys = [{ time = 1 },\n{ time = 1 }]",
            ":7: cloth.sheet.pin.0.keys.1.time",
            "later",
        ),
        ("[[collider]]\nposition = [0, 0, 0]", ":4: collider.0:", "needs one of: plane"),
        ("[[collider]]\nplane.normal = [0, 0, 0]", ":5: collider.0.plane.normal:", "not zero"),
        ("[[collider]]\ncapsule.radius = 1", "collider.0.capsule:", "`length` is missing"),
        ("[[collider]]\nplane = {}\nname = 'SHEET'", ":2:", "another object"),
        ("[[collider]]\nplane = {}\nname = '../up'", ":6: collider.0.name:", "cannot be a name"),
        ("[[cloth]]\nmesh = 'gone.obj'", ":5: cloth.1.mesh:", "gone.obj"),
        ("[[cloth]]\ngrid = { size = 1, vertices = 200000 }", ":5: cloth.1.grid.vertices:", "8000000"),
    ] {
        assert_refused(read(&format!("{SHEET}{lines}"), &[]), &[place, remedy]);
    }
    assert_refused(read("format = 99\nnew_key = 1", &[]), &["s.toml:1: format:", "not 99"]);
    assert_refused(read("", &[]), &["no [[cloth]]"]);
    assert_refused(Scene::open("drap", &[]), &["did you mean `drape`?"]);
    assert_refused(Scene::open("shirt.OBJ", &[]), &["a mesh, not a scene"]);
}

#[test]
fn every_number_is_refused_by_name_when_it_is_not_finite_or_has_the_wrong_sign() {
    let source = format!(
        "gravity = [0, 0, 0]\nair.wind = [0, 0, 0]\n{SHEET}position = [0, 0, 0]\nrotation = [0, 0, 0]\nvelocity = [0, 0, 0]
        [[collider]]\nsphere.radius = 1\npivot = [0, 0, 0]\nkeys = [{{ time = 0, position = [0, 0, 0] }}]
        [[collider]]\ncapsule = {{ radius = 1, length = 1 }}\n[[collider]]\nbox.size = [1, 1, 1]
        [[cloth.pin]]\nvertices = [0]\n[[ball]]\nradius = 1\nposition = [0, 0, 0]\nvelocity = [0, 0, 0]
        [[walker]]\nradius = 1\nroute = [[0, 0, 0]]"
    );
    let signed =
        "gravity.1 air.wind.0 camera.yaw camera.pitch cloth.position.0 cloth.rotation.1 cloth.velocity.2 cloth.grain
        collider.0.pivot.0 collider.0.keys.0.position.0 ball.position.0 ball.velocity.1";
    let not_negative =
        "frames linear_damping air.density air.gust air.seed cloth.friction cloth.fabric.shear cloth.fabric.bend
        cloth.fabric.damping collider.friction collider.0.keys.0.time collider.1.capsule.length sewing_time
        cloth.subdivide cloth.pin.release ball.restitution ball.friction walker.speed walker.step_height walker.friction";
    let positive = "fps air.gust_period solver.substeps cloth.thickness cloth.grid.size cloth.grid.vertices cloth.fabric.density
        cloth.fabric.stretch cloth.fabric.strain_limit collider.0.sphere.radius collider.1.capsule.radius collider.2.box.size.0
        cloth.pin.stiffness ball.radius ball.mass walker.radius";
    let values = ["nan", "inf", "-inf", "1e300", "true", "-1", "0"];
    for (keys, wrong) in [(signed, 5), (not_negative, 6), (positive, 7)] {
        for key in keys.split_whitespace() {
            let word = key.rsplit('.').find(|part| part.parse::<u32>().is_err()).unwrap();
            for (index, value) in values.iter().enumerate() {
                let result = read(&source, &[&format!("{key}={value}")]);
                // The setting is echoed before "`: ", and the key must be named after it.
                let complaint = result.err().map(|error| error.to_string().split_once("`: ").unwrap().1.to_owned());
                assert_eq!(complaint.is_some(), index < wrong, "{key}={value}: {complaint:?}");
                assert!(complaint.is_none_or(|complaint| complaint.contains(word)), "{key}={value}");
            }
        }
    }
}

#[test]
fn a_wrong_setting_is_quoted() {
    for (setting, remedy) in [
        ("fps", "KEY=VALUE"),
        ("cloth..friction=1", "KEY=VALUE"),
        ("cloth.shet.friction=1", "did you mean `sheet`?"),
        ("cloth.fabrik=denim", "did you mean `fabric`?"),
        ("cloth.fabrik.bend=1e-5", "did you mean `fabric`?"),
        ("cloth.3.friction=1", "no item `3`"),
        ("solver.substep=1", "did you mean `substeps`?"),
        ("cloth.fabric=slik", "did you mean `silk`?"),
        ("cloth.name.x=1", "single value"),
        ("gravity.1=-1", "gravity=[...]"),
        ("fps=29,97", "decimal comma"),
        ("cloth.position=[0,.2,0]", "write `0.2`"),
        ("cloth.fabric={bend=1.e-5}", "write `1.0e-5`"),
        ("cloth.grain=-.5", "write `-0.5`"),
        ("aire=", "no `aire` to remove"),
    ] {
        assert_refused(read(SHEET, &[setting]), &[setting, remedy]);
    }
}

#[test]
fn the_library_refuses_the_same_and_leaves_the_scene_as_it_was() {
    let cloth = || Cloth::new(Mesh::grid([1.0; 2], [2; 2]).unwrap());
    let mut scene = Scene::new();
    scene.add_cloth(cloth().velocity([0.0, 2.0, 0.0]).pin([0, 3])).unwrap();
    assert_refused(scene.add_cloth(cloth().fabric(Fabric::wool().density(0.0))), &["cloth.cloth-2.fabric.density"]);
    assert_refused(scene.add_cloth(cloth().pin([4])), &["no vertex 4"]);
    assert_refused(scene.add_collider(Collider::sphere(f64::NAN)), &["collider.sphere.sphere.radius"]);
    for factor in [1e5, f64::NAN] {
        let far = Mesh::grid([1.0; 2], [2; 2]).unwrap().map_points(|[x, y, z]| [x.max(0.0) * factor, y, z]);
        assert_refused(scene.add_cloth(Cloth::new(far)), &["from the origin"]);
    }
    assert_refused(scene.set_air(Some(Air::default().density(-1.0))), &["air.density"]);
    assert_refused(scene.scale_velocities(f64::INFINITY), &["velocity"]);
    scene.scale_velocities(3.0).unwrap();
    assert_eq!((scene.cloths().len(), scene.colliders().len(), scene.air, scene.top_speed()), (1, 0, None, 6.0));
}

#[test]
fn a_cut_or_altered_file_is_read_or_refused_but_never_panics() {
    let source = Scene::built_in_text("twist").unwrap().replace("[48, 24]", "[3, 3]");
    let mut refused = 0;
    for (cut, _) in source.char_indices() {
        let (before, after) = source.split_at(cut);
        let altered = ["", "é", "\"", ",", "["].map(|stray| format!("{before}{stray}{}", &after[1..]));
        for error in altered.iter().map(String::as_str).chain([before]).filter_map(|text| read(text, &[]).err()) {
            assert!(error.is_bad_input() && error.to_string().starts_with("s.toml:"), "{error}");
            refused += 1;
        }
    }
    assert!(refused > source.len());
}

#[test]
fn a_scene_without_its_extension_is_suggested() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("mine.toml"), SHEET).unwrap();
    assert_refused(Scene::open(folder.path().join("mine"), &[]), &["did you mean `", "mine.toml`?"]);
}
