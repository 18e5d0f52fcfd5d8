//! Readers given cut-off and altered files: each refuses the file by name or returns something sound.

use fastrand::Rng;
use organza_geometry::{Mesh, Queries};

use crate::support::{load, with_file};
use crate::{gltf, obj, ply_stl, queries};

fn damage(rng: &mut Rng, whole: &[u8]) -> Vec<u8> {
    const WORDS: [&str; 10] = ["-", "0", "9", "4294967295", "18446744073709551615", "e308", "nan", "\n", " ", "é"];
    let mut bytes = whole.to_vec();
    for _ in 0..rng.usize(1..4) {
        let at = rng.usize(..bytes.len());
        let digit = (at..bytes.len()).find(|&place| bytes[place].is_ascii_digit()).unwrap_or(at);
        match rng.u8(..8) {
            0 => bytes.truncate(at + 1),
            1 => bytes[at] = rng.u8(..),
            2 => drop(bytes.drain(at + 1..bytes.len().min(at + rng.usize(1..12)))),
            3 | 4 => drop(bytes.splice(digit + 1..digit + 1, WORDS[rng.usize(..WORDS.len())].bytes())),
            _ => bytes[digit] = rng.u8(b'0'..=b'9'),
        }
    }
    bytes
}

fn binary_samples() -> [(&'static str, Vec<u8>); 4] {
    [
        ("a.ply", ply_stl::binary_ply(false, "float")),
        ("a.ply", ply_stl::binary_ply(true, "double")),
        ("a.stl", ply_stl::binary_stl()),
        ("a.glb", gltf::glb(r#""skin": 0, "weights": [1],"#)),
    ]
}

#[test]
fn a_binary_file_cut_anywhere_is_refused() {
    for (name, whole) in binary_samples() {
        for length in 0..whole.len() {
            assert!(load(name, &whole[..length]).is_err(), "{name} cut to {length} bytes");
        }
    }
}

#[test]
fn an_altered_mesh_is_refused_or_sound() {
    let texts = [
        ("a.obj", format!("{}v 1 2 3\nvt 0 1\ng a b\nf 1/1 3/1 2/1 \\\n -1/1 4/1\nl 1 2\n", obj::SQUARE)),
        ("a.ply", ply_stl::TEXT_PLY.into()),
        ("a.stl", ply_stl::TEXT_STL.into()),
        ("a.gltf", gltf::embedded(r#""skin": 0, "weights": [1],"#)),
    ];
    let mut rng = Rng::with_seed(3);
    for (name, whole) in texts.map(|(name, text)| (name, text.into_bytes())).into_iter().chain(binary_samples()) {
        for _ in 0..1000 {
            match load(name, damage(&mut rng, &whole)) {
                Ok(mesh) => {
                    Mesh::new(mesh.points().to_vec(), mesh.triangles().to_vec()).unwrap();
                    assert!(mesh.uvs().is_none_or(|uvs| uvs.len() == mesh.triangles().len()));
                    assert_eq!(mesh.mend().vertex_map.len(), mesh.points().len());
                }
                Err(error) => assert!(error.to_string().contains(name), "{error}"),
            }
        }
    }
}

#[test]
fn altered_queries_are_refused_or_finite() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..1000 {
        match with_file("q.csv", damage(&mut rng, queries::sample().as_bytes()), Queries::load) {
            Ok(queries) => assert!(queries.points().as_flattened().as_flattened().iter().all(|x| x.is_finite())),
            Err(error) => assert!(error.to_string().contains("q.csv"), "{error}"),
        }
    }
}
