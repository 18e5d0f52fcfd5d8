//! The swept sphere: against the number of rooms, beside Parry's shape cast, and for a frame of 1,000 balls.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use fastrand::Rng;
use organza_geometry::Mesh;
use organza_geometry::world::{Ball, Body, Surface, World};
use parry3d_f64::math::{Pose, Vector};
use parry3d_f64::query::{ShapeCastOptions, cast_shapes};
use parry3d_f64::shape::{self, TriMesh};

const RADIUS: f64 = 0.1;
const SPHERES: usize = 1000;
const ROOM_SIZE: f64 = 4.0;

fn within(rng: &mut Rng, reach: [f64; 3]) -> [f64; 3] {
    reach.map(|reach| reach * (2.0 * rng.f64() - 1.0))
}

/// A row of cubic rooms along X, each of 264 triangles, with a door in each wall between two.
fn row_of_rooms(count: usize) -> World {
    let (mut builder, half) = (World::builder(), ROOM_SIZE / 2.0);
    let wall = Mesh::grid([ROOM_SIZE; 2], [6, 6]).unwrap();
    let is_by_door = |&vertex: &u32| wall.points()[vertex as usize].iter().all(|x| x.abs() < 0.7 * half);
    let frame = wall.triangles().iter().copied().filter(|corners| !corners.iter().all(is_by_door));
    let frame = Mesh::new(wall.points().to_vec(), frame.collect()).unwrap();
    for room in 0..count {
        let (name, middle) = (room.to_string(), room as f64 * ROOM_SIZE);
        for (side, is_last) in [(-half, room == 0), (half, room + 1 == count)] {
            let walls = [
                wall.clone().map_points(|[u, _, v]| [middle + u, side, v]),
                wall.clone().map_points(|[u, _, v]| [middle + u, v, side]),
                if is_last { &wall } else { &frame }.clone().map_points(|[u, _, v]| [middle + side, u, v]),
            ];
            builder = walls.iter().fold(builder, |builder, wall| builder.surface(Surface::mesh(wall).room(&name)));
        }
        if room > 0 {
            let door = [[-1.2, -1.2], [1.2, -1.2], [1.2, 1.2], [-1.2, 1.2]].map(|[y, z]| [middle - half, y, z]);
            builder = builder.portal("door", [&(room - 1).to_string(), &name], &door);
        }
    }
    builder.build().unwrap()
}

/// Spheres in `occupied` evenly spaced rooms, each with a motion of up to 3 m along each axis.
fn spheres_in_rooms(world: &World, rooms: usize, occupied: usize) -> Vec<(Body, [f64; 3])> {
    let mut rng = Rng::with_seed(1);
    let sphere = |number: usize| {
        let ([x, y, z], room) = (within(&mut rng, [1.8; 3]), number * occupied / SPHERES * (rooms / occupied));
        let body = world.place([x + room as f64 * ROOM_SIZE, y, z], RADIUS, Some(&room.to_string())).unwrap();
        (body, within(&mut rng, [3.0; 3]))
    };
    (0..SPHERES).map(sphere).collect()
}

fn count_hits(world: &World, spheres: &[(Body, [f64; 3])]) -> usize {
    spheres.iter().filter_map(|(body, motion)| black_box(world.sweep(body, *motion).unwrap())).count()
}

/// With a sphere in each of 1,000 rooms the work is the same, but no sweep finds its room warmed by the one before.
fn rooms(criterion: &mut Criterion) {
    let (small, large) = (row_of_rooms(10), row_of_rooms(1000));
    for (world, count, occupied) in [(&small, 10, 10), (&large, 1000, 10), (&large, 1000, 1000)] {
        let spheres = spheres_in_rooms(world, count, occupied);
        let name = format!("1000 sweeps/in {occupied} of {count} rooms");
        criterion.bench_function(&name, |bencher| bencher.iter(|| count_hits(world, &spheres)));
    }
}

fn beside_parry(criterion: &mut Criterion) {
    let hill = |[x, _, z]: [f64; 3]| [x, 0.5 * (2.0 * x).sin() * (1.5 * z).cos(), z];
    let hills = Mesh::grid([20.0; 2], [101, 101]).unwrap().map_points(hill);
    let world = World::builder().surface(Surface::mesh(&hills)).build().unwrap();
    let points = hills.points().iter().map(|&point| point.into()).collect();
    let (mesh, ball) = (TriMesh::new(points, hills.triangles().to_vec()).unwrap(), shape::Ball::new(RADIUS));
    let cast = |(body, motion): &(Body, [f64; 3])| {
        let (pose, options) =
            (Pose::from_translation(body.center().into()), ShapeCastOptions::with_max_time_of_impact(1.0));
        cast_shapes(&Pose::IDENTITY, Vector::ZERO, &mesh, &pose, (*motion).into(), &ball, options).unwrap()
    };
    for reach in [0.3, 5.0] {
        let mut rng = Rng::with_seed(2);
        let sphere = |_| {
            let [x, y, z] = hill(within(&mut rng, [9.0; 3]));
            (world.place([x, y + 0.25, z], RADIUS, None).unwrap(), within(&mut rng, [reach; 3]))
        };
        let spheres: Vec<_> = (0..SPHERES).map(sphere).collect();
        for sphere in &spheres {
            let ours = world.sweep(&sphere.0, sphere.1).unwrap().map_or(1.0, |hit| hit.share);
            let theirs = cast(sphere).map_or(1.0, |hit| hit.time_of_impact);
            assert!((ours - theirs).abs() < 1e-3, "the two must do the same work, but gave {ours} and {theirs}");
        }
        let mut group = criterion.benchmark_group(format!("1000 sweeps of {reach} m over hills"));
        group.bench_function("organza", |bencher| bencher.iter(|| count_hits(&world, &spheres)));
        group.bench_function("parry", |bencher| {
            bencher.iter(|| spheres.iter().filter_map(|s| black_box(cast(s))).count())
        });
    }
}

fn balls(criterion: &mut Criterion) {
    let world = row_of_rooms(10);
    let advance = |balls: &mut [Ball], seconds: f64| {
        balls.iter_mut().map(|ball| ball.advance(&world, [0.0, -9.81, 0.0], seconds).unwrap().bounces).sum::<u32>()
    };
    for (name, speed, restitution) in [("sliding", 5.0, 0.0), ("bouncing", 5.0, 0.9), ("shot", 170.0, 1.0)] {
        let ball = |(body, motion): (Body, [f64; 3])| {
            let ball = Ball::new(body).with_velocity(motion.map(|x| x * speed)).unwrap();
            ball.with_restitution(restitution).unwrap().with_friction(0.01 * (1.0 - restitution)).unwrap()
        };
        let mut balls: Vec<_> = spheres_in_rooms(&world, 10, 10).into_iter().map(ball).collect();
        advance(&mut balls, 1.5);
        criterion.bench_function(&format!("a frame of 1000 balls/{name}"), |bencher| {
            bencher.iter(|| advance(&mut balls.clone(), 1.0 / 60.0));
        });
    }
}

criterion_group!(benches, rooms, beside_parry, balls);
criterion_main!(benches);
