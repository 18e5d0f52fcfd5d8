use fastrand::Rng;
use glam::{DMat3, DVec3};
use organza_geometry::Mesh;
use organza_geometry::world::{Ball, Body, Surface, Walker, World, WorldError};

use crate::worlds::*;

#[test]
fn faces_edges_corners_and_solids_are_met_at_the_exact_time() {
    let triangle = Surface::polygon(&[[0.0; 3], [4.0, 0.0, 0.0], [0.0, 0.0, 4.0]]);
    let line = Surface::polygon(&[[0.0; 3], [2.0, 0.0, 0.0], [4.0, 0.0, 0.0]]);
    let cases = [
        (triangle.clone(), [1.0, 1.0], 0.5, [0.0, 1.0, 0.0]),
        (triangle.clone(), [1.0, -0.3], 0.4, [0.0, 0.8, -0.6]),
        (triangle, [-0.24, -0.18], 0.4, [-0.48, 0.8, -0.36]),
        (line, [1.0, 0.3], 0.4, [0.0, 0.8, 0.6]),
        (Surface::polygon(&[[0.0; 3]; 3]), [0.3, 0.0], 0.4, [0.6, 0.8, 0.0]),
        (Surface::plane([0.0; 3], [0.0, 7.0, 0.0]), [90.0, 9.0], 0.5, [0.0, 1.0, 0.0]),
        (Surface::sphere([0.0; 3], 0.5), [0.6, 0.0], 0.8, [0.6, 0.8, 0.0]),
        (Surface::capsule([[0.0; 3], [0.0, 0.0, 4.0]], 0.5), [0.6, 2.0], 0.8, [0.6, 0.8, 0.0]),
    ];
    for (surface, [x, z], height, normal) in cases {
        let world = world([surface]);
        let body = world.place([x, 2.0, z], 0.5, None).unwrap();
        let hit = world.sweep(&body, [0.0, -1000.0, 0.0]).unwrap().unwrap();
        assert!((2.0 - 1000.0 * hit.share - height).abs() < 1e-12, "{hit:?}");
        assert!(DVec3::from(hit.normal).abs_diff_eq(normal.into(), 1e-12), "{hit:?}");
        assert!(DVec3::from(hit.point).abs_diff_eq(DVec3::new(x, height, z) - DVec3::from(normal) * 0.5, 1e-12));
        assert_eq!(world.sweep(&body, [0.0; 3]), Ok(None));
    }
}

#[test]
fn a_sweep_finds_what_marching_against_every_triangle_finds() {
    let mut rng = Rng::with_seed(1);
    let mesh = cave(&mut rng, 1.0);
    let (world, triangles) = (world([Surface::mesh(&mesh)]), corners(&mesh));
    let mut hits = 0;
    for _ in 0..2000 {
        let body = world.place((in_cube(&mut rng) * 0.3).into(), 0.01 + 0.2 * rng.f64(), None).unwrap();
        let motion = in_cube(&mut rng) * 1.5;
        let gap = |share: f64| {
            let to = |&triangle: &[DVec3; 3]| distance(center(&body) + motion * share, triangle);
            triangles.iter().map(to).fold(f64::INFINITY, f64::min) - body.radius()
        };
        let mut marched = 0.0;
        while marched <= 1.0 && gap(marched) > 1e-11 {
            marched += gap(marched) / motion.length();
        }
        let share = world.sweep(&body, motion.into()).unwrap().map(|hit| hit.share);
        assert!((share.unwrap_or(1.0) - marched.min(1.0)).abs() < 1e-8, "{share:?} for {marched}");
        hits += usize::from(share.is_some());
    }
    assert!((500..1900).contains(&hits));
}

#[test]
fn a_million_moves_in_closed_worlds_stay_inside_and_out_of_the_walls() {
    let mut rng = Rng::with_seed(2);
    for round in 0..200 {
        let mesh = match round % 4 {
            0 => cage(),
            1 => cage().map_points(|[x, y, z]| [4.0 * x, y, 0.5 * z]),
            _ => cave(&mut rng, 1.5),
        };
        let triangles = corners(&mesh);
        let facing_in = |&[a, b, c]: &[DVec3; 3]| {
            let outline = if a.cross(b).dot(c) < 0.0 { [a, b, c] } else { [a, c, b] };
            Surface::polygon(&outline.map(Into::into)).one_sided()
        };
        let world = if round % 3 == 0 { world(triangles.iter().map(facing_in)) } else { world([Surface::mesh(&mesh)]) };
        let walls: Vec<_> = triangles.iter().map(|&[a, b, c]| DMat3::from_cols(a, b, c)).collect();
        let cones: Vec<_> = walls.iter().filter(|wall| wall.determinant().abs() > 1e-9).map(DMat3::inverse).collect();
        let check = |body: &Body| {
            let mut weights = cones.iter().map(|cone| *cone * center(body));
            let in_cone = weights.find(|weights| weights.min_element() >= -1e-12).unwrap();
            assert!(in_cone.element_sum() < 1.0, "round {round}: {body:?} is outside");
            let is_near = |&&[a, b, c]: &&[DVec3; 3]| {
                center(body).clamp(a.min(b).min(c), a.max(b).max(c)).distance(center(body)) < body.radius()
            };
            for &triangle in triangles.iter().filter(is_near) {
                assert!(distance(center(body), triangle) >= body.radius() - TOLERANCE, "round {round}: {body:?}");
            }
        };
        let mut body = world.place([0.0; 3], 0.002 * 100f64.powf(rng.f64()), None).unwrap();
        for _ in 0..5000 {
            let [a, b, _] = triangles[rng.usize(..triangles.len())];
            let aim = [a - center(&body), a.midpoint(b) - center(&body), in_cube(&mut rng), in_cube(&mut rng)];
            let motion = aim[rng.usize(..4)] * 10f64.powf(rng.f64() * 7.0 - 4.0);
            match rng.u32(..40) {
                0 => {
                    let ball = Ball::new(body).with_velocity(motion.into()).unwrap();
                    let mut ball = ball.with_restitution([0.0, 0.5, 1.0][rng.usize(..3)]).unwrap();
                    assert_eq!(ball.advance(&world, GRAVITY, FRAME).unwrap().unfinished, 0.0);
                    body = *ball.body();
                }
                1 => {
                    let mut walker = Walker::new(body);
                    walker.step(&world, motion.into(), GRAVITY, FRAME).unwrap();
                    body = *walker.body();
                }
                kind => world.slide(&mut body, motion.into(), 0.3 * f64::from(kind % 2)).unwrap(),
            }
            check(&body);
        }
        // It is not stuck: it can go back to the middle of a convex world.
        if round % 4 < 2 {
            let home = -center(&body);
            world.slide(&mut body, home.into(), 0.0).unwrap();
            assert!(center(&body).length() < 1e-4, "round {round}: {body:?}");
        }
    }
}

#[test]
fn seams_take_nothing_from_a_slide() {
    let world = world([ramp(0.0)]);
    for (z, sideways) in [(0.0, 0.0), (-5.0, 0.01), (0.123, 0.003)] {
        let mut body = world.place([-5.0, 0.1, z], 0.1, None).unwrap();
        (0..1000).for_each(|_| world.slide(&mut body, [0.01, -0.01, sideways], 0.0).unwrap());
        assert!(center(&body).abs_diff_eq(DVec3::new(5.0, 0.1, z + 1000.0 * sideways), TOLERANCE), "{body:?}");
    }
}

#[test]
fn a_sphere_pressed_into_any_corner_is_still_and_slides_along_its_crease() {
    for half_angle in [0.5f64, 10.0, 45.0, 80.0, 89.0].map(f64::to_radians) {
        let (sine, cosine) = half_angle.sin_cos();
        let wall = |side: f64| {
            rectangle(1, [0.0, 0.0, -9.0], [30.0, 0.0, 9.0]).map(|[x, _, z]| [side * x * sine, x * cosine, z])
        };
        let world = world([-1.0, 1.0].map(|side| Surface::polygon(&wall(side))));
        let mut body = world.place([0.01, 20.0, 0.0], 0.1, None).unwrap();
        (0..200).for_each(|_| world.slide(&mut body, [0.0, -30.0, 0.0], 0.0).unwrap());
        let rest = body;
        assert!(center(&rest).abs_diff_eq(DVec3::Y * 0.1 / sine, 1e-4), "{half_angle}: {rest:?}");
        world.slide(&mut body, [0.001, -1.0, 0.0], 0.0).unwrap();
        assert_eq!(body, rest);
        world.slide(&mut body, [0.0, -1.0, 2.0], 0.0).unwrap();
        assert!(center(&body).abs_diff_eq(center(&rest) + DVec3::Z * 2.0, 1e-9));
    }
}

#[test]
fn a_sphere_runs_along_a_slot_of_its_own_width() {
    let world = world([1.0, -1.0].map(|side| Surface::plane([-0.1 * side, 0.0, 0.0], [side, 0.0, 0.0])));
    let mut body = world.place([0.0; 3], 0.1, None).unwrap();
    world.slide(&mut body, [1.0, 2.0, 3.0], 0.0).unwrap();
    assert_eq!(body.center(), [0.0, 2.0, 3.0]);
    assert!(matches!(world.place([0.0; 3], 0.2, None), Err(WorldError::NoSpace { .. })));
}

#[test]
fn one_sided_faces_stop_only_what_comes_from_the_front() {
    let world = world([Surface::polygon(&rectangle(1, [-1.0, 0.0, -1.0], [1.0, 0.0, 1.0])).one_sided()]);
    let mut body = world.place([0.0, -0.5, 0.0], 0.1, None).unwrap();
    let mut ball = Ball::new(body).with_velocity([0.0, 5.0, 0.0]).unwrap();
    (0..100).for_each(|_| world.slide(&mut body, [0.0, 0.01, 0.0], 0.0).unwrap());
    assert!((body.center()[1] - 0.5).abs() < 1e-12);
    world.slide(&mut body, [0.0, -5.0, 0.0], 0.0).unwrap();
    ball.advance(&world, GRAVITY, 3.0).unwrap();
    assert!([&body, ball.body()].iter().all(|body| (body.center()[1] - 0.1).abs() < TOLERANCE), "{body:?} {ball:?}");
}

#[test]
fn a_face_without_area_does_not_close_a_one_sided_mesh_from_behind() {
    let points = [&rectangle(1, [-1.0, 0.0, -1.0], [1.0, 0.0, 1.0])[..], &[[0.0; 3]]].concat();
    let mesh = Mesh::new(points, vec![[0, 1, 2], [0, 2, 4], [0, 4, 3], [4, 2, 3]]).unwrap();
    let world = world([Surface::mesh(&mesh).one_sided()]);
    let hits = [-1.0, 1.0].map(|y| {
        let body = world.place([0.0, y, 0.0], 0.5, None).unwrap();
        world.sweep(&body, [0.0, -2.0 * y, 0.0]).unwrap().map(|hit| hit.share)
    });
    assert_eq!(hits, [None, Some(0.25)]);
}

#[test]
fn a_sphere_that_starts_in_a_wall_is_moved_out_and_says_so() {
    let face = |y: f64| rectangle(1, [-1.0, y, -1.0], [1.0, y, 1.0]);
    let cases = [
        (vec![ramp(0.0)], 0.04, 0.1),
        (vec![ramp(0.0)], -0.04, -0.1),
        (vec![ramp(0.0)], 0.0, 0.1),
        (vec![Surface::polygon(&face(0.0)).one_sided()], -0.04, 0.1),
        (vec![Surface::polygon(&face(0.0)), Surface::polygon(&face(-0.05))], -0.01, 0.1),
        (vec![Surface::plane([0.0; 3], [0.0, 1.0, 0.0])], -50.0, 0.1),
        (vec![Surface::sphere([0.0; 3], 2.0)], 0.0, 2.1),
    ];
    for (surfaces, from, to) in cases {
        let world = world(surfaces);
        let body = world.place([0.0, from, 0.0], 0.1, None).unwrap();
        assert!(center(&body).abs_diff_eq(DVec3::Y * to, 1e-9), "from {from}: {body:?}");
        assert!(DVec3::from(body.moved_out().unwrap()).abs_diff_eq(DVec3::Y * (to - from), 1e-9));
        assert_eq!(world.place(body.center(), 0.1, None).unwrap().moved_out(), None);
    }
    let cornered = world([Surface::mesh(&cage())]).place([0.99; 3], 0.1, None).unwrap();
    assert!(center(&cornered).abs_diff_eq(DVec3::splat(1.0 - 0.1 * 3f64.sqrt()), 1e-9), "{cornered:?}");
}

#[test]
fn bad_input_is_refused_by_name() {
    let door = rectangle(0, [0.0; 3], [0.0, 1.0, 1.0]);
    let floor = || Surface::mesh(&Mesh::grid([1.0; 2], [2; 2]).unwrap());
    let two_rooms = || World::builder().surface(floor().room("hall")).surface(floor().room("den"));
    let house = two_rooms().portal("door", ["hall", "den"], &door).build().unwrap();
    let body = house.place([1.0; 3], 0.1, Some("den")).unwrap();
    let bent = [door[0], door[1], [0.3, 1.0, 1.0], door[3]];
    let cases = [
        (two_rooms().portal("door", ["hall", "attic"], &door).build().err(), "portal `door` names the room `attic`"),
        (two_rooms().portal("door", ["hall", "hall"], &door).build().err(), "portal `door` must join two"),
        (two_rooms().portal("door", ["hall", "den"], &[]).build().err(), "portal `door` has no area"),
        (two_rooms().portal("door", ["hall", "den"], &bent).build().err(), "portal `door` is not flat"),
        (two_rooms().surface(floor().friction(-1.0)).build().err(), "friction of surface 2"),
        (two_rooms().surface(Surface::sphere([0.0; 3], 0.0)).build().err(), "radius of surface 2"),
        (two_rooms().surface(Surface::plane([0.0; 3], [0.0; 3])).build().err(), "normal of surface 2"),
        (two_rooms().surface(Surface::polygon(&door[..2])).build().err(), "surface 2 needs at least 3"),
        (two_rooms().surface(Surface::polygon(&[[f64::NAN; 3]; 3])).build().err(), "surface 2 has the point"),
        (two_rooms().tolerance(0.0).build().err(), "tolerance"),
        (house.place([1.0; 3], -0.1, Some("den")).err(), "radius must be positive"),
        (house.place([1.0; 3], 1e-6, Some("den")).err(), "smaller tolerance"),
        (house.place([1.0; 3], 0.1, Some("attic")).err(), "`attic`"),
        (house.place([1.0; 3], 0.1, None).err(), "must name its room"),
        (house.place([0.0, 0.5, 0.5], 0.1, Some("den")).err(), "lies in portal `door`"),
        (house.put_back([1.0; 3], 0.1, Some("attic")).err(), "`attic`"),
        (world([floor()]).put_back([1.0; 3], 0.1, Some("attic")).err(), "`attic`"),
        (house.put_back([1.0; 3], 1e-9, Some("den")).err(), "smaller tolerance"),
        (Walker::new(body).with_motion([0.0, 0.0, 0.0, 0.0, 0.0, 0.0, f64::INFINITY]).err(), "footing"),
        (house.sweep(&body, [f64::INFINITY; 3]).err(), "motion"),
        (world([floor()]).sweep(&body, [0.0; 3]).err(), "another world"),
        (Ball::new(body).with_restitution(1.5).err(), "restitution"),
        (Ball::new(body).advance(&house, GRAVITY, f64::NAN).err(), "time step"),
        (Walker::new(body).with_step_height(0.1).err(), "step height"),
    ];
    for (error, words) in cases {
        assert!(error.as_ref().is_some_and(|error| error.to_string().contains(words)), "{error:?} lacks {words:?}");
    }
}
