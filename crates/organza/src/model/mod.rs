//! Turns a scene into the arrays that the kernels read. Cloth vertices come first, in aggregates, then colliders'.

mod builder;
mod elements;
mod matrix;
mod order;
mod rest;

use glam::{DAffine3, DVec3, Mat4};

use crate::collide::Faces;
use crate::gpu::layout::{self, Piece, Vertex};
use crate::scene::Motion;

pub(crate) struct Model {
    pub vertices: Vec<Vertex>,
    pub motions: Vec<layout::Motion>,
    /// A whole number of aggregates: each piece is filled up with inert vertices.
    pub cloth_vertices: usize,
    pub pieces: Vec<Piece>,
    pub elements: elements::Elements,
    pub matrix: matrix::Matrix,
    pub faces: Faces,
    pub first_plane_vertex: u32,
    pub planes: u32,
    /// Whether some cloth is thick enough to reach its own neighbours.
    pub thick: bool,
    pub outline: Outline,
}

/// What the host still needs to know of the scene once the arrays are on the GPU.
#[derive(Default)]
pub(crate) struct Outline {
    /// The kernels' coordinates begin here, so that cloth far from the world's origin loses no precision.
    pub origin: DVec3,
    /// Cloths, then colliders.
    pub names: Vec<String>,
    /// For each cloth, where each vertex of its file is found.
    pub sources: Vec<Vec<Source>>,
    pub drivers: Vec<Motion>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy)]
pub(crate) enum Source {
    Vertex(u32),
    /// No face uses it, so it stays where it was placed.
    Unused([f32; 3]),
}

impl Outline {
    /// Each driver's transform at a time, in the kernels' coordinates.
    pub fn drivers_at(&self, time: f64) -> Vec<Mat4> {
        let to_world = DAffine3::from_translation(self.origin);
        let local = |motion: &Motion| (to_world.inverse() * motion.at(time) * to_world).as_affine3a().into();
        self.drivers.iter().map(local).collect()
    }
}

/// The low and high corners of the box round some points.
pub(crate) fn bounds(points: impl Iterator<Item = DVec3>) -> (DVec3, DVec3) {
    points.fold((DVec3::INFINITY, DVec3::NEG_INFINITY), |(low, high), point| (low.min(point), high.max(point)))
}
