//! Balls against colliders and each other. They rest in touch, so only sinking in by half a radius counts.

use glam::DVec3;
use organza::Scene;

use super::judge::Pose;
use super::solids::Solid;

const DEPTH: f64 = 0.5;
/// One point as a triangle.
const POINT: &[[u32; 3]] = &[[0; 3]];

/// The centre of each ball that has sunk into something. `triangles` are the colliders'.
pub fn sunk(scene: &Scene, pose: &Pose, triangles: &[[u32; 3]]) -> Vec<DVec3> {
    let has_sunk = |&(ball, radius): &(usize, f64)| {
        let center = pose.centers[ball];
        !Solid::sphere(center, radius).intruders(&pose.points, triangles).is_empty()
            || obstacles(scene, pose, ball, radius).any(|solid| !solid.intruders(&[center.into()], POINT).is_empty())
    };
    cores(scene).filter(has_sunk).map(|(ball, _)| pose.centers[ball]).collect()
}

/// A place for each ball that sinks into something on the straight way from one pose to the other.
pub fn sinkings(scene: &Scene, [start, end]: [&Pose; 2], triangles: &[[u32; 3]]) -> Vec<DVec3> {
    let entry = |(ball, radius): (usize, f64)| {
        let [from, to] = [start, end].map(|pose| pose.centers[ball]);
        let meshes =
            Solid::sphere(from, radius).entries(Solid::sphere(to, radius), &start.points, &end.points, triangles);
        let solids = obstacles(scene, start, ball, radius).zip(obstacles(scene, end, ball, radius));
        let solids = solids.flat_map(|(solid, later)| solid.entries(later, &[from.into()], &[to.into()], POINT));
        meshes.into_iter().chain(solids).next()
    };
    cores(scene).filter_map(entry).collect()
}

/// Each ball's number, and the radius that must stay clear. Nothing pushes a walker, so it has none.
fn cores(scene: &Scene) -> impl Iterator<Item = (usize, f64)> {
    let balls = scene.balls().enumerate().filter(|(_, ball)| !ball.walks);
    balls.map(|(index, ball)| (index, (1.0 - DEPTH) * ball.radius))
}

/// What a ball's centre must stay out of: the solids, the walkers and the later balls, each grown by `margin`.
fn obstacles(scene: &Scene, pose: &Pose, ball: usize, margin: f64) -> impl Iterator<Item = Solid> {
    let others = scene.balls().enumerate().filter(move |&(index, other)| index > ball || other.walks);
    let others = others.map(|(index, other)| Solid::sphere(pose.centers[index], other.radius));
    pose.solids.iter().copied().chain(others).map(move |solid| solid.grown(margin))
}
