use glam::DVec3;
use organza_geometry::world::{Surface, Walker, World};

use crate::worlds::*;

const RADIUS: f64 = 0.3;

fn floor() -> Surface {
    Surface::plane([0.0; 3], [0.0, 1.0, 0.0])
}

fn walker(world: &World, center: [f64; 3]) -> Walker {
    Walker::new(world.place(center, RADIUS, None).unwrap())
}

fn walk(walker: &mut Walker, world: &World, velocity: [f64; 3], frames: usize) -> DVec3 {
    for _ in 0..frames {
        walker.step(world, velocity.map(|speed| speed * FRAME), GRAVITY, FRAME).unwrap();
    }
    center(walker.body())
}

#[test]
fn it_climbs_a_low_step_and_slides_along_a_high_one() {
    for (height, climbs) in [(0.05, true), (0.14, true), (0.16, false), (1.0, false)] {
        let riser = Surface::polygon(&rectangle(0, [1.0, 0.0, -99.0], [1.0, height, 99.0]));
        let tread = Surface::polygon(&rectangle(1, [1.0, height, -99.0], [99.0, height, 99.0]));
        let world = world([floor(), riser, tread]);
        for speed in [0.5, 1.5, 10.0] {
            let end = walk(&mut walker(&world, [0.0, RADIUS, 0.0]), &world, [speed, 0.0, 1.0], 300);
            assert_eq!(end.x > 1.0, climbs, "{height} m at {speed} m/s: {end}");
            assert!((end.y - RADIUS - if climbs { height } else { 0.0 }).abs() < TOLERANCE, "{end}");
            assert!((end.z - 5.0).abs() < 0.05, "{end}");
        }
    }
}

#[test]
fn it_climbs_a_ramp_stands_still_on_it_and_keeps_to_it_going_down() {
    let world = world([ramp(-0.5)]);
    let mut walker = walker(&world, [0.0, 1.0, 0.0]);
    walk(&mut walker, &world, [0.0; 3], 60);
    let top = walk(&mut walker, &world, [1.0, 0.0, 0.0], 180);
    assert!(top.y > 1.4, "{top}");
    assert!(walk(&mut walker, &world, [0.0; 3], 600).abs_diff_eq(top, TOLERANCE));
    for _ in 0..100 {
        walk(&mut walker, &world, [-2.0, 0.0, 0.0], 1);
        assert!(walker.is_grounded());
    }
}

#[test]
fn it_cannot_climb_a_cliff_and_slips_down_an_icy_ramp() {
    let cliff = world([floor(), ramp(-2.0)]);
    let end = walk(&mut walker(&cliff, [-1.0, RADIUS, 0.0]), &cliff, [3.0, 0.0, 0.0], 200);
    assert!((end.y - RADIUS).abs() < TOLERANCE, "{end}");

    let ice = world([ramp(0.2).friction(0.01)]);
    let end = walk(&mut walker(&ice, [0.0, RADIUS * 0.2f64.hypot(1.0), 0.0]), &ice, [0.0; 3], 120);
    let due = 9.81 * (0.2 - 0.1) / 1.04 * 2.0;
    assert!((end.x / due - 1.0).abs() < 0.02, "{end} for {due}");
}

#[test]
fn it_skids_only_if_asked_to() {
    let world = world([floor().friction(0.01)]);
    let plain = walker(&world, [0.0, RADIUS, 0.0]);
    for (mut walker, due) in [(plain, 0.0), (plain.with_skidding(), 4.0 / (2.0 * 0.981))] {
        let start = walk(&mut walker, &world, [2.0, 0.0, 0.0], 300);
        let skid = walk(&mut walker, &world, [0.0; 3], 300).x - start.x;
        assert!((skid - due).abs() < 0.02, "{skid} for {due}");
    }
}
