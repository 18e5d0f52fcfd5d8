//! Measures a scene's objects, and gathers them as they stand at the start.

use std::ops::Range;

use glam::{DVec3, Quat, Vec3};
use organza::{ColliderInfo, Form, Mesh, Scene};
use organza_geometry::{Mended, Repairs, Solid};
use serde::{Serialize, Serializer};

use super::balls::{self, Ball};
use crate::failure::Result;

/// Clothes and bodies are about this many metres across. Beyond these, units are the likelier cause.
const USUAL_SIZES: Range<f64> = 0.02..5.0;
/// A collider with no more triangles than a box is a floor or a wall, and may have any size.
const SCENERY_TRIANGLES: usize = 12;

/// All mended meshes as one, cloth first, and what is known of each.
#[derive(Default)]
pub struct Survey {
    pub objects: Vec<Object>,
    pub balls: Vec<Ball>,
    pub solids: Vec<(String, Solid)>,
    pub points: Vec<[f64; 3]>,
    pub triangles: Vec<[u32; 3]>,
    pub cloth_vertices: usize,
    pub movable: Vec<bool>,
    /// For each vertex, its object and its number in that object's file.
    pub origins: Vec<(usize, u32)>,
}

/// A cloth or a mesh collider. Lengths are in metres.
#[derive(Serialize)]
pub struct Object {
    pub name: String,
    pub kind: &'static str,
    pub vertices: usize,
    pub triangles: usize,
    pub size: [f64; 3],
    #[serde(serialize_with = "repairs")]
    pub mended: Repairs,
    /// Absent if no face has an area.
    pub edges: Option<Edges>,
    pub thickness: Option<f64>,
    pub hints: Vec<String>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Edges {
    pub count: usize,
    pub shortest: f64,
    pub median: f64,
    pub longest: f64,
    pub shorter_than_thickness: usize,
}

impl Survey {
    pub fn new(scene: &Scene) -> Result<Self> {
        let mut survey = Self { balls: balls::place(scene)?, ..Self::default() };
        for cloth in scene.cloths() {
            survey.add(
                cloth.name,
                cloth.mesh,
                cloth.start_positions(),
                Some(cloth.thickness),
                &cloth.pinned_vertices(),
            );
        }
        survey.cloth_vertices = survey.points.len();
        for collider in scene.colliders() {
            if let Form::Mesh(mesh) = collider.form {
                let points = collider.positions(0.0).iter().map(|point| point.map(f64::from)).collect();
                survey.add(collider.name, mesh, points, None, &[]);
            }
            survey.solids.extend(solid(&collider).map(|solid| (collider.name.to_owned(), solid)));
        }
        let balls = survey.balls.iter().map(|ball| (ball.name.clone(), Solid::sphere(ball.center, ball.radius)));
        survey.solids.extend(balls);
        Ok(survey)
    }

    /// The name of the object that a vertex belongs to.
    pub fn owner(&self, vertex: u32) -> &str {
        &self.objects[self.origins[vertex as usize].0].name
    }

    fn add(&mut self, name: &str, file: &Mesh, placed: Vec<[f64; 3]>, thickness: Option<f64>, pinned: &[u32]) {
        let Mended { mesh, vertex_map, repairs, .. } = file.mend();
        let first = self.points.len();
        // Mending keeps the first of the vertices at each place, in their order.
        for (original, kept) in (0..).zip(&vertex_map) {
            if kept.is_some_and(|kept| first + kept as usize == self.points.len()) {
                self.points.push(placed[original as usize]);
                self.origins.push((self.objects.len(), original));
            }
        }
        self.movable.resize(self.points.len(), thickness.is_some());
        for kept in pinned.iter().filter_map(|&vertex| vertex_map[vertex as usize]) {
            self.movable[first + kept as usize] = false;
        }
        self.triangles.extend(mesh.triangles().iter().map(|corners| corners.map(|vertex| first as u32 + vertex)));

        let points = self.points[first..].iter().copied().map(DVec3::from);
        let corner = |pick: fn(DVec3, DVec3) -> DVec3| points.clone().reduce(pick).unwrap_or_default();
        let size = corner(DVec3::max) - corner(DVec3::min);
        let edges = Edges::of(&mesh, thickness.unwrap_or(0.0));
        let has_usual_size = edges.is_some() && (thickness.is_some() || file.triangles().len() > SCENERY_TRIANGLES);
        let units = has_usual_size.then(|| units_hint(size.max_element())).flatten();
        let too_thick = edges.filter(|edges| 2 * edges.shorter_than_thickness > edges.count);
        let too_thick =
            too_thick.map(|_| "most edges are shorter than the thickness; use thinner cloth or a coarser mesh".into());
        self.objects.push(Object {
            name: name.to_owned(),
            kind: if thickness.is_some() { "cloth" } else { "collider" },
            vertices: file.points().len(),
            triangles: file.triangles().len(),
            size: size.into(),
            mended: repairs,
            edges,
            thickness,
            hints: units.into_iter().chain(too_thick).collect(),
        });
    }
}

impl Edges {
    fn of(mesh: &Mesh, thickness: f64) -> Option<Self> {
        let sides = mesh.triangles().iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let mut edges: Vec<_> = sides.map(|[a, b]| [a.min(b), a.max(b)]).collect();
        edges.sort_unstable();
        edges.dedup();
        let at = |vertex: u32| DVec3::from(mesh.points()[vertex as usize]);
        let mut lengths: Vec<_> = edges.iter().map(|&[a, b]| at(a).distance(at(b))).collect();
        lengths.sort_unstable_by(f64::total_cmp);
        Some(Self {
            count: lengths.len(),
            shortest: *lengths.first()?,
            median: lengths[lengths.len() / 2],
            longest: *lengths.last()?,
            shorter_than_thickness: lengths.partition_point(|&length| length < thickness),
        })
    }
}

fn units_hint(size: f64) -> Option<String> {
    if size < USUAL_SIZES.start {
        return Some(format!("it is only {:.3} mm across; are its units or scale too small?", size * 1000.0));
    }
    let units = [("dm", 0.1), ("inches", 0.0254), ("cm", 0.01), ("mm", 0.001)];
    let fitting = units.iter().filter(|(_, metres)| (0.2..2.5).contains(&(size * metres)));
    let readings: Vec<_> =
        fitting.map(|(unit, metres)| format!("; in {unit} it would be {:.2} m", size * metres)).collect();
    (size > USUAL_SIZES.end).then(|| format!("it is {size:.1} m across, so check its units{}", readings.concat()))
}

fn solid(collider: &ColliderInfo) -> Option<Solid> {
    let (turn, shift) = collider.pose(0.0);
    let (turn, center) = (Quat::from_array(turn).as_dquat(), Vec3::from(shift).as_dvec3());
    match collider.form {
        Form::Plane { normal } => Some(Solid::plane(center.into(), (turn * DVec3::from(normal)).into())),
        Form::Sphere { radius } => Some(Solid::sphere(center.into(), radius)),
        Form::Capsule { radius, length } => {
            Some(Solid::capsule([-0.5, 0.5].map(|side| (center + turn * DVec3::Y * side * length).into()), radius))
        }
        _ => None,
    }
}

fn repairs<S: Serializer>(repairs: &Repairs, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map([
        ("pieces", repairs.pieces),
        ("welded_vertices", repairs.welded),
        ("unused_vertices", repairs.unused),
        ("zero_area_faces", repairs.zero_area),
        ("doubled_faces", repairs.doubled),
        ("flipped_faces", repairs.flipped),
        ("non_manifold_edges", repairs.non_manifold_edges),
    ])
}
