use std::collections::BTreeSet;
use std::time::Duration;

use fastrand::Rng;
use glam::{DMat3, DVec3};
use organza_geometry::bounds::{Aabb, Budget, Fit, Obb, Sliced, Sphere, Tree, Volume, VolumeKind, candidates};
use organza_geometry::{PairKind, passages};

use crate::support::{crumpled, edges, lattice_point};
use crate::worlds::in_cube;

const KINDS: [VolumeKind; 4] = [VolumeKind::Sphere, VolumeKind::Aabb, VolumeKind::Obb, VolumeKind::SlicedAabb];

fn turn(rng: &mut Rng) -> DMat3 {
    DMat3::from_axis_angle(in_cube(rng).normalize(), 6.0 * rng.f64())
}

fn volumes_hold_their_points<V: Fit + std::fmt::Debug>() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..5000 {
        let (far, tilt) = (in_cube(&mut rng) * 10f64.powi(rng.i32(-2..7)), turn(&mut rng));
        let mut cloud =
            || (0..rng.u32(1..7)).map(|_| (tilt * lattice_point(&mut rng, 1) + far).into()).collect::<Vec<_>>();
        let (ours, theirs) = (cloud(), cloud());
        let (volume, other) = (V::fit(&ours, 0.0), V::fit(&theirs, 0.0));
        let (axes, shift) = (turn(&mut rng), -far);
        let moved = volume.moved(axes.to_cols_array_2d(), shift.into());
        for &point in &ours {
            assert!(volume.contains(point) && other.union(&volume).contains(point) && volume.sphere().contains(point));
            assert!(moved.contains((axes * DVec3::from(point) + shift).into()));
            assert!(V::fit(&ours, 0.1).contains((DVec3::from(point) + axes.x_axis * 0.1).into()));
            assert!(!theirs.contains(&point) || volume.overlaps(&other), "{volume:?} and {other:?}");
        }
        assert!(!volume.overlaps(&volume.moved(DMat3::IDENTITY.to_cols_array_2d(), [20.0, 0.0, 0.0])));
    }
}

#[test]
fn fitted_joined_and_moved_volumes_hold_their_points() {
    volumes_hold_their_points::<Sphere>();
    volumes_hold_their_points::<Aabb>();
    volumes_hold_their_points::<Obb>();
}

#[test]
fn oriented_boxes_fit_a_turned_box_and_overlap_when_no_axis_parts_their_corners() {
    let (mut rng, mut overlapping) = (Rng::with_seed(2), 0);
    for _ in 0..3000 {
        let [(our_axes, ours), (their_axes, theirs)] = [(); 2].map(|()| {
            let (axes, shift) = (turn(&mut rng), in_cube(&mut rng));
            let sides = |n: i32| DVec3::from([n % 2, n / 2 % 2, n / 4].map(f64::from)) - 0.5;
            let corners = (0..8).map(|n| (axes * (sides(n) * DVec3::new(0.2, 0.8, 3.0)) + shift).into());
            ([axes.x_axis, axes.y_axis, axes.z_axis], corners.collect::<Vec<[f64; 3]>>())
        });
        let heights =
            |corners: &[[f64; 3]], axis: DVec3| corners.iter().map(|&c| axis.dot(c.into())).collect::<Vec<_>>();
        let parts = |axis| heights(&ours, axis).iter().all(|a| heights(&theirs, axis).iter().all(|b| a < b));
        let crossed = our_axes.iter().flat_map(|a| their_axes.map(|b| a.cross(b)));
        let is_apart = crossed.chain(our_axes).chain(their_axes).any(|axis| parts(axis) || parts(-axis));
        let fitted = Obb::fit(&ours, 0.0);
        assert!((DVec3::from(fitted.half_size()).element_product() / 0.06 - 1.0).abs() < 1e-2);
        assert_eq!(fitted.overlaps(&Obb::fit(&theirs, 0.0)), !is_apart);
        overlapping += usize::from(!is_apart);
    }
    assert!((500..2500).contains(&overlapping));
}

#[test]
fn slices_part_what_crosses_one_place_at_different_times() {
    let (early, late) = ([[[-1.0, 0.0, 0.0], [9.0, 0.0, 0.0]]], [[[0.0, -9.0, 0.0], [0.0, 1.0, 0.0]]]);
    assert!(Sliced::<Aabb, 1>::of_motion(early, 0.1).overlaps(&Sliced::of_motion(late, 0.1)));
    assert!(!Sliced::<Aabb, 4>::of_motion(early, 0.1).overlaps(&Sliced::of_motion(late, 0.1)));
    assert!(!Sliced::<Sphere, 4>::of_motion(early, 0.1).overlaps(&Sliced::of_motion(late, 0.1)));
}

/// The items are clusters of lattice points, and two of them touch if they share one.
fn trees_agree_with_brute_force<V: Fit>(is_exact: bool) {
    let mut rng = Rng::with_seed(3);
    for count in [0, 1, 2, 3, 37, 150] {
        let mut cluster = || {
            let middle = lattice_point(&mut rng, 3);
            [(); 3].map(|()| (middle + lattice_point(&mut rng, 1)).to_array())
        };
        let [before, ours, theirs] = [(); 3].map(|()| (0..count).map(|_| cluster()).collect::<Vec<_>>());
        let fit = |items: &[[[f64; 3]; 3]]| items.iter().map(|item| V::fit(item, 0.0)).collect::<Vec<_>>();
        let (mut tree, other) =
            (Tree::new(&fit(&before)).with_sphere_at_root(), Tree::new(&fit(&theirs)).with_sphere_at_root());
        tree.refit(&fit(&ours));

        for is_within in [true, false] {
            let partners = if is_within { &ours } else { &theirs };
            let all = || (0..count).flat_map(|a| (0..count).map(move |b| [a, b])).filter(|[a, b]| !is_within || a < b);
            let (volumes, partner_volumes) = (fit(&ours), fit(partners));
            let overlapping: BTreeSet<_> = all().filter(|&[a, b]| volumes[a].overlaps(&partner_volumes[b])).collect();
            let touching: BTreeSet<_> =
                all().filter(|&[a, b]| ours[a].iter().any(|p| partners[b].contains(p))).collect();
            let search = |budget| if is_within { tree.search_within(budget) } else { tree.search_with(&other, budget) };

            let mut visited = BTreeSet::new();
            if is_within {
                tree.pairs_within(|a, b| assert!(visited.insert([a.min(b), a.max(b)])));
            } else {
                tree.pairs_with(&other, |a, b| assert!(visited.insert([a, b])));
                let mut singly = BTreeSet::new();
                (0..count).for_each(|b| tree.overlapping(&partner_volumes[b], |a| assert!(singly.insert([a, b]))));
                assert!(singly.is_superset(&touching) && singly.is_subset(&overlapping));
            }
            assert!(visited.is_superset(&touching) && visited.is_subset(&overlapping));
            assert!(!is_exact || visited == overlapping);

            let mut coarser: BTreeSet<_> = all().collect();
            for tests in [0, 1, 5, 50, 500, 5000, u64::MAX] {
                let answer = search(Budget::tests(tests));
                let pairs: BTreeSet<_> = answer.pairs().collect();
                assert!(answer.tests() <= tests && pairs.len() == answer.pairs().count());
                assert!(pairs.is_superset(&visited) && pairs.is_subset(&coarser));
                assert!(!answer.is_complete() || pairs == visited);
                coarser = pairs;
            }
            assert_eq!(coarser, visited);
            assert_eq!(search(Budget::time(Duration::ZERO)).tests(), 0);
            assert!(search(Budget::time(Duration::MAX)).is_complete());
        }
    }
}

#[test]
fn tree_searches_agree_with_brute_force_and_lose_nothing_when_cut_short() {
    trees_agree_with_brute_force::<Sphere>(true);
    trees_agree_with_brute_force::<Aabb>(true);
    // A branch's oriented box holds its leaves, but the test is not exact for boxes without thickness.
    trees_agree_with_brute_force::<Obb>(false);
}

#[test]
fn a_sphere_at_the_root_parts_distant_trees_without_a_test_of_theirs() {
    let tree = |x: f64| Tree::new(&[x, x + 1.0].map(|x| Obb::fit(&[[x, 0.0, 0.0]], 0.5)));
    let (near, far) = (tree(0.0), tree(9.0));
    assert_eq!(near.search_with(&far, Budget::UNLIMITED).tests(), 1);
    assert_eq!(near.with_sphere_at_root().search_with(&far.with_sphere_at_root(), Budget::UNLIMITED).tests(), 0);
}

#[test]
fn candidates_of_every_kind_hold_each_passage_once() {
    let mut rng = Rng::with_seed(4);
    for shake in [0.05, 0.3] {
        let ((start, mut faces), (end, _)) = (crumpled(&mut rng, 8, shake), crumpled(&mut rng, 8, shake));
        faces.extend([[3, 3, 40], [9, 9, 9]]);
        let hits = passages(&start, &end, &faces, start.len());
        assert!(!hits.is_empty());
        let [a, b, c] = faces[20];
        let doubled = [&faces[..], &[[a, b, c], [c, b, a], [40, 3, 40]]].concat();
        for kind in KINDS {
            let found = candidates(&start, &end, &doubled, 0.0, kind);
            assert_eq!(found, candidates(&start, &end, &faces, 0.0, kind));
            let distinct: BTreeSet<_> = found.iter().copied().collect();
            assert_eq!(distinct.len(), found.len());
            assert!(hits.iter().all(|hit| distinct.contains(&(hit.kind, hit.vertices))), "{kind:?}");
        }
    }
}

#[test]
fn box_candidates_are_the_pairs_whose_swept_boxes_come_within_the_gap() {
    let mut rng = Rng::with_seed(5);
    let ((start, faces), (end, _)) = (crumpled(&mut rng, 7, 0.05), crumpled(&mut rng, 7, 0.05));
    let swept = |vertices: &[u32]| {
        Aabb::fit(&vertices.iter().flat_map(|&v| [start[v as usize], end[v as usize]]).collect::<Vec<_>>(), 0.04)
    };
    let edges = edges(&faces);
    let vertex_faces = (0..49).flat_map(|v| faces.iter().map(move |&[a, b, c]| (PairKind::VertexFace, [v, a, b, c])));
    let edge_edges = edges.iter().flat_map(|&[a, b]| {
        edges.iter().filter(move |&&other| [a, b] < other).map(move |&[c, d]| (PairKind::EdgeEdge, [a, b, c, d]))
    });
    let is_candidate = |(kind, vertices): &(PairKind, [u32; 4])| {
        let (ours, theirs) = vertices.split_at(if *kind == PairKind::VertexFace { 1 } else { 2 });
        ours.iter().all(|vertex| !theirs.contains(vertex)) && swept(ours).overlaps(&swept(theirs))
    };
    let due: BTreeSet<_> = vertex_faces.chain(edge_edges).filter(is_candidate).collect();
    assert_eq!(BTreeSet::from_iter(candidates(&start, &end, &faces, 0.08, VolumeKind::Aabb)), due);
}
