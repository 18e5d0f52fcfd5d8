//! Stitches, runs along borders, and subdivision.

use glam::DVec3;
use organza_geometry::{Mesh, Stitch};

use crate::published;
use crate::support::{areas, assert_refused, load};

/// A square of two triangles that share no vertex.
const HALVES: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n\
    g low\nf 1/1 2/2 3/3\ng high\nf 4/1 5/3 6/4\ng hem\nl 1 2\n";

fn target(mesh: &Mesh, stitch: Stitch) -> DVec3 {
    let [from, to] = stitch.edge.map(|end| DVec3::from(mesh.points()[end as usize]));
    from.lerp(to, stitch.along)
}

#[test]
fn stitches_are_read_and_keep_their_places() {
    let mesh = load("a.obj", format!("seam 1 2\nstitch 1 4 5 0.75\n{HALVES}")).unwrap();
    assert!(matches!(mesh.stitches(), [Stitch { vertex: 1, edge: [4, 5], along: 0.75, .. }]));
    assert!(mesh.warnings().is_empty());
    for changed in [mesh.mend().mesh, mesh.subdivide(3).unwrap()] {
        assert_eq!(target(&changed, changed.stitches()[0]), DVec3::new(0.25, 1.0, 0.0));
    }
    for (line, word) in [("1 4 6 0.5", "from 0"), ("1 4 5 2", "0 to 1"), ("1 4", "needs"), ("1 4 5 0,5", "comma")] {
        assert_refused(load("a.obj", format!("stitch {line}\n{HALVES}")), &["line 1", word]);
    }
}

#[test]
fn subdividing_keeps_numbers_shape_uvs_groups_and_seams() {
    let coarse = load("a.obj", HALVES).unwrap();
    let fine = coarse.subdivide(2).unwrap();
    assert_eq!(&fine.points()[..6], coarse.points());
    assert_eq!(areas(&fine), [DVec3::Z / 32.0; 32]);
    for (&vertex, uv) in fine.triangles().as_flattened().iter().zip(fine.uvs().unwrap().as_flattened()) {
        assert_eq!(uv.map(f64::from), fine.points()[vertex as usize][..2]);
    }
    assert_eq!(["low", "high", "hem"].map(|name| fine.group_vertices(name).unwrap().len()), [15, 15, 5]);
    assert_eq!((fine.mend().mesh.points().len(), fine.mend().repairs.pieces), (25, 1));
    assert_refused(coarse.subdivide(u32::MAX), &["fewer levels"]);
}

#[test]
fn a_run_takes_the_shorter_way_along_the_border() {
    let grid = Mesh::grid([1.0, 1.0], [4, 4]).unwrap();
    assert_eq!(grid.boundary_run(1, 7).unwrap(), [1, 2, 3, 7]);
    assert_eq!(grid.boundary_run(8, 1).unwrap(), [8, 4, 0, 1]);
    assert_eq!(grid.boundary_run(2, 2).unwrap(), [2]);
    assert_refused(grid.boundary_run(0, 5), &["vertex 5", "border"]);
    assert_refused(grid.boundary_run(16, 0), &["no vertex 16"]);
    assert_eq!(load("a.obj", HALVES).unwrap().boundary_run(1, 4).unwrap(), [1, 4]);
    let apart = load("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 0 1 1\nf 1 2 3\nf 4 5 6\n").unwrap();
    assert_refused(apart.boundary_run(0, 3), &["different borders"]);
}

#[test]
#[ignore = "needs ORGANZA_TEST_DATA"]
fn a_real_pattern_has_its_stitches() {
    let dress = published::mesh("pair_cipc/dress_panels.obj");
    let gap = |stitch: &Stitch| target(&dress, *stitch).distance(dress.points()[stitch.vertex as usize].into());
    let mut gaps: Vec<_> = dress.stitches().iter().map(gap).collect();
    gaps.sort_by(f64::total_cmp);
    assert_eq!((gaps.len(), (gaps[425] * 1000.0).round(), dress.warnings()), (851, 57.0, &[][..]));
}
