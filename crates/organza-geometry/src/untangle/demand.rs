//! Linear demands on one step of the vertices, and the step that meets them.

use glam::DVec3;

use super::state::{Cut, State};
use crate::nearest::{are_beyond, between_segments, on_triangle};

/// That a weighted sum of the steps of some vertices be at least `least` along `direction`.
pub struct Demand {
    terms: [(u32, f64); 5],
    direction: DVec3,
    least: f64,
}

impl Demand {
    /// That a cut's edge move along `direction`, seen from its triangle.
    pub fn at_cut(state: &State, cut: &Cut, direction: DVec3, least: f64) -> Self {
        let ([p, q], [a, b, c], weights) = (cut.edge, state.topology.corners(cut.triangle), -cut.weights);
        let terms = [(p, 1.0 - cut.along), (q, cut.along), (a, weights.x), (b, weights.y), (c, weights.z)];
        Self { terms, direction, least }
    }

    /// That a point of a triangle move along `direction`.
    pub fn at_point([a, b, c]: [u32; 3], weights: DVec3, direction: DVec3, least: f64) -> Self {
        Self { terms: [(a, weights.x), (b, weights.y), (c, weights.z), (a, 0.0), (a, 0.0)], direction, least }
    }

    pub fn vertices(&self) -> impl Iterator<Item = u32> {
        self.terms.iter().map(|term| term.0)
    }

    /// How far `steps` fall short. Negative if they have room to spare.
    pub fn lack(&self, steps: &[DVec3]) -> f64 {
        let sum: DVec3 = self.terms.iter().map(|&(vertex, weight)| weight * steps[vertex as usize]).sum();
        self.least - sum.dot(self.direction)
    }

    /// Changes `steps` by the least that meets the demand.
    pub fn meet(&self, steps: &mut [DVec3], movable: &[bool]) {
        let lack = self.lack(steps);
        if lack > 0.0 {
            let free = self.terms.iter().filter(|term| movable[term.0 as usize]);
            // A point next to a pin has little leverage, and must not fling the free corners away.
            let leverage = free.clone().map(|term| term.1 * term.1).sum::<f64>().max(0.1);
            for &(vertex, weight) in free {
                steps[vertex as usize] += weight * lack / leverage * self.direction;
            }
        }
    }
}

/// Demands that what is near the `active` vertices stay on its side and gain its clearance, in steps up to `stride`.
///
/// Places that are cut are left out: they have yet to change sides.
pub fn guards(state: &State, active: &[u32], stride: impl Fn(u32) -> f64) -> Vec<Demand> {
    let topology = state.topology;
    // Whether each vertex belongs to a cut with a collider, and to one within cloth.
    let mut is_cut = vec![[false; 2]; state.points.len()];
    for cut in &state.cuts {
        let within_cloth = topology.is_cloth(cut.triangle) && (cut.edge[0] as usize) < topology.cloth_vertices;
        for vertex in cut.edge.into_iter().chain(topology.corners(cut.triangle)) {
            is_cut[vertex as usize][usize::from(within_cloth)] = true;
        }
    }
    let triangles = topology.triangles_at(active);
    let margin = |triangle| state.clearance + topology.corners(triangle).map(&stride).into_iter().fold(0.0, f64::max);
    let mut guards = Vec::new();
    state.pairs_near(&triangles, margin, |[ours, theirs], margin| {
        let has_cut =
            |triangle, kind: usize| topology.corners(triangle).iter().any(|&vertex| is_cut[vertex as usize][kind]);
        let is_exempt = if topology.is_cloth(theirs) {
            has_cut(ours, 1) && has_cut(theirs, 1)
        } else {
            has_cut(ours, 0) && has_cut(theirs, 0)
        };
        if !is_exempt {
            guard_pair(state, [ours, theirs], margin, &mut guards);
        }
    });
    for solid in state.solids {
        for &triangle in &triangles {
            for near in
                solid.approaches(state.corners(triangle), margin(triangle)).filter(|near| near.gap >= state.touch)
            {
                guards.push(Demand::at_point(
                    topology.corners(triangle),
                    near.weights,
                    near.outward,
                    state.clearance - near.gap,
                ));
            }
        }
    }
    guards
}

fn guard_pair(state: &State, [ours, theirs]: [u32; 2], margin: f64, guards: &mut Vec<Demand>) {
    let topology = state.topology;
    let is_one_piece = topology.piece(ours) == topology.piece(theirs);
    let mut guard = |vertices: [u32; 4], weights: [f64; 4]| {
        let offset: DVec3 = state.at(vertices).into_iter().zip(weights).map(|(point, weight)| weight * point).sum();
        let gap = offset.length();
        if gap >= state.touch && gap < margin {
            // A fine mesh is nearer to itself than the clearance even where it lies flat.
            let room = vertices.iter().map(|&vertex| topology.heights[vertex as usize] / 2.0).fold(f64::MAX, f64::min);
            let wanted = if is_one_piece { state.clearance.min(room.max(4.0 * state.touch)) } else { state.clearance };
            let terms =
                std::array::from_fn(|term| if term < 4 { (vertices[term], weights[term]) } else { (vertices[0], 0.0) });
            guards.push(Demand { terms, direction: offset / gap, least: wanted - gap });
        }
    };
    for (owner, triangle) in [(ours, theirs), (theirs, ours)] {
        let face @ [a, b, c] = topology.corners(triangle);
        for vertex in topology.own_vertices(owner).filter(|vertex| !face.contains(vertex)) {
            let weights = -on_triangle(state.at(face), state.points[vertex as usize]);
            guard([vertex, a, b, c], [1.0, weights.x, weights.y, weights.z]);
        }
    }
    let corners @ [a, b, c] = state.corners(theirs);
    for [p, q] in topology.own_edges(ours) {
        if are_beyond(corners, (b - a).cross(c - a), &state.at([p, q]), margin) {
            continue;
        }
        for [r, s] in topology.own_edges(theirs).filter(|edge| !edge.contains(&p) && !edge.contains(&q)) {
            let [first, second] = between_segments(state.at([p, q]), state.at([r, s]));
            // The ends are guarded as vertices.
            if [first, second].iter().all(|along| *along > 0.0 && *along < 1.0) {
                guard([p, q, r, s], [1.0 - first, first, second - 1.0, -second]);
            }
        }
    }
}

/// The places that `steps` lead to, each step cut to the length `longest`.
pub fn places(state: &State, steps: &[DVec3], longest: impl Fn(u32) -> f64) -> Vec<(u32, DVec3)> {
    let felt = (0..).zip(steps).filter(|(_, step)| step.length() > state.touch / 4.0);
    felt.map(|(vertex, step)| (vertex, state.points[vertex as usize] + step.clamp_length_max(longest(vertex))))
        .collect()
}
