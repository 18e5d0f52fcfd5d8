//! The walker in a scene.

use organza::Portal;

use super::*;

#[test]
fn a_walker_follows_its_route_up_a_step_and_then_stands() {
    let step = Collider::cuboid([1.0, 0.08, 1.0]).position([1.0, 0.04, 1.0]);
    let walker = Ball::walker(0.2, [[1.0, 0.0, 0.0], [1.0, 0.0, 1.0]], 1.5).position([0.0, 0.2, 0.0]);
    let film = Film::clean(&with_balls(scene([], [floor(), step]), [walker]), 150);
    assert_near(film.speed(25, 0, 0), 1.5, 1e-3);
    assert_at(film.centers[150][0], [1.0, 0.28, 1.0], 0.1);
    assert_near(film.centers[150][0][1], 0.28, 1e-4);
    assert_eq!(film.centers[150], film.centers[140]);
}

#[test]
fn a_steered_walker_leaves_its_route() {
    let walker = Ball::walker(0.2, [[9.0, 0.0, 0.0]], 1.0).position([0.0, 0.2, 0.0]);
    let scene = with_balls(scene([], [floor()]), [walker]);
    let walker = scene.balls().next().unwrap().id;
    let film = Film::steered(&scene, 50, |simulation, frame| {
        if frame == 20 {
            simulation.walk(walker, [0.0, 0.0, -0.5]).unwrap();
        }
    });
    assert_at([0, 1, 2].map(|axis| film.speed(50, 0, axis)), [0.0, 0.0, -0.5], 1e-4);
}

#[test]
fn a_walker_meets_the_next_room_only_through_a_portal() {
    let walk = |portal: Option<Portal>| {
        let ground = |x: f64| Collider::cuboid([2.0, 0.1, 2.0]).position([x, -0.05, 0.0]);
        let wall = Collider::cuboid([0.1, 1.0, 2.0]).position([1.05, 0.5, 0.0]);
        let mut scene = scene([], [ground(-1.0).room("hall"), ground(1.0).room("den"), wall.room("den")]);
        portal.into_iter().for_each(|portal| scene.add_portal(portal).unwrap());
        let walker = Ball::walker(0.2, [[3.0, 0.0, 0.0]], 2.0).position([-0.5, 0.2, 0.0]).room("hall");
        Film::clean(&with_balls(scene, [walker]), 60).centers[60][0]
    };
    let door = [[0.0, 0.0, -1.0], [0.0, 1.0, -1.0], [0.0, 1.0, 1.0], [0.0, 0.0, 1.0]];
    assert_at(walk(Some(Portal::new(["hall", "den"], door))), [0.8, 0.2, 0.0], 1e-4);
    assert!(walk(None)[1] < -0.5);
}

#[test]
fn a_walker_pushes_a_curtain_and_a_ball_aside_without_slowing() {
    let curtain = sheet([0.4, 0.5], [6, 7]).rotation([90.0, 0.0, 0.0]).position([0.0, 0.3, 0.0]).pin([0, 2, 3, 5]);
    let balls = [
        Ball::walker(0.15, [[0.0, 0.0, 5.0]], 1.5).position([0.0, 0.15, -0.3]),
        Ball::new(0.15).position([0.02, 0.15, 0.75]),
    ];
    let film = Film::clean(&with_balls(scene([curtain], [floor()]), balls), 45);
    assert!((16..=45).all(|frame| (film.speed(frame, 0, 2) - 1.5).abs() < 1e-3));
    assert!((0..=45).any(|frame| film.least(frame, 0, 1) > 0.25), "the hem must ride over the walker");
    assert!(film.centers[45][1][2] > 0.9);
    assert!(film.centers.iter().all(|centers| distance(centers[0], centers[1]) > 0.2995));
}

#[test]
fn the_walker_of_the_built_in_rooms_crosses_the_landing_and_skids_on_the_ice() {
    let scene = Scene::open("rooms", &["cloth=".into(), "ball=".into()]).unwrap();
    let film = Film::clean(&scene, scene.frames() as usize);
    assert_near(film.centers.iter().map(|centers| centers[0][1]).fold(0.0, f64::max), 0.21 + 0.18, 0.005);
    // Its route ends at z = 0.3.
    let [x, y, z] = film.centers[film.reports.len()][0];
    assert!(x > 0.0 && (y - 0.18).abs() < 1e-4 && z > 1.0, "{x} {y} {z}");
}
