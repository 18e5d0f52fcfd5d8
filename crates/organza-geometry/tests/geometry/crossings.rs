//! Edges against triangles at one instant.

use fastrand::Rng;
use glam::DVec3;
use organza_geometry::{Mesh, PairKind, crossings, first_contact};

use crate::support::{crumpled, edges, lattice_point};

/// Whether the edge of the first two points meets the triangle of the others.
fn meets(points: [[f64; 3]; 5]) -> bool {
    crossings(&points, &[[0, 1, 1], [2, 3, 4]], 5).iter().any(|crossing| crossing.edge == [0, 1])
}

/// The same by another method: a point that runs along the edge touches the triangle.
fn runs_into([p, q, a, b, c]: [[f64; 3]; 5]) -> bool {
    first_contact(PairKind::VertexFace, [p, a, b, c], [q, a, b, c]).is_some()
}

#[test]
fn lattice_cases_of_every_degeneracy_agree_with_a_moving_point() {
    let (mut rng, mut hits) = (Rng::with_seed(5), 0);
    for case in 0..40_000 {
        // In space, in a tilted plane and on a line.
        let flatten = |p: DVec3| [[p.x, p.y, p.z], [p.x, p.y, p.x + p.y], [p.x, p.x, -p.x]][case % 3];
        let points = [(); 5].map(|()| flatten(lattice_point(&mut rng, 1 + case as i32 % 2)));
        assert_eq!(meets(points), runs_into(points), "{points:?}");
        hits += usize::from(meets(points));
    }
    assert!((10_000..30_000).contains(&hits), "{hits}");
}

#[test]
fn the_last_bit_decides() {
    let ending_at = |z: f64| [[0.25, 0.25, 2.0], [0.25, 0.25, z], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    assert!(meets(ending_at(0.5)) && meets(ending_at(0.5f64.next_down())));
    assert!(!meets(ending_at(0.5f64.next_up())));
}

#[test]
fn a_crossing_says_where_it_is() {
    let points = [[0.2, 0.3, -1.0], [0.2, 0.3, 3.0], [0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    let [crossing] = crossings(&points, &[[0, 1, 1], [2, 3, 4]], 5)[..] else { panic!("one crossing is due") };
    assert_eq!((crossing.edge, crossing.triangle), ([0, 1], 1));
    assert!(DVec3::from(crossing.point).abs_diff_eq(DVec3::new(0.2, 0.3, 0.0), 1e-15));
}

#[test]
fn a_flat_sheet_and_no_mesh_are_clean() {
    let sheet = Mesh::grid([1.0, 1.0], [30, 30]).unwrap();
    assert_eq!(crossings(sheet.points(), sheet.triangles(), usize::MAX), []);
    assert_eq!(crossings(&[], &[], 0), []);
}

#[test]
fn the_trees_find_what_all_pairs_do_and_skip_colliders() {
    let (points, triangles) = crumpled(&mut Rng::with_seed(6), 10, 0.2);
    for moving in [100, 45] {
        let mut due = Vec::new();
        for [p, q] in edges(&triangles) {
            for (triangle, &[a, b, c]) in (0..).zip(&triangles) {
                let five = [p, q, a, b, c];
                let counts = ![a, b, c].iter().any(|v| [p, q].contains(v)) && five.iter().any(|&v| v < moving);
                due.extend((counts && runs_into(five.map(|v| points[v as usize]))).then_some(([p, q], triangle)));
            }
        }
        let found = crossings(&points, &triangles, moving as usize);
        assert!(due.len() > 20);
        assert_eq!(found.iter().map(|crossing| (crossing.edge, crossing.triangle)).collect::<Vec<_>>(), due);
    }
}
