//! Mesh files.

mod builder;
mod gltf;
mod obj;
mod ply;
pub(crate) mod polygon;
mod stl;
pub(crate) mod text;

use std::path::{Path, PathBuf};

use crate::error::Fault;
use crate::{Mesh, MeshError, Rig};

/// Reads the mesh at `path` in the format that its extension names.
pub fn mesh(path: &Path) -> Result<Mesh, MeshError> {
    let bytes = bytes(path)?;
    let parsed = match extension(path).as_str() {
        "obj" => obj::parse(&bytes),
        "ply" => ply::parse(&bytes),
        "stl" => stl::parse(&bytes),
        "gltf" | "glb" => gltf::parse(&bytes, path.parent().unwrap_or(path)),
        _ => Err(Fault::from("the name must end in .obj, .ply, .stl, .gltf or .glb; export the mesh as one of those")),
    };
    let mut mesh = parsed.and_then(builder::Builder::finish).map_err(|fault| fault.in_file(path))?;
    mesh.warnings.iter_mut().for_each(|warning| *warning = format!("{}: {warning}", path.display()));
    Ok(mesh)
}

/// Reads the glTF scene at `path` with one of its clips.
pub fn rig(path: &Path, clip: Option<&str>) -> Result<Rig, MeshError> {
    let parsed = match extension(path).as_str() {
        "gltf" | "glb" => gltf::parse_rig(&bytes(path)?, path.parent().unwrap_or(path), clip),
        _ => Err(Fault::from("only .gltf and .glb files hold clips; export the animation as one of those")),
    };
    parsed.map_err(|fault| fault.in_file(path))
}

/// The other files that the one at `path` may stand for: the buffers and textures of a glTF.
pub fn side_files(path: &Path) -> Vec<PathBuf> {
    match extension(path).as_str() {
        "gltf" | "glb" => gltf::side_files(&bytes(path).unwrap_or_default(), path.parent().unwrap_or(path)),
        _ => Vec::new(),
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// The content of a file that must not be empty.
pub fn bytes(path: &Path) -> Result<Vec<u8>, MeshError> {
    let bytes = std::fs::read(path).map_err(|cause| MeshError::Unreadable { path: path.to_owned(), cause })?;
    if bytes.is_empty() {
        return Err(Fault::from("the file is empty").in_file(path));
    }
    Ok(bytes)
}
