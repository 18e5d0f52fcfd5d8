//! The crate as its users see it, in one program so that it links once.

mod contacts;
mod crossings;
mod damage;
mod gltf;
mod meshes;
mod obj;
mod ply_stl;
mod published;
mod queries;
mod support;
