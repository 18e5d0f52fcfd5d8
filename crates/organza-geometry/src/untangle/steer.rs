//! Chooses the way in which each contour's two sheets are pushed apart.

use glam::DVec3;

use super::contour::{Contour, Knot, contours};
use super::demand::Demand;
use super::regions::Regions;
use super::sides::Sides;
use super::state::State;

/// Where nothing else decides, cloth goes up. The tilt settles upright sheets too.
const UP: DVec3 = DVec3::new(0.013, 1.0, 0.029);
/// The share that is kept of a push along the cloth, when it is lifted.
const SLIDING: f64 = 0.15;

/// A way to undo crossings. None undoes them all, so they take turns.
#[derive(Clone, Copy, PartialEq)]
pub enum Tactic {
    /// Moves each sheet along the normals, to the side of the other on which it seems to belong.
    LikeliestSides,
    /// The same, but across the cloth and with all that a contour encloses, which takes it over what stands deep in it.
    Lift,
    /// Moves each sheet along the normals, to the second likeliest sides.
    OtherSides,
    /// Shifts each contour's sheets as wholes, so that the contour gets shorter.
    ShiftContours,
    /// Shortens contours at each of their points.
    ShortenContours,
    /// Smooths the surface, which undoes wrinkles that pass through themselves.
    Iron,
}

/// Steers one attempt.
pub struct Steering {
    tactic: Tactic,
    /// How each vertex was last pushed. Keeping to that stops a contour from swinging to and fro.
    headings: Vec<DVec3>,
}

impl Steering {
    pub fn new(tactic: Tactic, vertices: usize) -> Self {
        Self { tactic, headings: vec![DVec3::ZERO; vertices] }
    }

    /// What the next step must do at the faults, which is to move by about `stride`.
    pub fn demands(&mut self, state: &State, sides: &mut Sides, stride: impl Fn(u32) -> f64) -> Vec<Demand> {
        let topology = state.topology;
        let least_stride = |vertices: &[u32]| {
            vertices
                .iter()
                .filter(|&&vertex| state.movable[vertex as usize])
                .map(|&vertex| stride(vertex))
                .reduce(f64::min)
                .unwrap_or(0.0)
        };
        let mut demands = Vec::new();
        if self.tactic != Tactic::Iron && !state.cuts.is_empty() {
            let regions = Regions::new(state);
            let mut headings = vec![DVec3::ZERO; self.headings.len()];
            for contour in contours(state) {
                for (knot, direction) in contour.iter().zip(self.directions(state, &contour, &regions, sides)) {
                    let (direction, [p, q], [a, b, c]) =
                        (knot.role * direction, knot.cut.edge, topology.corners(knot.cut.triangle));
                    demands.push(Demand::at_cut(state, &knot.cut, direction, least_stride(&[p, q, a, b, c])));
                    for (vertex, sign) in [(p, 1.0), (q, 1.0), (a, -1.0), (b, -1.0), (c, -1.0)] {
                        headings[vertex as usize] += sign * direction;
                    }
                }
            }
            for (heading, new) in self.headings.iter_mut().zip(headings) {
                *heading = new.try_normalize().unwrap_or(*heading);
            }
        }
        for &(triangle, solid) in &state.intrusions {
            let (solid, corners, normal) = (state.solids[solid], topology.corners(triangle), state.normal(triangle));
            for near in solid.approaches(state.at(corners), state.touch) {
                // Cloth through the middle of a ball would only be stretched by pushing outwards.
                let sideways =
                    if solid.is_round() { normal * normal.dot(near.outward + 1e-3 * UP).signum() } else { DVec3::ZERO };
                let least = least_stride(&corners).min(state.clearance - near.gap);
                demands.push(Demand::at_point(
                    corners,
                    near.weights,
                    (near.outward + sideways).normalize_or_zero(),
                    least,
                ));
            }
        }
        demands
    }

    /// At each knot, the direction in which the first sheet is to move, seen from the second.
    fn directions(&self, state: &State, contour: &Contour, regions: &Regions, sides: &mut Sides) -> Vec<DVec3> {
        let mean = |value: &dyn Fn(&Knot) -> f64| contour.iter().map(value).sum::<f64>() / contour.len() as f64;
        let heading = |knot: &Knot| {
            let of = |vertices: &[u32]| vertices.iter().map(|&vertex| self.headings[vertex as usize]).sum::<DVec3>();
            knot.role * (of(&knot.cut.edge) - of(&state.topology.corners(knot.cut.triangle))) / 5.0
        };
        match self.tactic {
            Tactic::ShiftContours => {
                let total =
                    |value: &dyn Fn(&Knot) -> DVec3| contour.iter().map(value).sum::<DVec3>().normalize_or_zero();
                let shift = total(&|knot| knot.shortening) + 1.5 * total(&heading);
                return vec![shift.normalize_or_zero(); contour.len()];
            }
            Tactic::ShortenContours => {
                let direction = |knot: &Knot| (knot.shortening.normalize_or_zero() + heading(knot)).normalize_or_zero();
                return contour.iter().map(direction).collect();
            }
            _ => {}
        }
        // For each sheet, the evidence that it belongs in front of the other.
        let [first, second] = contour[0].faces;
        let mut votes = [sides.vote(state, [first, second]), 0.0];
        for (vote, role) in votes.iter_mut().zip([1.0, -1.0]) {
            let edges = contour.iter().filter(|knot| knot.role == role);
            *vote +=
                edges.clone().map(|knot| regions.vote(state, &knot.cut)).sum::<f64>() / edges.count().max(1) as f64;
        }
        let alignment = mean(&|knot| knot.normals[0].dot(knot.normals[1]));
        let steepness = mean(&|knot| knot.shortening.length()).max(f64::MIN_POSITIVE);
        let push = |knot: &Knot, [ours, theirs]: [f64; 2]| ours * knot.normals[1] - theirs * knot.normals[0];
        let mut choices = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].map(|signs @ [ours, theirs]| {
            let lean = |knot: &Knot| 0.5 * knot.shortening / steepness + heading(knot) + 1e-3 * UP;
            // Sheets that face the same way cannot each be in front of the other.
            let evidence = ours * votes[0] + theirs * votes[1] - 2.0 * ours * theirs * alignment;
            (evidence + mean(&|knot| push(knot, signs).dot(lean(knot))), signs)
        });
        choices.sort_by(|a, b| b.0.total_cmp(&a.0));
        let is_new = contour.iter().all(|knot| heading(knot) == DVec3::ZERO);
        let signs = if self.tactic != Tactic::OtherSides {
            choices[0].1
        } else if is_new {
            choices[1].1
        } else {
            let keeps_on = |signs| mean(&|knot| push(knot, signs).dot(heading(knot)));
            let allowed = choices.iter().filter(|choice| choice.0 > choices[0].0 - 50.0).map(|choice| choice.1);
            allowed.max_by(|a, b| keeps_on(*a).total_cmp(&keeps_on(*b))).unwrap_or(choices[0].1)
        };
        // A push within the cloth's own plane would stretch it rather than lift it.
        let sliding = if self.tactic == Tactic::Lift { SLIDING } else { 1.0 };
        let lifting = |knot: &Knot| {
            let across = knot.normals[0].dot(push(knot, signs)) * knot.normals[0];
            across.lerp(push(knot, signs), sliding).normalize_or_zero()
        };
        contour.iter().map(lifting).collect()
    }
}
