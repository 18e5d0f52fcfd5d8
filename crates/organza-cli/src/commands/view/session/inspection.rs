//! The overlays that follow from positions alone, so that any frame can have them.

use glam::{DVec3, Quat, Vec3};
use organza::{ColliderInfo, Form, Scene};
use organza_geometry::{Mended, crossings};

use crate::pictures::cast::{Moment, single};

pub struct Inspector {
    /// Each cloth's vertices where it has no strain.
    rest: Vec<Vec<[f32; 3]>>,
    /// The cloths and then the mesh colliders as one mesh, mended as the simulator mends them.
    triangles: Vec<[u32; 3]>,
    /// Where the files' vertices are in it.
    vertex_map: Vec<Option<u32>>,
    vertices: usize,
    cloth_vertices: usize,
}

impl Inspector {
    pub fn new(scene: &Scene) -> Self {
        let rest = scene.cloths().map(|cloth| single(&cloth.start_positions())).collect();
        let mut inspector =
            Self { rest, triangles: Vec::new(), vertex_map: Vec::new(), vertices: 0, cloth_vertices: 0 };
        scene.cloths().for_each(|cloth| inspector.append(&cloth.mesh.mend()));
        inspector.cloth_vertices = inspector.vertices;
        for collider in scene.colliders() {
            if let Form::Mesh(mesh) = collider.form {
                inspector.append(&mesh.mend());
            }
        }
        inspector
    }

    fn append(&mut self, Mended { mesh, vertex_map, .. }: &Mended) {
        let first = self.vertices as u32;
        self.triangles.extend(mesh.triangles().iter().map(|triangle| triangle.map(|vertex| first + vertex)));
        self.vertex_map.extend(vertex_map.iter().map(|vertex| vertex.map(|vertex| first + vertex)));
        self.vertices += mesh.points().len();
    }

    /// At each vertex of each cloth, the mean over its triangles of their greatest stretch.
    pub fn strains(&self, scene: &Scene, moment: &Moment) -> Vec<Vec<f32>> {
        let cloths = scene.cloths().zip(&self.rest).zip(&moment.cloths);
        let strains = cloths.map(|((cloth, rest), now)| {
            let mut sums = vec![(0.0, 0.0f32); rest.len()];
            for triangle in cloth.mesh.triangles().iter().map(|triangle| triangle.map(|vertex| vertex as usize)) {
                let [rest, now] =
                    [rest, now].map(|points| triangle.map(|vertex| Vec3::from(points[vertex]).as_dvec3()));
                if let Some(stretch) = greatest_stretch(rest, now) {
                    triangle.iter().for_each(|&vertex| sums[vertex] = (sums[vertex].0 + stretch, sums[vertex].1 + 1.0));
                }
            }
            sums.into_iter().map(|(sum, count)| sum / count.max(1.0)).collect()
        });
        strains.collect()
    }

    /// Where cloth cuts a mesh, and its vertices that are inside a plane, sphere, capsule or ball.
    pub fn crossings(&self, scene: &Scene, moment: &Moment) -> Vec<[f32; 3]> {
        let (meshes, solids): (Vec<_>, Vec<_>) = scene.colliders().partition(|it| matches!(it.form, Form::Mesh(_)));
        let colliders = meshes.iter().flat_map(|collider| collider.positions(moment.time));
        let mut points = vec![[0.0; 3]; self.vertices];
        for (point, vertex) in moment.cloths.iter().flatten().copied().chain(colliders).zip(&self.vertex_map) {
            vertex.iter().for_each(|&vertex| points[vertex as usize] = point.map(f64::from));
        }
        let cuts = crossings(&points, &self.triangles, self.cloth_vertices);
        let mut found: Vec<_> = cuts.iter().map(|cut| cut.point).collect();
        let cloth = &points[..self.cloth_vertices];
        for solid in &solids {
            let is_inside = inside(solid, moment.time);
            found.extend(cloth.iter().filter(|&&point| is_inside(point.into())));
        }
        for (ball, center) in scene.balls().zip(&moment.centers) {
            let center = Vec3::from(*center).as_dvec3();
            found.extend(cloth.iter().filter(|&&point| center.distance(point.into()) < ball.radius));
        }
        single(&found)
    }
}

fn inside(solid: &ColliderInfo, time: f64) -> impl Fn(DVec3) -> bool {
    let (form, (turn, shift)) = (solid.form, solid.pose(time));
    move |point| {
        let own = Quat::from_array(turn).as_dquat().inverse() * (point - Vec3::from(shift).as_dvec3());
        match form {
            Form::Plane { normal } => own.dot(normal.into()) < 0.0,
            Form::Sphere { radius } => own.length() < radius,
            Form::Capsule { radius, length } => own.with_y((own.y.abs() - length / 2.0).max(0.0)).length() < radius,
            _ => false,
        }
    }
}

/// The largest change of length over length in a triangle, if it has an area at rest.
fn greatest_stretch(rest: [DVec3; 3], now: [DVec3; 3]) -> Option<f32> {
    let metric = |[a, b, c]: [DVec3; 3]| [(b - a).length_squared(), (b - a).dot(c - a), (c - a).length_squared()];
    let ([e, f, g], [now_e, now_f, now_g]) = (metric(rest), metric(now));
    let area = e * g - f * f;
    // The squared stretches are the eigenvalues of one metric over the other.
    let (mean, product) =
        ((e * now_g + g * now_e - 2.0 * f * now_f) / (2.0 * area), (now_e * now_g - now_f * now_f) / area);
    (area > 1e-12 * e * g).then(|| ((mean + (mean * mean - product).max(0.0).sqrt()).sqrt() - 1.0) as f32)
}

#[cfg(test)]
mod tests {
    use organza::{Cloth, Collider, Mesh};

    use super::*;

    fn sheet() -> (Scene, Vec<[f32; 3]>) {
        let (mut scene, mesh) = (Scene::new(), Mesh::grid([1.0, 1.0], [3, 3]).unwrap());
        let points = single(mesh.points());
        scene.add_cloth(Cloth::new(mesh)).unwrap();
        (scene, points)
    }

    fn moment(cloths: Vec<Vec<[f32; 3]>>) -> Moment {
        Moment { time: 0.0, cloths, centers: Vec::new() }
    }

    #[test]
    fn strain_is_the_stretch_along_the_most_stretched_direction_however_the_cloth_is_turned() {
        let (scene, points) = sheet();
        let stretched = points.iter().map(|&[x, _, z]| [3.0, 1.05 * x, 0.8 * z]).collect();
        let strains = Inspector::new(&scene).strains(&scene, &moment(vec![stretched]));
        assert!(strains[0].len() == 9 && strains[0].iter().all(|strain| (strain - 0.05).abs() < 1e-5), "{strains:?}");
    }

    #[test]
    fn crossings_are_found_with_meshes_and_solids_and_only_when_there_are_any() {
        let (mut scene, points) = sheet();
        let upright = Mesh::new(vec![[0.3, 0.9, 0.1], [0.4, 1.1, 0.1], [0.3, 1.1, 0.15]], vec![[0, 1, 2]]).unwrap();
        scene.add_collider(Collider::mesh(upright)).unwrap();
        scene.add_collider(Collider::sphere(0.1).position([0.0, 2.0, 0.0])).unwrap();
        let at = |height| moment(vec![points.iter().map(|&[x, _, z]| [x, height, z]).collect()]);
        let counts = [0.0, 1.0, 2.0].map(|height| Inspector::new(&scene).crossings(&scene, &at(height)).len());
        assert_eq!(counts, [0, 2, 1]);
    }
}
