use fastrand::Rng;
use glam::DVec3;
use organza_geometry::world::{Ball, Body, Surface, World};

use crate::worlds::*;

const SIDE: i32 = 3;

fn name(cell: DVec3) -> String {
    cell.floor().as_ivec3().to_string()
}

/// A block of unit cubes with a hatch in each inner wall, as rooms with portals and as one heap of surfaces.
fn block() -> [World; 2] {
    let (mut rooms, mut heap) = (World::builder(), World::builder());
    for cell in (0..SIDE.pow(3)).map(|n| DVec3::from([n % SIDE, n / SIDE % SIDE, n / SIDE / SIDE].map(f64::from))) {
        for (axis, side) in [0, 1, 2].into_iter().flat_map(|axis| [(axis, 0.0), (axis, 1.0)]) {
            let at = |u, v| {
                cell + DVec3::AXES[axis] * side + DVec3::AXES[(axis + 1) % 3] * u + DVec3::AXES[(axis + 2) % 3] * v
            };
            let part = |[u, v, to_u, to_v]: [f64; 4]| rectangle(axis, at(u, v).into(), at(to_u, to_v).into());
            let is_outer = (cell[axis] + side) % f64::from(SIDE) == 0.0;
            let frame = [[0.0, 0.0, 1.0, 0.2], [0.0, 0.8, 1.0, 1.0], [0.0, 0.2, 0.2, 0.8], [0.8, 0.2, 1.0, 0.8]];
            for &wall in if is_outer { &[[0.0, 0.0, 1.0, 1.0]] } else { &frame[..] } {
                rooms = rooms.surface(Surface::polygon(&part(wall)).room(name(cell)));
                heap = heap.surface(Surface::polygon(&part(wall)));
            }
            if side == 1.0 && !is_outer {
                for half in [[0.2, 0.2, 0.5, 0.8], [0.5, 0.2, 0.8, 0.8]] {
                    rooms = rooms.portal("hatch", [&name(cell), &name(cell + DVec3::AXES[axis])], &part(half));
                }
            }
        }
    }
    [rooms, heap].map(|builder| builder.build().unwrap())
}

#[track_caller]
fn assert_tracked(world: &World, body: &Body) {
    let near = [-1e-9, 1e-9].map(|nudge| name(center(body) + nudge));
    assert!(
        near.iter().any(|name| Some(name.as_str()) == world.room_of(body)),
        "{body:?} in {:?}",
        world.room_of(body)
    );
}

#[test]
fn portals_lose_no_hit_and_rooms_are_tracked() {
    let ([rooms, heap], mut rng) = (block(), Rng::with_seed(4));
    let mut visited = std::collections::HashSet::new();
    for _ in 0..20 {
        let mut body = rooms.place([0.5; 3], 0.01 + 0.2 * rng.f64(), Some(&name(DVec3::ZERO))).unwrap();
        for _ in 0..2000 {
            let motion = (in_cube(&mut rng) * 10f64.powf(2.0 * rng.f64() - 1.0)).into();
            let twin = heap.place(body.center(), body.radius(), None).unwrap();
            let share = |world: &World, body| world.sweep(body, motion).unwrap().map(|hit| hit.share);
            if twin.center() == body.center() {
                assert_eq!(share(&rooms, &body), share(&heap, &twin));
            }
            assert_eq!(twin.moved_out(), None);
            if rng.bool() {
                rooms.slide(&mut body, motion, 0.0).unwrap();
            } else {
                let mut ball = Ball::new(body).with_velocity(motion).unwrap().with_restitution(0.9).unwrap();
                ball.advance(&rooms, (in_cube(&mut rng) * 10.0).into(), 0.5).unwrap();
                body = *ball.body();
            }
            assert_tracked(&rooms, &body);
            visited.insert(rooms.room_of(&body));
        }
    }
    assert_eq!(visited.len(), 27);
}

#[test]
fn stopping_in_a_portal_or_on_the_seam_of_two_keeps_the_room_right() {
    let ([rooms, _], mut rng) = (block(), Rng::with_seed(5));
    let mut body = rooms.place([0.5; 3], 0.125, Some(&name(DVec3::ZERO))).unwrap();
    for _ in 0..5000 {
        rooms.slide(&mut body, [f64::from(rng.i32(-4..=4)) / 4.0, 0.0, 0.0], 0.0).unwrap();
        assert_tracked(&rooms, &body);
        let back_to_quarters = (body.center()[0] * 4.0).round().clamp(1.0, 11.0) / 4.0 - body.center()[0];
        rooms.slide(&mut body, [back_to_quarters, 0.0, 0.0], 0.0).unwrap();
    }
}

#[test]
fn a_room_that_no_portal_leads_to_is_not_searched() {
    let wall = |x: f64| Surface::polygon(&rectangle(0, [x, -1.0, -1.0], [x, 1.0, 1.0]));
    let world = world([wall(1.0).room("far"), wall(3.0).room("here"), wall(-2.0)]);
    let body = world.place([0.0; 3], 0.1, Some("here")).unwrap();
    assert_eq!([9.0, -9.0].map(|x| world.sweep(&body, [x, 0.0, 0.0]).unwrap().unwrap().surface), [1, 2]);
}

#[test]
fn a_doorway_with_a_portal_from_each_side_is_passed_once() {
    let door = rectangle(0, [1.0, -1.0, -1.0], [1.0, 1.0, 1.0]);
    // The second is wound the other way, and may be off by a file's rounding.
    for offset in [0.0, 1e-7, -1e-7] {
        let back = [3, 2, 1, 0].map(|corner| [1.0 + offset, door[corner][1], door[corner][2]]);
        let floor = |room| Surface::plane([0.0, -1.0, 0.0], [0.0, 1.0, 0.0]).room(room);
        let rooms = World::builder().surface(floor("hall")).surface(floor("den"));
        let world = rooms.portal("in", ["hall", "den"], &door).portal("out", ["den", "hall"], &back).build().unwrap();
        for moves in [1, 2, 8] {
            let mut body = world.place([0.0; 3], 0.1, Some("hall")).unwrap();
            for (way, room) in [(2.0, "den"), (-2.0, "hall")] {
                (0..moves).for_each(|_| world.slide(&mut body, [way / f64::from(moves), 0.0, 0.0], 0.0).unwrap());
                assert_eq!(world.room_of(&body), Some(room), "{offset} off, in {moves} moves");
            }
        }
    }
}
