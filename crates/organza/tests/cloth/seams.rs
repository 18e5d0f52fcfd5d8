//! Seams draw cloth together, and through nothing.

use organza::{ClothId, SeamSide};

use super::*;

/// 1.2 times the thickness.
const SHUT: f64 = 0.0024;

/// Two level panels 5 cm apart along X, sewn in a quarter of a second.
fn panels(vertices: [[u32; 2]; 2], seam: impl Fn(ClothId, ClothId) -> [SeamSide; 2]) -> Scene {
    let mut scene = settling(weightless(Scene::new()));
    let left = scene.add_cloth(sheet([0.2, 0.2], vertices[0]).position([-0.125, 0.0, 0.0])).unwrap();
    let right = scene.add_cloth(sheet([0.2, 0.2], vertices[1]).position([0.125, 0.0, 0.0])).unwrap();
    let [from, to] = seam(left, right);
    scene.add_seam(from, to).unwrap();
    scene.set_sewing_time(0.25).unwrap();
    scene
}

fn between(from: [f64; 3], to: [f64; 3], share: f64) -> [f64; 3] {
    [0, 1, 2].map(|axis| from[axis] + share * (to[axis] - from[axis]))
}

#[test]
fn vertices_are_sewn_in_order_and_like_panels_meet_halfway() {
    let seam = |left, right| [SeamSide::vertices(left, [2, 5, 8]), SeamSide::vertices(right, [0, 3, 6])];
    let film = Film::clean(&panels([[3, 3]; 2], seam), 30);
    for (row, z) in [-0.1, 0.0, 0.1].into_iter().enumerate() {
        assert_at(film.frames[30][0][3 * row + 2], [-SHUT / 2.0, 0.0, z], 3e-4);
        assert_at(film.frames[30][1][3 * row], [SHUT / 2.0, 0.0, z], 3e-4);
    }
}

#[test]
fn a_vertex_is_sewn_to_a_point_on_an_edge() {
    let seam = |left, right| [SeamSide::vertices(left, [5]), SeamSide::point(right, [0, 2], 0.4)];
    let film = Film::clean(&panels([[3, 3], [2, 2]], seam), 30);
    let [left, right] = [0, 1].map(|cloth| &film.frames[30][cloth]);
    assert_near(distance(left[5], between(right[0], right[2], 0.4)), SHUT, 3e-4);
}

#[test]
fn runs_of_unequal_fineness_are_sewn_at_equal_shares() {
    let seam = |left, right| [SeamSide::run(left, 2, 8), SeamSide::run(right, 0, 21)];
    let film = Film::clean(&panels([[3, 3], [3, 8]], seam), 30);
    let [left, right] = [0, 1].map(|cloth| &film.frames[30][cloth]);
    for row in 0..8 {
        assert_near(distance(right[3 * row], between(left[2], left[8], row as f64 / 7.0)), SHUT, 3e-4);
    }
}

#[test]
fn a_seam_waits_weightless_and_then_bears_its_load_from_a_pinned_vertex() {
    let panel = |height: f64| sheet([0.2, 0.2], [3, 3]).rotation([90.0, 0.0, 0.0]).position([0.0, height, 0.0]);
    let mut scene = settling(Scene::new());
    let upper = scene.add_cloth(panel(0.1).pin([0, 1, 2, 6])).unwrap();
    let lower = scene.add_cloth(panel(-0.16)).unwrap();
    scene.add_seam(SeamSide::run(upper, 6, 8), SeamSide::run(lower, 0, 2)).unwrap();
    let film = Film::clean(&scene, 40);
    assert!((0..=40).all(|frame| film.least(frame, 1, 1) > -0.2601));
    assert_at(film.frames[40][0][6], [-0.1, 0.0, 0.0], 1e-6);
    assert_near(film.least(40, 1, 1), -0.2 - SHUT, 0.001);
}

#[test]
fn panels_are_sewn_round_a_body_without_crossing_it() {
    let panel = |z: f64| sheet([0.22, 0.1], [12, 5]).rotation([90.0, 0.0, 0.0]).position([0.0, 0.0, z]);
    let mut scene = weightless(scene([], [Collider::cuboid([0.1, 0.5, 0.1]).rotation([0.0, 45.0, 0.0])]));
    let [front, back] = [0.08, -0.08].map(|z| scene.add_cloth(panel(z)).unwrap());
    for [top, bottom] in [[0, 48], [11, 59]] {
        scene.add_seam(SeamSide::run(front, top, bottom), SeamSide::run(back, top, bottom)).unwrap();
    }
    let film = Film::clean(&scene, 40);
    for vertex in (0..60).filter(|vertex| [0, 11].contains(&(vertex % 12))) {
        assert_near(distance(film.frames[40][0][vertex], film.frames[40][1][vertex]), SHUT, 5e-4);
    }
    assert!(film.most(40, 0, 2) > 0.06 && film.least(40, 1, 2) < -0.06);
}

#[test]
fn a_seam_that_a_wall_keeps_open_stays_open() {
    let seam = |left, right| [SeamSide::run(left, 2, 8), SeamSide::run(right, 0, 6)];
    let mut scene = panels([[3, 3]; 2], seam);
    scene.add_collider(Collider::cuboid([0.02, 1.0, 1.0])).unwrap();
    let film = Film::clean(&scene, 25);
    // The pull squeezes the cloth to half its thickness, and no further.
    assert_near(film.most(25, 0, 0), -0.0105, 1e-4);
    assert_near(film.least(25, 1, 0), 0.0105, 1e-4);
}

#[test]
fn the_built_in_garments_stay_on_and_never_cross() {
    for (name, levels, top) in [("sewn", 2, 1.435), ("skirt", 1, 1.06)] {
        let film = Film::clean(&Scene::open(name, &[format!("cloth.subdivide={levels}")]).unwrap(), 60);
        assert_near(film.most(60, 0, 1), top, 0.03);
        assert!(film.least(60, 0, 1) < 0.8, "{name}");
    }
}

#[test]
fn a_seam_that_a_body_blocks_stays_open_with_a_warning_and_costs_no_more_substeps() {
    let open = |walls: &[Collider]| {
        let mut scene = panels([[6, 6]; 2], |left, right| [SeamSide::run(left, 5, 35), SeamSide::run(right, 0, 30)]);
        walls.iter().for_each(|wall| _ = scene.add_collider(wall.clone()).unwrap());
        let mut simulation = Simulation::new(&GPU, &scene).unwrap();
        let reports: Vec<_> = (0..20).map(|_| simulation.step(1.0 / 60.0).unwrap()).collect();
        assert!(reports.iter().all(|report| report.substeps <= 8 && report.unprotected.is_empty()));
        simulation.warnings().concat()
    };
    assert_eq!(open(&[]), "");
    let warning = open(&[Collider::cuboid([0.046, 1.0, 1.0])]);
    assert!(warning.contains("6 of the stitches are still open"), "{warning}");
}
