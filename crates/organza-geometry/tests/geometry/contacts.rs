//! Pairs and meshes in motion.

use fastrand::Rng;
use glam::{DQuat, DVec3};
use organza_geometry::PairKind::{self, EdgeEdge, VertexFace};
use organza_geometry::{first_contact, passages};

use crate::support::{crumpled, edges, lattice_point};

fn contact(kind: PairKind, start: [DVec3; 4], end: [DVec3; 4]) -> Option<f64> {
    first_contact(kind, start.map(Into::into), end.map(Into::into))
}

/// Four points that touch exactly: inside, on a side or at a corner.
fn touching(rng: &mut Rng, kind: PairKind, mut point: impl FnMut(&mut Rng) -> DVec3) -> [DVec3; 4] {
    let [a, b, c] = [(); 3].map(|()| point(rng));
    let [s, t] = [(); 2].map(|()| f64::from(rng.u8(..=4)) / 4.0);
    let on_side = a + s * (b - a);
    match kind {
        VertexFace => [on_side + t * (c - on_side), a, b, c],
        EdgeEdge => [a, b, on_side - t * c, on_side + (1.0 - t) * c],
    }
}

#[test]
fn no_exact_contact_is_missed_or_late_however_degenerate() {
    let mut rng = Rng::with_seed(7);
    for case in 0..60_000 {
        let kind = [VertexFace, EdgeEdge][case % 2];
        let reach = [1, 3, 1 << 20][rng.usize(..3)];
        // In space, in a tilted plane and on a line.
        let flatten = |p: DVec3| DVec3::from([[p.x, p.y, p.z], [p.x, p.y, p.x + p.y], [p.x, p.x, -p.x]][case % 3]);
        let point = |rng: &mut Rng| flatten(lattice_point(rng, reach));
        let (pose, velocities) = (touching(&mut rng, kind, point), [(); 4].map(|()| point(&mut rng)));
        let (time, scale) = (f64::from(rng.u8(..=16)) / 16.0, 2f64.powi(rng.i32(-600..600)));
        let at = |now: f64| std::array::from_fn(|i| (pose[i] + (now - time) * velocities[i] + 4096.0) * scale);
        let found = contact(kind, at(0.0), at(1.0));
        assert!(found.is_some_and(|found| found <= time), "{kind:?} {pose:?} {velocities:?}: {found:?}, due {time}");
    }
}

#[test]
fn the_time_of_a_plain_hit_is_sharp() {
    let falling = |y: f64| [[0.2, y, 0.2], [0.0; 3], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]];
    let sliding = |x: f64| [[x, 0.0, 0.0], [x, 1.0, 0.0], [0.0, 0.5, 0.0], [0.0, 2.0, 0.0]];
    let hits =
        [first_contact(VertexFace, falling(1.0), falling(-2.0)), first_contact(EdgeEdge, sliding(1.0), sliding(-2.0))];
    for time in hits.map(Option::unwrap) {
        assert!((0.0..1e-10).contains(&(1.0 / 3.0 - time)), "{time}");
    }
    assert_eq!(first_contact(VertexFace, falling(f64::NAN), falling(1.0)), Some(0.0));
}

#[test]
fn a_pair_that_tumbles_a_billionth_apart_is_a_miss() {
    let (gap, mut rng) = (1e-9, Rng::with_seed(8));
    let poses = [
        (VertexFace, [[0.2, 0.3, gap], [0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]),
        (VertexFace, [[0.5, -gap, 0.0], [0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]),
        (VertexFace, [[0.5, 0.0, gap], [0.0; 3], [1.0, -1e-8, 0.0], [1.0, 1e-8, 0.0]]),
        (EdgeEdge, [[0.0; 3], [1.0, 0.0, 0.0], [0.5, -0.5, gap], [0.5, 0.5, gap]]),
        (EdgeEdge, [[0.0; 3], [1.0, 0.0, 0.0], [0.1, -1e-8, gap], [0.9, 1e-8, gap]]),
        (EdgeEdge, [[0.0; 3], [1.0, 0.0, 0.0], [0.5, 0.0, gap], [1.5, 0.0, gap]]),
    ];
    for (kind, pose) in poses {
        for _ in 0..10 {
            // Between two turns less than half a circle apart the motion is affine and regular, so nothing meets.
            let first = DQuat::from_scaled_axis(lattice_point(&mut rng, 100));
            let second = DQuat::from_scaled_axis(lattice_point(&mut rng, 100) / 200.0) * first;
            let turned = |turn: DQuat| pose.map(|point| turn * DVec3::from(point));
            assert_eq!(contact(kind, turned(first), turned(second)), None, "{kind:?} {pose:?}");
        }
    }
}

#[test]
fn the_trees_find_what_all_pairs_do_and_skip_colliders() {
    let mut rng = Rng::with_seed(9);
    let ((start, triangles), (end, _)) = (crumpled(&mut rng, 9, 0.1), crumpled(&mut rng, 9, 0.1));
    let end: Vec<_> = end.into_iter().map(|point| point.map(|x| x + 3.0)).collect();
    let edges = edges(&triangles);
    let faces = (0..81).flat_map(|v| triangles.iter().map(move |&[a, b, c]| (VertexFace, [v, a, b, c])));
    let sides = edges.iter().flat_map(|&[a, b]| edges.iter().map(move |&[c, d]| (EdgeEdge, [a, b, c, d])));
    let mut due: Vec<_> = faces.chain(sides.filter(|(_, [a, _, c, _])| a < c)).collect();
    due.retain(|&(kind, four)| {
        let gather = |points: &[[f64; 3]]| four.map(|vertex| points[vertex as usize]);
        (1..4).all(|i| !four[..i].contains(&four[i])) && first_contact(kind, gather(&start), gather(&end)).is_some()
    });
    due.sort();
    for moving in [81, 40] {
        due.retain(|(_, four)| four.iter().any(|&vertex| vertex < moving));
        let found = passages(&start, &end, &triangles, moving as usize);
        assert!(due.len() > 20);
        assert_eq!(found.iter().map(|passage| (passage.kind, passage.vertices)).collect::<Vec<_>>(), due);
    }
}
