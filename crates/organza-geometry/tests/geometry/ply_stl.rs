//! The PLY and STL readers.

use crate::support::{assert_refused, load, savings};

const POINTS: [[f64; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 0.5, 0.0], [0.0, 0.5, -2.0]];

pub const TEXT_PLY: &str = "ply\nformat ascii 1.0\ncomment no end_header here\nelement vertex 4\nproperty float x\n\
    property float y\nproperty float z\nproperty float s\nproperty float t\nelement face 1\n\
    property list uchar int vertex_indices\nend_header\n0 0 0 0 0\n1 0 0 1 0\n1 0.5 0 1 1\n0 0.5 -2 0 1\n4 0 1 2 3\n";

pub const TEXT_STL: &str = "solid left sleeve\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\n\
    vertex 1 0.5 0\nendloop\nendfacet\nendsolid left sleeve\n";

/// A quad with its faces first, UVs on the face, and an element and a property that mean nothing.
pub fn binary_ply(big_endian: bool, scalar: &str) -> Vec<u8> {
    let order = if big_endian { "big" } else { "little" };
    let mut bytes = format!(
        "ply\nformat binary_{order}_endian 1.0\nelement face 1\nproperty list uchar uint vertex_index\n\
         property list uchar float texcoord\nelement note 1\nproperty short a\nelement vertex 4\n\
         property {scalar} x\nproperty {scalar} y\nproperty {scalar} z\nproperty uchar red\nend_header\n"
    )
    .into_bytes();
    let mut put = |little: &[u8]| if big_endian { bytes.extend(little.iter().rev()) } else { bytes.extend(little) };
    put(&[4]);
    (0..4u32).for_each(|corner| put(&corner.to_le_bytes()));
    put(&[8]);
    [0f32, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0, 1.0].iter().for_each(|x| put(&x.to_le_bytes()));
    put(&[1, 2]);
    for point in POINTS {
        for x in point {
            if scalar == "double" { put(&x.to_le_bytes()) } else { put(&(x as f32).to_le_bytes()) }
        }
        put(&[255]);
    }
    bytes
}

pub fn binary_stl() -> Vec<u8> {
    let numbers = [[0.0; 3]].iter().chain(&POINTS[..3]).flatten().flat_map(|&x| (x as f32).to_le_bytes());
    format!("{:80}\x01\0\0\0", "solid, yet binary").bytes().chain(numbers).chain([0, 0]).collect()
}

#[test]
fn every_form_of_ply_gives_the_same_quad() {
    let binaries = [false, true].into_iter().flat_map(|big| ["float", "double"].map(|scalar| binary_ply(big, scalar)));
    for content in savings(TEXT_PLY).into_iter().chain(binaries) {
        let mesh = load("a.PLY", content).unwrap();
        assert_eq!((mesh.points(), mesh.triangles()), (&POINTS[..], &[[0, 1, 2], [0, 2, 3]][..]));
        assert_eq!(mesh.uvs().unwrap()[1], [[0.0, 0.0], [1.0, 1.0], [0.0, 1.0]]);
        assert!(mesh.warnings().is_empty());
    }
}

#[test]
fn stray_header_lines_and_spare_bytes_give_warnings() {
    let stray = load("a.ply", TEXT_PLY.replace("comment", "Created by")).unwrap();
    assert!(stray.warnings()[0].contains("a.ply: line 3"), "{stray:?}");
    let spare = load("a.ply", [binary_ply(true, "float"), vec![7; 13]].concat()).unwrap();
    assert!(spare.warnings()[0].contains("13 bytes"), "{spare:?}");
}

#[test]
fn ply_mistakes_are_named() {
    for (right, wrong, words) in [
        ("vertex 4", "vertex 4000000000", ["4000000000", "cut off"]),
        ("vertex 4", "vertex 3", ["line 16", "more numbers"]),
        ("4 0 1 2 3", "4 0 1 2", ["line 17", "fewer numbers"]),
        ("4 0 1 2 3", "4 0 1 2 4", ["line 17", "no vertex 4"]),
        ("4 0 1 2 3", "4 0 1 2 -1", ["line 17", "no vertex -1"]),
        ("4 0 1 2 3", "3 0 1 2 3", ["line 17", "more numbers"]),
        ("4 0 1 2 3", "3 0 1 2\n3 0 2 3", ["line 18", "more lines"]),
        ("1 0.5", "1 0,5", ["line 15", "decimal comma"]),
        ("1 0.5", "1 nan", ["line 15", "not finite"]),
        ("float y", "real y", ["line 6", "real"]),
        ("float y", "float w", ["a.ply", "\"y\""]),
        ("element face", "element edge", ["a.ply", "\"face\""]),
    ] {
        assert_refused(load("a.ply", TEXT_PLY.replace(right, wrong)), &words);
    }
}

#[test]
fn every_form_of_stl_gives_the_same_triangle() {
    for content in savings(TEXT_STL).into_iter().chain([TEXT_STL.to_uppercase().into_bytes(), binary_stl()]) {
        let mesh = load("a.Stl", content).unwrap();
        assert_eq!((mesh.points(), mesh.triangles()), (&POINTS[..3], &[[0, 1, 2]][..]));
        assert!(mesh.warnings().is_empty());
    }
    assert_eq!(load("a.stl", TEXT_STL).unwrap().group_names(), ["left sleeve"]);
}

#[test]
fn stl_mistakes_are_named() {
    assert_refused(load("a.stl", &binary_stl()[..100]), &["a.stl", "cut off"]);
    assert_refused(load("a.stl", &TEXT_STL[..TEXT_STL.find("endloop").unwrap()]), &["cut off"]);
    assert_refused(load("a.stl", TEXT_STL.replace("0.5", "0,5")), &["line 6", "decimal comma"]);
    assert_refused(load("a.stl", TEXT_STL.replace("vertex 1 0 0\n", "")), &["line 6", "three vertices"]);
    let unended = load("a.stl", &TEXT_STL[..TEXT_STL.find("endsolid").unwrap()]).unwrap();
    assert!(unended.warnings()[0].contains("cut off"));
}
