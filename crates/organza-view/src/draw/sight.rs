//! What lies along a line of sight.

use glam::Vec3;

use super::Painter;
use crate::ObjectId;
use crate::object::{Kind, Role};

#[derive(Clone, Copy)]
pub(crate) struct Ray {
    pub origin: Vec3,
    pub direction: Vec3,
}

impl Ray {
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// How many of its directions ahead it meets either side of a triangle (Möller and Trumbore 1997).
    pub(super) fn meets(&self, [a, b, c]: [Vec3; 3]) -> Option<f32> {
        // Rounding must not let a ray slip between neighbours.
        const OVERLAP: f32 = 1e-4;
        let (first, second, offset) = (b - a, c - a, self.origin - a);
        let (across, up) = (self.direction.cross(second), offset.cross(first));
        let Vec3 { x: u, y: v, z: distance } =
            Vec3::new(offset.dot(across), self.direction.dot(up), second.dot(up)) / first.dot(across);
        (u >= -OVERLAP && v >= -OVERLAP && u + v <= 1.0 + OVERLAP && distance > 0.0).then_some(distance)
    }
}

/// The vertex nearest to where a ray first meets something.
#[derive(Clone, Copy)]
pub(crate) struct Pick {
    pub object: ObjectId,
    pub is_cloth: bool,
    pub vertex: u32,
    pub position: Vec3,
    /// Along the ray, in its directions.
    pub distance: f32,
}

impl Painter {
    /// What the last picture shows along `ray`, planes and glass aside.
    pub fn pick(&self, ray: &Ray) -> Option<Pick> {
        let hits = self.models.iter().enumerate().flat_map(|(object, model)| {
            let opaque = model.faces().enumerate().filter(|&(triangle, _)| !model.is_glass(triangle));
            opaque.filter_map(move |(triangle, corners)| Some((ray.meets(corners)?, object, triangle)))
        });
        let (distance, object, triangle) = hits.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let model = &self.models[object];
        let apart = |vertex: &u32| model.placed[*vertex as usize].distance(ray.at(distance));
        let vertex = model.triangles[triangle].into_iter().min_by(|a, b| apart(a).total_cmp(&apart(b)))?;
        let (is_cloth, position) = (model.kind == Kind::Cloth, model.placed[vertex as usize]);
        Some(Pick { object: ObjectId(object), is_cloth, vertex, position, distance })
    }

    /// Where the last picture shows a vertex.
    pub fn position(&self, object: ObjectId, vertex: u32) -> Option<Vec3> {
        self.models.get(object.0)?.placed.get(vertex as usize).copied()
    }

    /// The vertices of the cloths and balls in the last picture.
    pub fn subjects(&self) -> impl Iterator<Item = Vec3> {
        self.models.iter().filter(|model| model.role == Role::Subject).flat_map(|model| model.placed.iter().copied())
    }
}
