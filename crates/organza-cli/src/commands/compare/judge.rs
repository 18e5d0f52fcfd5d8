//! Holds a simulation's positions against checks in double precision on the CPU.

use std::ops::Deref;

use glam::DVec3;
use organza::{Form, Scene};
use organza_geometry::{Mended, PairKind, Passage, crossings, passages};

use super::balls;
use super::solids::Solid;

/// A scene's cloths and then its mesh colliders as one mesh, mended as the simulator mends them.
pub struct Judge<S> {
    scene: S,
    pub triangles: Vec<[u32; 3]>,
    cloth_triangles: usize,
    cloth_vertices: usize,
    /// For each cloth and then each collider, the vertex of its file that stands for each mended one.
    kept: Vec<Vec<usize>>,
}

/// Where everything is at one instant.
pub struct Pose {
    pub points: Vec<[f64; 3]>,
    pub solids: Vec<Solid>,
    pub centers: Vec<DVec3>,
}

/// What passed through something during one substep.
pub struct Passed {
    /// The pairs of mesh elements.
    pub pairs: Vec<Passage>,
    /// A place for each of those, for each element that entered a solid or a ball, and for each ball that sank.
    pub places: Vec<DVec3>,
}

impl<S: Deref<Target = Scene>> Judge<S> {
    pub fn new(scene: S) -> Self {
        let (mut triangles, mut vertices) = (Vec::new(), 0);
        let mut append = |Mended { mesh, .. }: &Mended| {
            triangles.extend(mesh.triangles().iter().map(|corners| corners.map(|corner| corner + vertices)));
            vertices += mesh.points().len() as u32;
        };
        let cloths: Vec<_> = scene.cloths().map(|cloth| cloth.mesh.mend()).inspect(&mut append).collect();
        let of_colliders = scene.colliders().map(|collider| {
            let Form::Mesh(mesh) = collider.form else { return Vec::new() };
            let mended = mesh.mend();
            append(&mended);
            originals(&mended)
        });
        let kept = cloths.iter().map(originals).chain(of_colliders).collect();
        Self {
            scene,
            kept,
            triangles,
            cloth_triangles: cloths.iter().map(|cloth| cloth.mesh.triangles().len()).sum(),
            cloth_vertices: cloths.iter().map(|cloth| cloth.mesh.points().len()).sum(),
        }
    }

    /// Takes what `Recording::tracks` gave at `time` seconds.
    pub fn pose(&self, tracks: &[Vec<[f32; 3]>], time: f64) -> Pose {
        let (cloths, centers) = tracks.split_at(self.scene.cloths().len());
        let colliders: Vec<_> = self.scene.colliders().map(|collider| collider.positions(time)).collect();
        let meshes = cloths.iter().chain(&colliders).zip(&self.kept);
        Pose {
            points: meshes.flat_map(|(all, kept)| kept.iter().map(|&vertex| all[vertex].map(f64::from))).collect(),
            solids: self.scene.colliders().filter_map(|collider| Solid::of(&collider, time)).collect(),
            centers: centers.iter().map(|center| center[0].map(f64::from).into()).collect(),
        }
    }

    pub fn passed(&self, start: &Pose, end: &Pose) -> Passed {
        let mut pairs = passages(&start.points, &end.points, &self.triangles, self.cloth_vertices);
        // A pair that starts in touch was counted when it arrived.
        pairs.retain(|pair| pair.time > 0.0);
        let mut places: Vec<_> = pairs.iter().map(|pair| place(pair, start, end)).collect();
        let [from, to] = [start, end].map(|pose| &pose.points[..self.cloth_vertices]);
        let (cloth, colliders) = self.triangles.split_at(self.cloth_triangles);
        for (solid, later) in self.solids(start).zip(self.solids(end)) {
            places.extend(solid.entries(later, from, to, cloth));
        }
        places.extend(balls::sinkings(&self.scene, [start, end], colliders));
        Passed { pairs, places }
    }

    /// Where cloth cuts a surface or is inside a solid or a ball, and where a ball has sunk into something else.
    pub fn crossings(&self, pose: &Pose) -> Vec<DVec3> {
        let cuts = crossings(&pose.points, &self.triangles, self.cloth_vertices);
        let (cloth, colliders) = self.triangles.split_at(self.cloth_triangles);
        let inside = self.solids(pose).flat_map(|solid| solid.intruders(&pose.points[..self.cloth_vertices], cloth));
        cuts.iter().map(|cut| cut.point.into()).chain(inside).chain(balls::sunk(&self.scene, pose, colliders)).collect()
    }

    /// What cloth must stay out of.
    fn solids(&self, pose: &Pose) -> impl Iterator<Item = Solid> {
        let balls = self.scene.balls().zip(&pose.centers).map(|(ball, &center)| Solid::sphere(center, ball.radius));
        pose.solids.iter().copied().chain(balls)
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

#[cfg(test)]
mod tests {
    use organza::{Ball, Cloth, Collider, Mesh};

    use super::*;

    fn colliders() -> [Collider; 5] {
        let rod = Mesh::new(vec![[0.0; 3], [0.1, 0.0, 0.0], [0.0, 0.0, 0.1]], vec![[0, 1, 2]]).unwrap();
        let upright = vec![vec![[0.0, 0.3, 0.0], [0.1, -0.3, 0.0], [0.0, -0.3, 0.1]]];
        let (plane, sequence) = (Collider::plane([0.0, 1.0, 0.0]), Collider::sequence(rod, upright, 1.0));
        [plane, Collider::sphere(0.3), Collider::capsule(0.1, 0.4), Collider::cuboid([0.6; 3]), sequence]
    }

    fn crossings_of(scene: &Scene, tracks: &[Vec<[f32; 3]>]) -> usize {
        let judge = Judge::new(scene);
        judge.crossings(&judge.pose(tracks, 0.0)).len()
    }

    #[test]
    fn every_kind_of_collider_is_seen_and_a_seam_is_not() {
        let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 1.0]];
        let seamed = Mesh::new([0, 1, 2, 1, 3, 2].map(|i| corners[i]).into(), vec![[0, 1, 2], [3, 4, 5]]).unwrap();
        let cloths = [seamed.points().iter().map(|point| point.map(|x| x as f32)).collect()];
        let found = |collider: &Collider, height: f64| {
            let mut scene = Scene::new();
            scene.add_cloth(Cloth::new(seamed.clone())).unwrap();
            scene.add_collider(collider.clone().position([0.01, height, 0.02])).unwrap();
            crossings_of(&scene, &cloths)
        };
        for collider in colliders() {
            assert!(found(&collider, 0.25) > 0 && found(&collider, -0.35) == 0, "{collider:?}");
        }
    }

    #[test]
    fn a_ball_may_rest_on_any_collider_but_not_sink_into_it() {
        for (collider, top) in colliders().into_iter().zip([0.0, 0.3, 0.3, 0.3, 0.3]) {
            let mut scene = Scene::new();
            scene.add_ball(Ball::new(0.1)).unwrap();
            scene.add_collider(collider.clone()).unwrap();
            let found = |height: f32| crossings_of(&scene, &[vec![[0.0, top + height, 0.0]]]);
            assert_eq!([0.0999, 0.04].map(found), [0, 1], "{collider:?}");
        }
    }
}
