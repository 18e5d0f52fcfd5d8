//! Garments are sewn round a body with nothing set by hand, and seams bend.

use organza::{ClothId, SeamSide};

use super::*;

const SHUT: f64 = 0.0024;

/// An upright panel that faces Z, whose first row is its top.
fn panel(size: [f64; 2], vertices: [u32; 2], position: [f64; 3]) -> Cloth {
    sheet(size, vertices).rotation([90.0, 0.0, 0.0]).position(position)
}

fn sew(scene: &mut Scene, [first, second]: [ClothId; 2], [from, to]: [[u32; 2]; 2]) {
    let (from, to) = (SeamSide::run(first, from[0], from[1]), SeamSide::run(second, to[0], to[1]));
    scene.add_seam_with_angle(from, to, 0.0).unwrap();
}

fn sewing_frames(scene: &Scene) -> usize {
    ((scene.dressing_time() - 1.0) * 60.0).ceil() as usize
}

#[test]
fn a_sleeve_that_is_placed_too_low_closes_round_its_arm() {
    let mut scene = scene([], [Collider::capsule(0.04, 0.6).rotation([0.0, 0.0, 90.0])]);
    // Its top is 2 cm below the arm's middle, so straight stitches would close it underneath.
    let panels = [0.12, -0.12].map(|z| scene.add_cloth(panel([0.1, 0.18], [5, 10], [0.0, -0.11, z])).unwrap());
    [[0, 4], [45, 49]].into_iter().for_each(|run| sew(&mut scene, panels, [run; 2]));
    let frames = sewing_frames(&scene) + 30;
    let film = Film::clean(&scene, frames);
    assert_eq!(film.warnings, [""; 0]);
    assert_near(film.most(frames, 0, 1).max(film.most(frames, 1, 1)), 0.042, 0.004);
}

#[test]
fn a_heavy_skirt_rises_to_its_bodice_and_does_not_pull_it_down() {
    let mut scene = Scene::new();
    let bodice = scene.add_cloth(panel([0.2, 0.1], [5, 3], [0.0, 0.05, 0.0])).unwrap();
    let skirt = scene.add_cloth(panel([0.2, 0.4], [5, 9], [0.0, -0.3, 0.0])).unwrap();
    sew(&mut scene, [bodice, skirt], [[10, 14], [0, 4]]);
    scene.set_sewing_time(1.0).unwrap();
    let film = Film::clean(&scene, 60);
    // With no support the bodice would sink 8 cm.
    assert!(film.most(60, 0, 1) > 0.09, "{}", film.most(60, 0, 1));
    assert_near(film.least(60, 0, 1) - film.most(60, 1, 1), SHUT, 5e-4);
}

#[test]
fn cloth_has_no_friction_while_it_is_sewn_and_has_it_afterwards() {
    let slide = |friction: f64| {
        let mut scene = scene([], [floor().friction(friction)]);
        let patch = |x: f64| sheet([0.1, 0.1], [3, 3]).position([x, 0.0009, 0.0]).friction(friction);
        let panels = [-0.08, 0.08].map(|x| scene.add_cloth(patch(x)).unwrap());
        sew(&mut scene, panels, [[2, 8], [0, 6]]);
        scene.set_gravity([3.0, -G, 0.0]).unwrap();
        let film = Film::of(&scene, 45);
        [15, 45].map(|frame| film.mean(frame, 0, 0))
    };
    let ([sewn, end], [sewn_on_ice, end_on_ice]) = (slide(1.0), slide(0.0));
    assert_eq!(sewn, sewn_on_ice);
    assert!(end - sewn < 0.03 && end_on_ice - sewn > 0.3, "{sewn} {end} {end_on_ice}");
}

/// A stiff strip along X, with 1 cm cells.
fn strip(cells: u32, rows: u32, start: f64) -> Cloth {
    let length = 0.01 * f64::from(cells);
    let strip = sheet([length, 0.04], [cells + 1, rows]).fabric(plain().bend([1e-3; 2])).thickness(0.0005);
    strip.position([start + length / 2.0, 0.0, 0.0])
}

#[test]
fn a_flat_seam_bends_as_its_fabric_does_whether_or_not_its_sides_match() {
    let clamped = |strip: Cloth| strip.pin(Pin::within([-1.0; 3], [0.011, 1.0, 1.0]));
    let whole = Film::of(&settling(scene([clamped(strip(10, 5, 0.0))], [])), 50).least(50, 0, 1);
    for rows in [5, 4, 8] {
        let mut scene = settling(Scene::new());
        let halves = [clamped(strip(5, 5, 0.0)), strip(5, rows, 0.0506)].map(|half| scene.add_cloth(half).unwrap());
        sew(&mut scene, halves, [[5, 29], [0, 6 * (rows - 1)]]);
        assert_near(Film::clean(&scene, 50).least(50, 1, 1) / whole, 1.0, 0.12);
    }
}

#[test]
fn a_seam_folds_to_its_angle_and_a_positive_one_closes_the_front() {
    for angle in [60.0, -120.0] {
        let mut scene = settling(weightless(Scene::new()));
        let [root, tip] = [0.0, 0.0306].map(|start| scene.add_cloth(strip(3, 3, start)).unwrap());
        scene.add_seam_with_angle(SeamSide::run(root, 3, 11), SeamSide::run(tip, 0, 8), angle).unwrap();
        let film = Film::clean(&scene, 50);
        let slope = |cloth: usize| {
            let [from, to] = [4, 7].map(|vertex| film.frames[50][cloth][vertex]);
            (to[1] - from[1]).atan2(to[0] - from[0]).to_degrees()
        };
        // A grid faces down.
        assert_near(slope(0) - slope(1), angle, 3.0);
    }
}

#[test]
fn each_open_seam_is_named_with_its_gap() {
    let mut scene = weightless(scene([], [Collider::cuboid([2.0, 0.025, 2.0])]));
    let panels = [0.03, -0.03].map(|y| scene.add_cloth(sheet([0.2, 0.2], [3, 3]).position([0.0, y, 0.0])).unwrap());
    [[0, 2], [6, 8]].into_iter().for_each(|run| sew(&mut scene, panels, [run; 2]));
    let warnings = Film::of(&scene, 20).warnings;
    assert_eq!(warnings.len(), 2, "{warnings:?}");
    for (seam, warning) in warnings.iter().enumerate() {
        assert!(warning.starts_with(&format!("seam {seam}, between")) && warning.contains("by 26 mm"), "{warning}");
    }
}

#[test]
fn a_seam_that_pins_hold_open_is_named() {
    let mut scene = Scene::new();
    let held = |x: f64| sheet([0.1, 0.1], [2, 2]).position([x, 0.0, 0.0]).pin([0, 2]);
    let panels = [-0.08, 0.08].map(|x| scene.add_cloth(held(x)).unwrap());
    sew(&mut scene, panels, [[0, 2]; 2]);
    let warnings = Film::of(&scene, 25).warnings;
    assert!(
        warnings.concat().contains("2 of the stitches are still open after sewing, the widest by 160 mm"),
        "{warnings:?}"
    );
}

fn dressed_beside(body: Collider) -> Scene {
    let mut scene = scene([], [body]);
    let panels = [-0.08, 0.08].map(|x| scene.add_cloth(sheet([0.1, 0.1], [2, 2]).position([x, 0.01, 0.0])).unwrap());
    sew(&mut scene, panels, [[1, 3], [0, 2]]);
    scene
}

#[test]
fn a_clip_waits_until_the_garment_has_settled() {
    let scene = dressed_beside(bodies::plate([0.0; 3], 0.2));
    assert_near(scene.dressing_time(), 1.25, 1e-9);
    let film = Film::clean(&scene, 90);
    assert_near(film.mean(75, 0, 1), 0.001, 3e-4);
    assert_near(film.mean(90, 0, 1), 0.051, 3e-4);
}

#[test]
fn a_snapshot_whose_clip_did_not_wait_goes_on_without_waiting() {
    let at_once = dressed_beside(bodies::plate([0.0; 3], 0.2).wait(0.0));
    let mut simulation = Simulation::new(&GPU, &at_once).unwrap();
    run(&mut simulation, 20);
    let mut resumed = Simulation::new(&GPU, &dressed_beside(bodies::plate([0.0; 3], 0.2))).unwrap();
    resumed.restore(&simulation.snapshot().unwrap()).unwrap();
    [&mut simulation, &mut resumed].into_iter().for_each(|simulation| run(simulation, 5));
    let cloth = first_cloth(&at_once);
    assert_eq!(resumed.positions(cloth).unwrap(), simulation.positions(cloth).unwrap());
}

#[test]
fn such_a_snapshot_changes_nothing_if_it_is_refused() {
    let at_once = dressed_beside(bodies::plate([0.0; 3], 0.2).wait(0.0));
    let mut bytes = Simulation::new(&GPU, &at_once).unwrap().snapshot().unwrap().to_bytes();
    // One section too many, under a right checksum.
    bytes.splice(bytes.len() - 4.., [0; 8]);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    let mut waiting = Simulation::new(&GPU, &dressed_beside(bodies::plate([0.0; 3], 0.2))).unwrap();
    let before = waiting.snapshot().unwrap().to_bytes();
    waiting.restore(&organza::Snapshot::from_bytes(&bytes).unwrap()).unwrap_err();
    assert!(waiting.snapshot().unwrap().to_bytes() == before);
}
