//! Looks for crossings in a frame, on the CPU and with none of the simulator's code.

use glam::{Quat, Vec3};
use organza::{ColliderInfo, Form, Scene};
use organza_geometry::{Mended, crossings};

/// A scene's meshes, welded so that the two sides of a seam do not count as touching.
pub struct Surfaces<'a> {
    cloths: Vec<Mended>,
    colliders: Vec<(ColliderInfo<'a>, Option<Mended>)>,
    /// Of the cloths and then the colliders, numbered through.
    triangles: Vec<[u32; 3]>,
}

impl<'a> Surfaces<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let cloths: Vec<_> = scene.cloths().map(|cloth| cloth.mesh.mend()).collect();
        let with_mesh = |collider: ColliderInfo<'a>| {
            let mended = if let Form::Mesh(mesh) = collider.form { Some(mesh.mend()) } else { None };
            (collider, mended)
        };
        let colliders: Vec<_> = scene.colliders().map(with_mesh).collect();
        let (mut triangles, mut first) = (Vec::new(), 0);
        for Mended { mesh, .. } in cloths.iter().chain(colliders.iter().flat_map(|(_, mended)| mended)) {
            triangles.extend(mesh.triangles().iter().map(|corners| corners.map(|vertex| first + vertex)));
            first += mesh.points().len() as u32;
        }
        Self { cloths, colliders, triangles }
    }

    /// Edges that pass through triangles, and cloth vertices inside planes, spheres and capsules.
    pub fn crossings(&self, cloths: &[Vec<[f32; 3]>], time: f64) -> usize {
        let mut points = Vec::new();
        for (mended, positions) in self.cloths.iter().zip(cloths) {
            let first = points.len();
            points.resize(first + mended.mesh.points().len(), [0.0; 3]);
            for (vertex, &position) in mended.vertex_map.iter().zip(positions) {
                vertex.iter().for_each(|&vertex| points[first + vertex as usize] = position);
            }
        }
        let (moving, mut sunk) = (points.len(), 0);
        for (collider, mended) in &self.colliders {
            match mended {
                Some(mended) => points.extend(collider.place(mended.mesh.points(), time)),
                None => sunk += count_inside(collider, &points[..moving], time),
            }
        }
        let points: Vec<_> = points.into_iter().map(|point| point.map(f64::from)).collect();
        sunk + crossings(&points, &self.triangles, moving).len()
    }
}

fn count_inside(collider: &ColliderInfo, points: &[[f32; 3]], time: f64) -> usize {
    let (turn, shift) = collider.pose(time);
    let back = Quat::from_array(turn).inverse();
    let local = points.iter().map(|&point| (back * (Vec3::from(point) - Vec3::from(shift))).as_dvec3());
    let inside = local.filter(|&point| match collider.form {
        Form::Plane { normal } => point.dot(normal.into()) < 0.0,
        Form::Sphere { radius } => point.length() < radius,
        Form::Capsule { radius, length } => point.with_y((point.y.abs() - length / 2.0).max(0.0)).length() < radius,
        _ => false,
    });
    inside.count()
}

#[cfg(test)]
mod tests {
    use organza::{Cloth, Collider, Mesh};

    use super::*;

    #[test]
    fn every_kind_of_collider_is_seen_and_a_seam_is_not() {
        let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 1.0]];
        let seamed = Mesh::new([0, 1, 2, 1, 3, 2].map(|i| corners[i]).into(), vec![[0, 1, 2], [3, 4, 5]]).unwrap();
        let cloths = [seamed.points().iter().map(|point| point.map(|x| x as f32)).collect()];
        let found = |collider: &Collider, height: f64| {
            let mut scene = Scene::new();
            scene.add_cloth(Cloth::new(seamed.clone())).unwrap();
            scene.add_collider(collider.clone().position([0.01, height, 0.02])).unwrap();
            Surfaces::new(&scene).crossings(&cloths, 0.0)
        };
        let plane = Collider::plane([0.0, 1.0, 0.0]);
        for collider in [plane, Collider::sphere(0.3), Collider::capsule(0.1, 0.4), Collider::cuboid([0.6; 3])] {
            assert!(found(&collider, 0.25) > 0 && found(&collider, -0.35) == 0, "{collider:?}");
        }
    }
}
