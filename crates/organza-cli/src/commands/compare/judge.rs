//! Holds a simulation's positions against checks in double precision on the CPU.

use glam::DVec3;
use organza::{Form, Scene};
use organza_geometry::{Mended, PairKind, Passage, crossings, passages};

use super::solids::Solid;

/// A scene's cloths and then its mesh colliders as one mesh, mended as the simulator mends them.
pub struct Judge<'a> {
    scene: &'a Scene,
    pub triangles: Vec<[u32; 3]>,
    cloth_triangles: usize,
    cloth_vertices: usize,
    /// For each cloth, the vertex of its file that stands for each mended one.
    kept: Vec<Vec<usize>>,
    /// For each collider, its mended points in its own space, if it has any.
    collider_points: Vec<Vec<[f64; 3]>>,
}

/// Where everything is at one instant.
pub struct Pose {
    pub points: Vec<[f64; 3]>,
    solids: Vec<Solid>,
}

/// What passed through something during one substep.
pub struct Passed {
    /// The pairs of mesh elements.
    pub pairs: Vec<Passage>,
    /// A place for each of those, and for each element that entered a plane, sphere or capsule.
    pub places: Vec<DVec3>,
}

impl<'a> Judge<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let (mut triangles, mut vertices) = (Vec::new(), 0);
        let mut append = |Mended { mesh, .. }: &Mended| {
            triangles.extend(mesh.triangles().iter().map(|corners| corners.map(|corner| corner + vertices)));
            vertices += mesh.points().len() as u32;
        };
        let cloths: Vec<_> = scene.cloths().map(|cloth| cloth.mesh.mend()).inspect(&mut append).collect();
        let collider_points = scene.colliders().map(|collider| {
            let Form::Mesh(mesh) = collider.form else { return Vec::new() };
            let mended = mesh.mend();
            append(&mended);
            mended.mesh.points().to_vec()
        });
        Self {
            scene,
            collider_points: collider_points.collect(),
            triangles,
            cloth_triangles: cloths.iter().map(|cloth| cloth.mesh.triangles().len()).sum(),
            cloth_vertices: cloths.iter().map(|cloth| cloth.mesh.points().len()).sum(),
            kept: cloths.iter().map(originals).collect(),
        }
    }

    /// Takes each cloth's positions as a simulation gives them, at `time` seconds.
    pub fn pose(&self, cloths: &[Vec<[f32; 3]>], time: f64) -> Pose {
        let cloths = cloths.iter().zip(&self.kept).flat_map(|(all, kept)| kept.iter().map(|&vertex| all[vertex]));
        let colliders = self.scene.colliders().zip(&self.collider_points);
        let colliders = colliders.flat_map(|(collider, points)| collider.place(points, time));
        Pose {
            points: cloths.chain(colliders).map(|point| point.map(f64::from)).collect(),
            solids: self.scene.colliders().filter_map(|collider| Solid::of(&collider, time)).collect(),
        }
    }

    pub fn passed(&self, start: &Pose, end: &Pose) -> Passed {
        let mut pairs = passages(&start.points, &end.points, &self.triangles, self.cloth_vertices);
        // A pair that starts in touch was counted when it arrived.
        pairs.retain(|pair| pair.time > 0.0);
        let mut places: Vec<_> = pairs.iter().map(|pair| place(pair, start, end)).collect();
        let [from, to] = [start, end].map(|pose| &pose.points[..self.cloth_vertices]);
        for (solid, &later) in start.solids.iter().zip(&end.solids) {
            places.extend(solid.entries(later, from, to, &self.triangles[..self.cloth_triangles]));
        }
        Passed { pairs, places }
    }

    /// Where cloth cuts a surface or is inside a solid.
    pub fn crossings(&self, pose: &Pose) -> Vec<DVec3> {
        let cuts = crossings(&pose.points, &self.triangles, self.cloth_vertices);
        let (points, triangles) = (&pose.points[..self.cloth_vertices], &self.triangles[..self.cloth_triangles]);
        let inside = pose.solids.iter().flat_map(|solid| solid.intruders(points, triangles));
        cuts.iter().map(|cut| cut.point.into()).chain(inside).collect()
    }
}

fn originals(mended: &Mended) -> Vec<usize> {
    let mut originals = vec![0; mended.mesh.points().len()];
    for (original, vertex) in mended.vertex_map.iter().enumerate().rev() {
        vertex.iter().for_each(|&vertex| originals[vertex as usize] = original);
    }
    originals
}

/// Roughly where a pair touches.
fn place(pair: &Passage, start: &Pose, end: &Pose) -> DVec3 {
    let at = |vertex| DVec3::from(start.points[vertex as usize]).lerp(end.points[vertex as usize].into(), pair.time);
    let [a, b, c, d] = pair.vertices.map(at);
    let across = (b - a).cross(d - c);
    let share = (c - a).cross(d - c).dot(across) / across.length_squared();
    if pair.kind == PairKind::EdgeEdge && share.is_finite() { a.lerp(b, share.clamp(0.0, 1.0)) } else { a }
}
