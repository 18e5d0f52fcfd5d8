//! Turns a scene into the arrays that the kernels read. The vertices of cloth and of balls come first, in aggregates,
//! then those of colliders, then the anchors of springs.

mod builder;
mod colliders;
mod drivers;
mod elements;
mod levels;
mod lists;
mod matrix;
mod order;
mod rest;
mod ties;

use glam::DVec3;

pub(crate) use drivers::Drive;
pub(crate) use levels::Levels;

use crate::collide::Faces;
use crate::gpu::layout::{self, Follower, Morph, Piece, Skinned, Tie, Vertex};

pub(crate) struct Model {
    pub vertices: Vec<Vertex>,
    pub motions: Vec<layout::Motion>,
    /// Those of balls included. A whole number of aggregates: each piece is filled up with inert vertices.
    pub cloth_vertices: usize,
    pub pieces: Vec<Piece>,
    pub elements: elements::Elements,
    pub matrix: matrix::Matrix,
    pub levels: Levels,
    pub faces: Faces,
    pub first_plane_vertex: u32,
    pub planes: u32,
    /// Whether some cloth is thick enough to reach its own neighbours.
    pub thick: bool,
    pub rigging: Rigging,
    pub outline: Outline,
}

/// What leads vertices or holds them together.
#[derive(Default)]
pub(crate) struct Rigging {
    pub skinned: Vec<Skinned>,
    pub morphs: Vec<Morph>,
    pub followers: Vec<Follower>,
    pub ties: Vec<Tie>,
}

/// What the host still needs to know of the scene once the arrays are on the GPU.
#[derive(Default)]
pub(crate) struct Outline {
    /// The kernels' coordinates begin here, so that cloth far from the world's origin loses no precision.
    pub origin: DVec3,
    /// Cloths, colliders, then balls.
    pub names: Vec<String>,
    /// For each cloth, where each vertex of its file is found.
    pub sources: Vec<Vec<Source>>,
    /// Of each cloth, kg.
    pub masses: Vec<f64>,
    pub first_ball: u32,
    /// The anchor that a pull moves.
    pub hand: u32,
    /// s.
    pub sewing_time: f64,
    pub drivers: drivers::Drivers,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy)]
pub(crate) enum Source {
    Vertex(u32),
    /// No face uses it, so it stays where it was placed.
    Unused([f32; 3]),
}

/// The low and high corners of the box round some points.
pub(crate) fn bounds(points: impl Iterator<Item = DVec3>) -> (DVec3, DVec3) {
    points.fold((DVec3::INFINITY, DVec3::NEG_INFINITY), |(low, high), point| (low.min(point), high.max(point)))
}
