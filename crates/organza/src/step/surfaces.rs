//! A model's surfaces as the untangler takes them, and the intersections that it leaves.

use std::collections::BTreeMap;

use glam::DVec3;
use organza_geometry::{Solid, Untangled, Untangler};

use crate::gpu::layout::{BALL_SURFACE, Vertex};
use crate::model::{Model, ModelInfo};
use crate::scene::{Detection, Scene};
use crate::state::{Cause, Unprotected};

/// Rounds of pushing at the start.
const FIRST_ROUNDS: usize = 400;
/// A triangle that comes within this share of a capsule's radius of its axis is pierced by it.
const AXIS_SHARE: f32 = 1e-6;

/// By the model's vertex numbers.
pub(super) struct Surfaces {
    triangles: Vec<[u32; 3]>,
    segments: Vec<[u32; 2]>,
    planes: usize,
}

/// What untangling did.
pub(super) struct Outcome {
    pub untangled: Untangled,
    /// What is left. The kernels see no pair touch where surfaces have [`Cause::Crossed`], but do see cloth that is
    /// [`Cause::Touching`] a solid.
    pub intersections: Vec<Unprotected>,
}

/// A plane, sphere, capsule or ball.
struct Obstacle {
    object: u32,
    solid: Solid,
    /// A capsule's.
    axis: Option<Solid>,
}

impl ModelInfo {
    /// `point` is in the kernels' coordinates.
    pub(super) fn unprotected(&self, cause: Cause, objects: [u32; 2], pairs: u32, point: DVec3) -> Unprotected {
        let objects = objects.map(|object| self.names[object as usize].clone());
        Unprotected { cause, objects, pairs, position: (point + self.origin).as_vec3().to_array(), time: 0.0 }
    }
}

impl Surfaces {
    pub fn of(model: &Model) -> Self {
        let (triangles, segments) = model.faces.triangles_and_segments();
        Self { triangles, segments, planes: model.planes as usize }
    }

    /// Untangles an initial state, unless the scene has no cloth or no collisions.
    pub fn untangle_start(
        &self,
        (scene, info): (&Scene, &ModelInfo),
        vertices: &mut [Vertex],
        progress: &mut dyn FnMut(usize),
    ) -> Option<Outcome> {
        if scene.solver.detection == Detection::None || scene.cloths.is_empty() {
            return None;
        }
        let of_cloths = vertices[..info.first_ball as usize].iter();
        let layers: Vec<u32> = of_cloths.map(|vertex| scene.cloths[vertex.object as usize].layer).collect();
        Some(self.untangle(info, vertices, (FIRST_ROUNDS, &layers), progress))
    }

    /// Moves the vertices' starts. After each round, `progress` is told how many intersections are left.
    ///
    /// Only a start is given the vertices' `layers`: later, cloth may rightly have moved out of their order.
    pub fn untangle(
        &self,
        info: &ModelInfo,
        vertices: &mut [Vertex],
        (rounds, layers): (usize, &[u32]),
        progress: &mut dyn FnMut(usize),
    ) -> Outcome {
        let obstacles = self.obstacles(info, vertices);
        let solids: Vec<Solid> = obstacles.iter().map(|obstacle| obstacle.solid).collect();
        let points: Vec<[f64; 3]> = vertices.iter().map(|vertex| vertex.start.as_dvec3().into()).collect();
        let movable: Vec<bool> = vertices.iter().map(|vertex| vertex.mass > 0.0).collect();
        let half_thicknesses = vertices
            .iter()
            .filter(|vertex| vertex.half_thickness > 0.0 && vertex.radius == 0.0)
            .map(|vertex| vertex.half_thickness.min(vertex.margin));
        let clearance = f64::from(half_thicknesses.fold(f32::MAX, f32::min)).max(1e-7);
        let untangler =
            Untangler::new(&points, &self.triangles, info.cloth_vertices).clearance(clearance).layers(layers);
        let untangled = untangler.rounds(rounds).untangle_with_progress(&points, &movable, &solids, progress);
        for (vertex, &point) in vertices.iter_mut().zip(&untangled.points) {
            vertex.start = DVec3::from(point).as_vec3();
            vertex.end = vertex.start;
        }
        Outcome { intersections: self.intersections(info, vertices, &untangled, &obstacles), untangled }
    }

    fn obstacles(&self, info: &ModelInfo, vertices: &[Vertex]) -> Vec<Obstacle> {
        let planes = vertices[info.cloth_vertices..].chunks(3).take(self.planes).map(|corners| {
            let [a, b, c] = [0, 1, 2].map(|corner| corners[corner].start.as_dvec3());
            let solid = Solid::plane(a.into(), (b - a).cross(c - a).into());
            Obstacle { object: corners[0].object, solid, axis: None }
        });
        let capsules = self.segments.iter().map(|ends| {
            let Vertex { radius, half_thickness, object, .. } = vertices[ends[0] as usize];
            let points = ends.map(|end| vertices[end as usize].start.as_dvec3().into());
            let solid = Solid::capsule(points, (radius + BALL_SURFACE * half_thickness).into());
            let axis = (ends[0] != ends[1]).then(|| Solid::capsule(points, (AXIS_SHARE * radius).into()));
            Obstacle { object, solid, axis }
        });
        planes.chain(capsules).collect()
    }

    /// One entry for each cause and two objects.
    fn intersections(
        &self,
        info: &ModelInfo,
        vertices: &[Vertex],
        untangled: &Untangled,
        obstacles: &[Obstacle],
    ) -> Vec<Unprotected> {
        let mut places = BTreeMap::new();
        let mut count = |cause, [a, b]: [u32; 2], point: [f64; 3]| {
            places.entry((cause, [a.min(b), a.max(b)])).or_insert((0, point)).0 += 1;
        };
        for crossing in &untangled.crossings {
            let ends = [crossing.edge[0], self.triangles[crossing.triangle as usize][0]];
            count(Cause::Crossed, ends.map(|vertex| vertices[vertex as usize].object), crossing.point);
        }
        for (triangle, corners) in (0..).zip(&self.triangles).filter(|(_, corners)| corners[0] < info.first_ball) {
            let corners = corners.map(|corner| &vertices[corner as usize]);
            // The untangler does not list what is held in a solid.
            let is_held = corners.iter().any(|corner| corner.mass == 0.0);
            if is_held || untangled.in_solids.binary_search(&triangle).is_ok() {
                let points = corners.map(|corner| corner.start.as_dvec3().into());
                for obstacle in obstacles.iter().filter(|obstacle| obstacle.solid.meets(points)) {
                    let is_pierced = obstacle.axis.is_some_and(|axis| axis.meets(points));
                    let cause = if is_pierced { Cause::Crossed } else { Cause::Touching };
                    count(cause, [corners[0].object, obstacle.object], points[0]);
                }
            }
        }
        let place = |((cause, objects), (pairs, point))| info.unprotected(cause, objects, pairs, DVec3::from(point));
        places.into_iter().map(place).collect()
    }
}
