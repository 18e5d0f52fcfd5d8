//! The sparsity of Newton's matrix, and the part of it that never changes.

use organza_shaders::GROUP_SIZE;

use super::elements::{HalfEdge, HingeBound, Patch};
use crate::gpu::layout::{Edge, NEIGHBOR_FLIPPED, NEIGHBOR_OUTSIDE, NEIGHBOR_PINNED, Row, Side, Vertex};

pub(crate) struct Matrix {
    pub edges: Vec<Edge>,
    pub sides: Vec<Side>,
    pub rows: Vec<Row>,
    pub neighbors: Vec<[u32; 2]>,
}

/// The runs of a row, in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Run {
    Edges,
    Wings,
    Corners,
}

impl Matrix {
    /// `vertices` are the cloth's. Those that are not free get empty rows.
    pub(super) fn new(vertices: &[Vertex], patches: &[Patch], half_edges: &[HalfEdge], bounds: &[HingeBound]) -> Self {
        let (mut edges, sides, ends) = edges_of(patches, half_edges);
        let is_free = |vertex: u32| vertices[vertex as usize].mass > 0.0;
        let flags = |row: u32, other: u32| match (is_free(other), row / GROUP_SIZE == other / GROUP_SIZE) {
            (true, true) => 0,
            (true, false) => NEIGHBOR_OUTSIDE,
            (false, _) => NEIGHBOR_OUTSIDE | NEIGHBOR_PINNED,
        };
        let mut entries: Vec<(u32, Run, [u32; 2])> = Vec::with_capacity(4 * ends.len() + 3 * patches.len());
        for (&[a, b], edge) in ends.iter().zip(0u32..) {
            entries.push((a, Run::Edges, [b, edge | flags(a, b)]));
            entries.push((b, Run::Edges, [a, edge | flags(b, a) | NEIGHBOR_FLIPPED]));
        }
        let first_edges: Vec<usize> = (0..=vertices.len() as u32).map(|vertex| ends.partition_point(|ends| ends[0] < vertex)).collect();
        for bound in bounds {
            for (i, j) in [(0, 1), (0, 2), (1, 2), (0, 3), (1, 3), (2, 3)] {
                let (a, b) = (bound.corners[i].min(bound.corners[j]), bound.corners[i].max(bound.corners[j]));
                let coupling = (-bound.stiffness * bound.weights[i] * bound.weights[j]) as f32;
                let first = first_edges[a as usize];
                match ends[first..first_edges[a as usize + 1]].binary_search(&[a, b]) {
                    Ok(offset) => edges[first + offset].bending += coupling,
                    Err(_) => {
                        entries.push((a, Run::Wings, [b | flags(a, b), coupling.to_bits()]));
                        entries.push((b, Run::Wings, [a | flags(b, a), coupling.to_bits()]));
                    }
                }
            }
        }
        let mut dampings = vec![0.0; vertices.len()];
        for (patch, triangle) in patches.iter().zip(0u32..) {
            for (corner, number) in patch.corners.into_iter().zip(0..) {
                entries.push((corner, Run::Corners, [3 * triangle + number, 0]));
                dampings[corner as usize] = patch.fabric.damping as f32;
            }
        }
        entries.retain(|&(row, ..)| is_free(row));
        entries.sort_unstable();
        let rows = dampings.into_iter().zip(0u32..).map(|(damping, vertex)| {
            let start = |vertex, run| entries.partition_point(|entry| (entry.0, entry.1) < (vertex, run)) as u32;
            Row {
                first: start(vertex, Run::Edges),
                first_wing: start(vertex, Run::Wings),
                first_corner: start(vertex, Run::Corners),
                end: start(vertex + 1, Run::Edges),
                damping,
            }
        });
        Self { edges, sides, rows: rows.collect(), neighbors: entries.iter().map(|entry| entry.2).collect() }
    }
}

/// The edges, their triangles, and their ends in ascending order.
fn edges_of(patches: &[Patch], half_edges: &[HalfEdge]) -> (Vec<Edge>, Vec<Side>, Vec<[u32; 2]>) {
    let side = |half: &HalfEdge| {
        let patch = &patches[half.triangle as usize];
        let (from, to) = (half.edge as usize, (half.edge as usize + 1) % 3);
        let corners = if patch.corners[from] == half.ends[0] { [from, to] } else { [to, from] };
        let [first, second] = corners.map(|corner| patch.rest.gradients[corner].as_vec2().to_array());
        Side { first, second, triangle: half.triangle, padding: 0 }
    };
    let mut end_side = 0;
    let (edges, ends) = (half_edges.chunk_by(|a, b| a.ends == b.ends))
        .map(|halves| {
            let first_side = end_side;
            end_side += halves.len() as u32;
            let damping = patches[halves[0].triangle as usize].fabric.damping as f32;
            (Edge { first_side, end_side, bending: 0.0, damping }, halves[0].ends)
        })
        .unzip();
    (edges, half_edges.iter().map(side).collect(), ends)
}
