//! Other people's files, from the folder that `ORGANZA_TEST_DATA` names.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use glam::DVec3;
use organza_geometry::PairKind::{EdgeEdge, VertexFace};
use organza_geometry::{Mesh, PairKind, Queries, crossings, first_contact, passages};

use crate::support::{areas, load, with_file};

pub fn data(path: &str) -> PathBuf {
    Path::new(&std::env::var_os("ORGANZA_TEST_DATA").expect("ORGANZA_TEST_DATA names the data's folder")).join(path)
}

pub fn mesh(name: &str) -> Mesh {
    Mesh::load(data("meshes").join(name)).unwrap()
}

fn unpack(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    lzma_rs::xz_decompress(&mut &std::fs::read(path).unwrap()[..], &mut bytes).unwrap();
    bytes
}

fn entries(folder: PathBuf) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

#[test]
#[ignore = "needs ORGANZA_TEST_DATA"]
fn real_files_have_their_known_vertices_triangles_and_pieces() {
    // Vertices, triangles, vertices after welding, and pieces.
    for (name, due) in [
        ("garments/unisex_shirt.obj", [6436, 12736, 6436, 1]),
        ("garments/tshirt_jeans.obj", [1696, 3240, 1696, 2]),
        ("garments/tshirt_jeans_blender.glb", [6480, 3240, 1696, 2]),
        ("garments/tshirt_jeans_blender.ply", [1852, 3240, 1696, 2]),
        ("pair_makehuman/body.obj", [13380, 26756, 13380, 1]),
        ("pair_cipc/dress_panels.obj", [15656, 29456, 15656, 14]),
        ("colliders/spot_control_mesh.obj", [188, 372, 188, 1]),
        ("gltf/Fox.glb", [1728, 576, 290, 1]),
        ("gltf/AnimatedMorphCube.gltf", [24, 12, 8, 1]),
        ("gltf/simple_skin.gltf", [10, 8, 10, 1]),
        ("formats/testmixed.obj", [8, 12, 8, 1]),
        ("formats/cube_with_vertexcolors.obj", [8, 12, 8, 1]),
        ("formats/box_without_lineending.obj", [8, 12, 8, 1]),
        ("formats/cube-vertex-w-component.obj", [8, 12, 8, 1]),
        ("formats/cube.ply", [8, 12, 8, 1]),
        ("formats/cube_binary.ply", [8, 12, 8, 1]),
        ("formats/sphereWithHole.stl", [855, 285, 146, 1]),
    ] {
        let (mesh, mended) = (mesh(name), mesh(name).mend());
        let counts = [mesh.points().len(), mesh.triangles().len(), mended.mesh.points().len(), mended.repairs.pieces];
        assert_eq!(counts, due, "{name}");
    }
    for (name, due) in [("formats/cornell_box.obj", 36), ("formats/3DSMaxExport.STL", 2000), ("gltf/Mage.glb", 5683)] {
        assert_eq!(mesh(name).triangles().len(), due, "{name}");
    }
}

#[test]
#[ignore = "needs ORGANZA_TEST_DATA"]
fn real_gltf_files_have_their_known_size() {
    for (name, due) in [
        ("gltf/Fox.glb", [25.2, 79.0, 155.0]),
        ("gltf/Mage.glb", [2.43, 2.72, 2.27]),
        ("gltf/AnimatedMorphCube.gltf", [2.0; 3]),
        ("garments/tshirt_jeans_blender.glb", [5.59, 14.5, 2.66]),
    ] {
        let points: Vec<_> = mesh(name).points().iter().copied().map(DVec3::from).collect();
        let extreme = |pick| points.iter().copied().reduce(pick).unwrap();
        let size = extreme(DVec3::max as fn(_, _) -> _) - extreme(DVec3::min);
        assert!((size / DVec3::from(due)).abs_diff_eq(DVec3::ONE, 0.005), "{name}: {size}");
    }
}

#[test]
#[ignore = "needs ORGANZA_TEST_DATA"]
fn a_real_concave_polygon_is_covered_once() {
    let areas = areas(&mesh("formats/concave_polygon.obj"));
    let covered: f64 = areas.iter().map(|area| area.length()).sum();
    assert!((covered / areas.iter().sum::<DVec3>().length() - 1.0).abs() < 1e-9);
}

#[test]
#[ignore = "needs ORGANZA_TEST_DATA"]
fn real_meshes_have_their_known_crossings() {
    // Rational arithmetic confirms all of the mannequin's. Eight are exact touches, and the IPC Toolkit counts 498.
    for (name, due) in
        [("garments/unisex_shirt.obj", 0), ("colliders/wingnut.obj", 2), ("pair_cipc/mannequin.obj", 499)]
    {
        let mesh = mesh(name);
        assert_eq!(crossings(mesh.points(), mesh.triangles(), usize::MAX).len(), due, "{name}");
    }
}

#[test]
#[ignore = "needs ORGANZA_TEST_DATA"]
fn no_benchmark_query_is_missed() {
    let (mut count, mut hits, mut false_hits) = (0, 0, 0);
    for scene in entries(data("ccd/sample-queries")) {
        for (kind, folder) in [(VertexFace, "vertex-face"), (EdgeEdge, "edge-edge")] {
            for path in entries(scene.join(folder)) {
                let queries = with_file("q.csv", unpack(&path), Queries::load).unwrap();
                for (&[a, b, c, d, e, f, g, h], &truth) in queries.points().iter().zip(queries.truth().unwrap()) {
                    let hit = first_contact(kind, [a, b, c, d], [e, f, g, h]).is_some();
                    assert!(hit || !truth, "a hit in {} is missed", path.display());
                    count += 1;
                    hits += usize::from(truth);
                    false_hits += usize::from(hit && !truth);
                }
            }
        }
    }
    assert_eq!((count, hits), (4299, 226));
    // In rational arithmetic, each of these comes within 1e-11 of its size.
    assert!(false_hits <= 100, "{false_hits}");
}

/// A pair's vertices in an order that does not depend on how its primitives are listed.
fn sorted(kind: PairKind, [a, b, c, d]: [u32; 4]) -> (PairKind, Vec<Vec<u32>>) {
    let mut parts = if kind == VertexFace { vec![vec![a], vec![b, c, d]] } else { vec![vec![a, b], vec![c, d]] };
    parts.iter_mut().for_each(|part| part.sort());
    parts.sort();
    (kind, parts)
}

#[test]
#[ignore = "needs ORGANZA_TEST_DATA"]
fn the_benchmark_scenes_have_their_published_passages() {
    for scene in ["cloth-funnel", "cloth-ball"] {
        let folder = data("ccd/meshes").join(scene);
        let frames: Vec<_> =
            entries(folder.join("frames")).iter().map(|path| load("a.ply", unpack(path)).unwrap()).collect();
        let mut due = BTreeSet::new();
        for (kind, name) in [(VertexFace, "pairs_vf.csv.xz"), (EdgeEdge, "pairs_ee.csv.xz")] {
            for line in String::from_utf8(unpack(&folder.join(name))).unwrap().lines() {
                let row: Vec<u32> = line.split(',').map(|cell| cell.parse().unwrap()).collect();
                due.extend((row[4] == 1).then(|| sorted(kind, row[..4].try_into().unwrap())));
            }
        }
        let found = passages(frames[0].points(), frames[1].points(), frames[0].triangles(), usize::MAX);
        let found: BTreeSet<_> = found.iter().map(|passage| sorted(passage.kind, passage.vertices)).collect();
        assert_eq!(due.difference(&found).count(), 0, "missed in {scene}");
        assert_eq!(found.difference(&due).count(), 0, "false hits in {scene}");
    }
}
