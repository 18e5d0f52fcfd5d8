//! Frees cloth that starts crossed, or that a pinch has forced through something. This moves vertices between steps,
//! on the CPU, and gives them no velocity.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use organza_geometry::{Solid, Untangled, Untangler};

use super::{Cause, Simulation, StepReport};
use crate::Result;
use crate::gpu::layout::{BALL_SURFACE, Vertex};
use crate::model::Model;

/// Rounds of pushing at the start, and at each later try.
const FIRST_ROUNDS: usize = 400;
const LATER_ROUNDS: usize = 40;
/// The furthest that a later try may move a vertex, in margins: about half an edge.
const LATER_REACH: f32 = 2.0;
/// The most steps between tries at what has not come free.
const LONGEST_WAIT: u32 = 64;

/// When to try next, in steps.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(super) struct Schedule {
    /// 0 while nothing is known to cross.
    interval: u32,
    waited: u32,
}

/// The scene's surfaces, by the model's vertex numbers.
pub(super) struct Surfaces {
    triangles: Vec<[u32; 3]>,
    segments: Vec<[u32; 2]>,
    first_plane_vertex: usize,
    planes: usize,
}

impl Surfaces {
    pub fn of(model: &Model) -> Self {
        let (triangles, segments) = model.faces.triangles_and_segments();
        Self { triangles, segments, first_plane_vertex: model.cloth_vertices, planes: model.planes as usize }
    }

    /// Moves the vertices' starts.
    pub fn untangle(&self, vertices: &mut [Vertex], rounds: usize) -> Untangled {
        let point = |vertex: usize| vertices[vertex].start.as_dvec3();
        let planes = (0..self.planes).map(|plane| {
            let [a, b, c] = [0, 1, 2].map(|corner| point(self.first_plane_vertex + 3 * plane + corner));
            Solid::plane(a.into(), (b - a).cross(c - a).into())
        });
        let capsules = (self.segments.iter()).map(|ends| {
            let Vertex { core, skin, .. } = vertices[ends[0] as usize];
            Solid::capsule(ends.map(|end| point(end as usize).into()), (core + BALL_SURFACE * skin).into())
        });
        let solids: Vec<Solid> = planes.chain(capsules).collect();
        let points: Vec<[f64; 3]> = (0..vertices.len()).map(|vertex| point(vertex).into()).collect();
        let movable: Vec<bool> = vertices.iter().map(|vertex| vertex.mass > 0.0).collect();
        let skins = vertices
            .iter()
            .filter(|vertex| vertex.skin > 0.0 && vertex.core == 0.0)
            .map(|vertex| vertex.skin.min(vertex.margin));
        let clearance = f64::from(skins.fold(f32::MAX, f32::min)).max(1e-7);
        let untangler =
            Untangler::new(&points, &self.triangles, self.first_plane_vertex).clearance(clearance).rounds(rounds);
        let untangled = untangler.untangle(&points, &movable, &solids);
        for (vertex, &point) in vertices.iter_mut().zip(&untangled.points) {
            vertex.start = glam::DVec3::from(point).as_vec3();
            vertex.end = vertex.start;
        }
        untangled
    }

    /// Frees a model's start, and adds what it did to the model's warnings.
    pub fn free_start(&self, model: &mut Model) -> Schedule {
        let Untangled { found, moved, farthest, crossings, .. } = self.untangle(&mut model.vertices, FIRST_ROUNDS);
        if moved > 0 {
            let crossed =
                if found > 0 { format!("with {found} crossings") } else { "inside or touching something".into() };
            let millimetres = 1000.0 * farthest;
            model.outline.warnings.push(format!(
                "the cloth starts {crossed}; {moved} vertices were moved, by at most {millimetres:.1} mm, to free it"
            ));
        }
        Schedule { interval: u32::from(!crossings.is_empty()), waited: 0 }
    }
}

impl Schedule {
    pub fn is_pending(self) -> bool {
        self.interval > 0
    }

    /// For cloth of which nothing is known.
    pub fn at_once() -> Self {
        Self { interval: 1, waited: 0 }
    }

    /// While a pinch lasts there is no room to free anything, so the first try comes a step after it.
    pub fn after_pinch() -> Self {
        Self { interval: 2, waited: 0 }
    }
}

impl Simulation {
    /// Tries to free what crosses, if that is due, and reports what is left.
    pub(super) fn untangle_if_due(&mut self, report: &mut StepReport) -> Result<()> {
        if !self.untangling.is_pending() || self.scene.cloths.is_empty() {
            return Ok(());
        }
        self.untangling.waited += 1;
        if self.untangling.waited < self.untangling.interval {
            return Ok(());
        }
        let mut vertices = self.read_all::<Vertex>("vertices")?;
        let mut untangled = self.surfaces.untangle(&mut vertices, LATER_ROUNDS);
        // A long way out is the wrong way: the short one will open when the collider withdraws.
        let reach = LATER_REACH
            * vertices[..self.outline.first_ball as usize].iter().map(|vertex| vertex.margin).fold(0.0, f32::max);
        if untangled.farthest > reach.into() {
            vertices = self.read_all("vertices")?;
            untangled = self.surfaces.untangle(&mut vertices, 0);
        } else if untangled.moved > 0 {
            self.workspace.write("vertices", 0, &vertices)?;
        }
        let interval = self.untangling.interval;
        let interval =
            if untangled.crossings.is_empty() { 0 } else { (interval + interval.div_ceil(3)).min(LONGEST_WAIT) };
        self.untangling = Schedule { interval, waited: 0 };

        let mut places = BTreeMap::new();
        for crossing in &untangled.crossings {
            let ends = [crossing.edge[0], self.surfaces.triangles[crossing.triangle as usize][0]];
            let [a, b] = ends.map(|vertex| vertices[vertex as usize].object);
            places.entry([a.min(b), a.max(b)]).or_insert((0, crossing.point)).0 += 1;
        }
        let place = |(objects, (pairs, point)): ([u32; 2], (u32, [f64; 3]))| {
            self.place(Cause::Crossed, objects, pairs, point.into())
        };
        report.unprotected.extend(places.into_iter().map(place));
        Ok(())
    }
}
