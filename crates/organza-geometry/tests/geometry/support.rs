//! Files, measures and random geometry for the other modules.

use std::path::{Path, PathBuf};

use fastrand::Rng;
use glam::DVec3;
use organza_geometry::{Mesh, MeshError};

/// Calls `read` on a file of that name and content.
pub fn with_file<T>(name: &str, content: impl AsRef<[u8]>, read: impl FnOnce(PathBuf) -> T) -> T {
    let owner = format!("geometry-{}-{:?}", std::process::id(), std::thread::current().id());
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(owner);
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join(name), content).unwrap();
    let outcome = read(folder.join(name));
    std::fs::remove_dir_all(folder).unwrap();
    outcome
}

pub fn load(name: &str, content: impl AsRef<[u8]>) -> Result<Mesh, MeshError> {
    with_file(name, content, Mesh::load)
}

#[track_caller]
pub fn assert_refused<T: std::fmt::Debug>(outcome: Result<T, MeshError>, words: &[&str]) {
    let message = outcome.unwrap_err().to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} lacks some of {words:?}");
}

/// The same text as editors on different systems save it.
pub fn savings(text: &str) -> Vec<Vec<u8>> {
    let utf16 = |unit: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect();
    let texts = [
        text.to_owned(),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace('\n', " \n\n"),
        text.replace(' ', "\t ").trim().to_owned(),
        format!("\u{feff}{text}"),
    ];
    texts.into_iter().map(String::into_bytes).chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]).collect()
}

/// Each triangle's normal, as long as its area.
pub fn areas(mesh: &Mesh) -> Vec<DVec3> {
    let corners = mesh.triangles().iter().map(|corners| corners.map(|v| DVec3::from(mesh.points()[v as usize])));
    corners.map(|[a, b, c]| (b - a).cross(c - a) / 2.0).collect()
}

/// A point with whole coordinates from `-reach` to `reach`. Small reaches give every kind of degeneracy.
pub fn lattice_point(rng: &mut Rng, reach: i32) -> DVec3 {
    DVec3::from_array([(); 3].map(|()| rng.i32(-reach..=reach).into()))
}

/// A sheet whose vertices are each shifted at random by up to `shake`.
pub fn crumpled(rng: &mut Rng, side: u32, shake: f64) -> (Vec<[f64; 3]>, Vec<[u32; 3]>) {
    let sheet = Mesh::grid([1.0, 1.0], [side, side]).unwrap();
    let points = sheet.points().iter().map(|point| point.map(|x| x + shake * (2.0 * rng.f64() - 1.0)));
    (points.collect(), sheet.triangles().to_vec())
}

pub fn edges(triangles: &[[u32; 3]]) -> Vec<[u32; 2]> {
    let sides = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    sides.map(|[a, b]| [a.min(b), a.max(b)]).collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}
