//! Building and mending meshes.

use std::f64::consts::TAU;

use organza_geometry::Mesh;

use crate::support::{areas, assert_refused, load};

#[test]
fn a_grid_is_centred_with_x_fastest_and_alternating_diagonals() {
    let grid = Mesh::grid([4.0, 1.0], [3, 2]).unwrap();
    assert_eq!(grid.points()[..4], [[-2.0, 0.0, -0.5], [0.0, 0.0, -0.5], [2.0, 0.0, -0.5], [-2.0, 0.0, 0.5]]);
    assert_eq!(grid.triangles(), [[0, 1, 4], [0, 4, 3], [1, 2, 4], [2, 5, 4]]);
    assert_eq!(grid.uvs().unwrap()[0], [[0.0, 0.0], [0.5, 0.0], [0.5, 1.0]]);
    assert_eq!(grid.mend().repairs.to_string(), "nothing to mend; 1 piece");
}

#[test]
fn wrong_arguments_are_refused_by_name() {
    let points = || vec![[0.0; 3]; 3];
    assert_refused(Mesh::grid([1.0, 1.0], [200_000, 200_000]), &["vertices", "200000"]);
    assert_refused(Mesh::grid([1.0, 1.0], [1, 5]), &["vertices"]);
    assert_refused(Mesh::grid([1.0, f64::NAN], [2, 2]), &["size"]);
    assert_refused(Mesh::new(points(), vec![]), &["no faces"]);
    assert_refused(Mesh::new(points(), vec![[0, 1, 3]]), &["triangle 0", "vertex 3"]);
    assert_refused(Mesh::new(vec![[f64::INFINITY; 3]], vec![[0; 3]]), &["vertex 0", "finite"]);
    assert_refused(Mesh::new(points(), vec![[0, 1, 2]]).unwrap().with_uvs(vec![]), &["UVs"]);
    assert_refused(Mesh::load("gone.obj"), &["gone.obj"]);
    assert_refused(load("shirt.fbx", "x"), &["shirt.fbx", ".obj"]);
}

#[test]
fn mending_counts_each_repair_and_maps_the_vertices() {
    let vertices = "v 9 9 9\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv -0 0 0\nv 0 1 0\nv 2 0 0\nv 2 1 0\nvt 0 0\nvt 1 1\nvt 0 1\n";
    let faces = "g flipped\nf 5/1 6/3 4/2\ng rest\nf 2 3 4\nf 4 3 5\nf 2 3 7\nf 2 5 3\nf 3 8 4\n";
    let mended = load("flawed.obj", [vertices, faces].concat()).unwrap().mend();
    assert_eq!(mended.vertex_map, [None, Some(0), Some(1), Some(2), Some(0), Some(3), None, Some(4)]);
    assert_eq!(mended.mesh.triangles(), [[0, 2, 3], [0, 1, 2], [1, 4, 2]]);
    assert_eq!(mended.mesh.uvs().unwrap()[0], [[0.0, 0.0], [1.0, 1.0], [0.0, 1.0]]);
    assert_eq!(mended.mesh.group_vertices("flipped").unwrap(), [0, 2, 3]);
    assert_eq!(
        mended.repairs.to_string(),
        "welded 1 doubled vertex, left out 2 unused vertices, dropped 2 zero-area faces, dropped 1 doubled face, \
         turned over 1 flipped face; 1 piece"
    );
    assert!(mended.mesh.mend().repairs.is_clean());
}

#[test]
fn a_seam_that_differs_by_rounding_is_welded_at_any_scale() {
    for radius in [1e-4, 1.0, 1e5] {
        let roll = |[x, _, z]: [f64; 3]| [(TAU * x).cos(), (TAU * x).sin(), z].map(|x| radius * x);
        let repairs = Mesh::grid([1.0, 1.0], [17, 5]).unwrap().map_points(roll).mend().repairs;
        assert_eq!((repairs.welded, repairs.zero_area), (5, 0));
    }
}

#[test]
fn close_layers_and_fins_stay_as_they_are() {
    let layers = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1e-5\nv 1 0 1e-5\nv 0 1 1e-5\nf 1 2 3\nf 4 5 6\n";
    let repairs = load("layers.obj", layers).unwrap().mend().repairs;
    assert_eq!((repairs.welded, repairs.pieces), (0, 2));
    let fin = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 -1 0\nv 0 0 1\nf 1 2 3\nf 2 1 4\nf 1 2 5\n";
    let repairs = load("fin.obj", fin).unwrap().mend().repairs;
    assert_eq!((repairs.non_manifold_edges, repairs.flipped, repairs.pieces), (1, 0, 1));
}

#[test]
fn randomly_flipped_faces_follow_the_majority() {
    let (grid, mut rng) = (Mesh::grid([1.0, 1.0], [20, 20]).unwrap(), fastrand::Rng::with_seed(1));
    let flawed = grid.triangles().iter().map(|&[a, b, c]| if rng.f64() < 0.3 { [a, c, b] } else { [a, b, c] });
    let mended = Mesh::new(grid.points().to_vec(), flawed.collect()).unwrap().mend();
    assert_eq!(areas(&mended.mesh), areas(&grid));
}

#[test]
fn a_moebius_strip_is_left_alone() {
    let twist = |[x, _, z]: [f64; 3]| {
        let (angle, radius) = (TAU * x, 2.0 + z * (TAU * x / 2.0).cos());
        [radius * angle.cos(), radius * angle.sin(), z * (angle / 2.0).sin()]
    };
    let repairs = Mesh::grid([1.0, 1.0], [21, 2]).unwrap().map_points(twist).mend().repairs;
    assert_eq!((repairs.welded, repairs.flipped), (2, 0));
}

#[test]
fn a_mesh_without_area_mends_to_nothing() {
    for points in [vec![[1.0; 3]; 3], vec![[0.0; 3], [1.0; 3], [2.0; 3]]] {
        let mended = Mesh::new(points, vec![[0, 1, 2]]).unwrap().mend();
        assert!(mended.is_empty() && mended.mesh.mend().is_empty());
        assert_eq!(mended.vertex_map, [None; 3]);
    }
}
