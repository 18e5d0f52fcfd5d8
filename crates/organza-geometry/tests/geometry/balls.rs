use fastrand::Rng;
use glam::DVec3;
use organza_geometry::world::{Ball, Surface, World};

use crate::worlds::*;

const G: f64 = -GRAVITY[1];

fn ball(world: &World, center: [f64; 3], radius: f64, velocity: [f64; 3], restitution: f64, friction: f64) -> Ball {
    let ball = Ball::new(world.place(center, radius, None).unwrap()).with_velocity(velocity).unwrap();
    ball.with_restitution(restitution).unwrap().with_friction(friction).unwrap()
}

/// The centre after each frame.
fn run(ball: &mut Ball, world: &World, gravity: [f64; 3], frames: usize) -> Vec<DVec3> {
    let frame = |_| {
        assert_eq!(ball.advance(world, gravity, FRAME).unwrap().unfinished, 0.0);
        center(ball.body())
    };
    (0..frames).map(frame).collect()
}

#[test]
fn a_dropped_ball_rebounds_to_restitution_squared_and_comes_to_rest() {
    let world = world([ramp(0.0).friction(0.0)]);
    for restitution in [0.3, 0.7, 0.98] {
        let mut dropped = ball(&world, [0.3, 1.1, 0.2], 0.1, [0.0; 3], restitution, 0.4);
        let mut at_once = dropped;
        let heights: Vec<_> = run(&mut dropped, &world, GRAVITY, 75).iter().map(|center| center.y - 0.1).collect();
        assert!(heights.iter().all(|&height| height >= -TOLERANCE));
        let rebound = heights[30..].iter().copied().fold(0.0, f64::max);
        assert!((rebound - restitution * restitution).abs() < 1e-3, "{rebound}");

        at_once.advance(&world, GRAVITY, 75.0 * FRAME).unwrap();
        assert!(center(at_once.body()).abs_diff_eq(center(dropped.body()), 1e-5));
        assert_eq!(at_once.advance(&world, GRAVITY, 100.0).unwrap().unfinished, 0.0);
        assert_eq!(at_once.velocity(), [0.0; 3]);
        assert!(center(at_once.body()).abs_diff_eq(DVec3::new(0.3, 0.1, 0.2), TOLERANCE));
    }
}

#[test]
fn a_ball_stays_on_a_gentle_ramp_and_slides_down_a_steep_one() {
    for (own, ramps) in [(0.4, 0.4), (0.9, 0.1), (0.05, 0.05), (1.0, 1.0f64)] {
        let friction = (own * ramps).sqrt();
        for slope in [0.7, 0.99, 1.1, 2.0].map(|share| share * friction) {
            let (world, length) = (world([ramp(slope).friction(ramps)]), slope.hypot(1.0));
            let mut ball = ball(&world, [0.0, 0.101 * length, 0.7], 0.1, [0.0; 3], 0.0, own);
            let path = run(&mut ball, &world, GRAVITY, 90);
            if slope < friction {
                assert!(path[89].distance(path[0]) < 0.002 && path[89] == path[5], "{slope}");
            } else {
                let due = G * (slope - friction) / length * 1.5 * 1.5 / 2.0;
                assert!((path[89].x * length / due - 1.0).abs() < 0.005, "{slope}: {} for {due}", path[89].x * length);
            }
        }
    }
}

#[test]
fn a_ball_keeps_its_speed_on_ice_and_stops_in_sand() {
    let floor = |from: f64, to: f64| Surface::polygon(&rectangle(1, [from, 0.0, -1.0], [to, 0.0, 1.0]));
    let world = world([floor(-1.0, 2.0).friction(0.0), floor(2.0, 9.0).friction(0.9)]);
    let mut ball = ball(&world, [0.0, 0.1, 0.0], 0.1, [3.0, 0.0, 0.0], 0.5, 0.4);
    ball.advance(&world, GRAVITY, 5.0).unwrap();
    assert!(center(ball.body()).abs_diff_eq(DVec3::new(2.0 + 9.0 / (2.0 * 0.6 * G), 0.1, 0.0), 0.003), "{ball:?}");
}

#[test]
fn a_ball_leaves_a_table_at_its_edge_and_a_dome_at_two_thirds_of_its_height() {
    let table = world([Surface::polygon(&rectangle(1, [-1.0, 0.0, -1.0], [1.0, 0.0, 1.0]))]);
    let mut shot = ball(&table, [0.0, 0.1, 0.0], 0.1, [2.0, 0.0, 0.0], 0.0, 0.0);
    shot.advance(&table, GRAVITY, 1.0).unwrap();
    assert!(center(shot.body()).abs_diff_eq(DVec3::new(2.0, 0.1 - G / 8.0, 0.0), 0.005), "{shot:?}");

    let dome = world([Surface::sphere([0.0; 3], 0.9)]);
    let mut ball = ball(&dome, [0.0, 1.0, 0.0], 0.1, [0.1, 0.0, 0.0], 0.0, 0.0);
    ball.advance(&dome, GRAVITY, 4.0).unwrap();
    let due = (G * 2.0 / 3.0).sqrt() * 2.0 / 3.0;
    assert!((ball.velocity()[0] / due - 1.0).abs() < 0.01, "{ball:?} for {due}");
}

#[test]
fn fast_balls_stay_in_a_thin_cage_and_keep_their_energy() {
    let (world, mut rng) = (world([Surface::mesh(&cage()).friction(0.0)]), Rng::with_seed(1));
    let corners = TETRAHEDRON.map(DVec3::from);
    for aim in [corners[0], corners[0] + corners[1], in_cube(&mut rng), in_cube(&mut rng)] {
        for gravity in [GRAVITY, [0.0; 3]] {
            let mut ball = ball(&world, [0.0; 3], 0.02, (aim.normalize() * 500.0).into(), 1.0, 0.0);
            let path = run(&mut ball, &world, gravity, 60);
            let is_clear = |at: &DVec3| corners.iter().all(|c| (at.dot(*c) + 1.0) / 3f64.sqrt() >= 0.02 - TOLERANCE);
            assert!(path.iter().all(is_clear));
            assert!(path[49..].windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f64>() > 1.0);
            let energy = DVec3::from(ball.velocity()).length_squared() / 2.0 - gravity[1] * path[59].y;
            assert!((energy - 125_000.0).abs() < 0.01, "{energy}");
        }
    }
}

#[test]
fn a_rally_is_exact_after_hundreds_of_bounces_a_frame() {
    let wall = |x: f64| Surface::polygon(&rectangle(0, [x, -0.9, -0.8], [x, 1.1, 1.2])).friction(0.0);
    let world = world([wall(-0.6), wall(0.6)]);
    for speed in [433.0, 43_321.0] {
        let mut ball = ball(&world, [0.0; 3], 0.1, [speed, 0.0, 0.0], 1.0, 0.0);
        for (frame, center) in (1..).zip(run(&mut ball, &world, [0.0; 3], 30)) {
            let due = ((speed * f64::from(frame) * FRAME - 0.5).rem_euclid(2.0) - 1.0).abs() - 0.5;
            assert!((center.x - due).abs() < 1e-5, "frame {frame}: {center} for {due}");
        }
    }
}

#[test]
fn an_endless_rattle_ends_and_the_ball_goes_on_along_its_slot() {
    for width in [0.1, 0.10001] {
        let world = world([1.0, -1.0].map(|side| Surface::plane([-width * side, 0.0, 0.0], [side, 0.0, 0.0])));
        let mut ball = ball(&world, [0.0; 3], 0.1, [100.0, 0.0, 1.0], 1.0, 0.0);
        let report = ball.advance(&world, [0.0; 3], 1.0).unwrap();
        assert!(report.rattled && report.bounces < 1000 && report.unfinished == 0.0, "{report:?}");
        assert!((ball.body().center()[2] - 1.0).abs() < 1e-9);
    }
}

#[test]
fn balls_in_a_cave_never_gain_energy_and_end_at_rest() {
    let mut rng = Rng::with_seed(3);
    for round in 0..200 {
        let mesh = cave(&mut rng, 1.0);
        let world = world([Surface::mesh(&mesh), Surface::capsule([[-2.0, -0.7, 0.0], [2.0, -0.6, 0.3]], 0.1)]);
        let (velocity, radius) = ((in_cube(&mut rng) * 10.0).into(), 0.01 + 0.3 * rng.f64());
        let mut ball = ball(&world, [0.0; 3], radius, velocity, 0.4 * f64::from(round % 3), 0.4);
        let mut last = f64::INFINITY;
        for _ in 0..1200 {
            let at = run(&mut ball, &world, GRAVITY, 1)[0];
            let energy = DVec3::from(ball.velocity()).length_squared() / 2.0 + G * at.y;
            assert!(energy <= last + 10.0 * G * TOLERANCE, "round {round}: {energy} after {last}");
            last = energy;
        }
        assert_eq!(ball.velocity(), [0.0; 3], "round {round}");
        assert!(corners(&mesh).iter().all(|&wall| distance(center(ball.body()), wall) >= radius - TOLERANCE));
    }
}

#[test]
fn a_ball_in_a_groove_feels_the_friction_of_both_sides() {
    let world = world([1.0, -1.0].map(|side| Surface::plane([0.0; 3], [side, 1.0, 0.0]).friction(0.2)));
    let grip = 0.2 * G * 2f64.sqrt();
    for pull in [0.9 * grip, 2.0 * grip] {
        let mut ball = ball(&world, [0.001, 0.143, 0.0], 0.1, [0.0; 3], 0.0, 0.2);
        let end = run(&mut ball, &world, [0.0, -G, pull], 180)[179];
        let due = (pull - grip).max(0.0) * 4.5;
        assert!((end.z - due).abs() < 0.01 * due.max(1.0), "{end} for {due}");
    }
}
