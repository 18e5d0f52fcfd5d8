//! Meshes, mesh files and exact geometric tests. Nothing here needs a GPU.

mod error;
mod mend;
mod mesh;
mod read;

pub use error::MeshError;
pub use mend::{Mended, Repairs};
pub use mesh::Mesh;
