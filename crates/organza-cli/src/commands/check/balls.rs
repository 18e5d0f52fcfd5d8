//! Finds where balls and walkers start, once they are out of the still colliders.

use glam::{DVec3, Quat};
use organza::{BallInfo, ColliderInfo, Form, Mesh, Scene};
use organza_geometry::world::{Surface, World};
use serde::Serialize;

use crate::failure::{Failure, Result};

/// A ball or a walker. Lengths are in metres.
#[derive(Serialize)]
pub struct Ball {
    pub name: String,
    pub kind: &'static str,
    pub radius: f64,
    pub center: [f64; 3],
    /// How far that is from where the scene put it, if that was in a collider.
    pub moved_out: Option<f64>,
}

pub fn place(scene: &Scene) -> Result<Vec<Ball>> {
    let still = scene.colliders().filter(|collider| !collider.moves() && scene.balls().len() > 0);
    let world = still.filter_map(|collider| surface(&collider)).fold(World::builder(), |world, it| world.surface(it));
    let world = world.build().map_err(|error| Failure::Input(error.to_string()))?;
    let place = |BallInfo { name, radius, position, walks, .. }| {
        let kind = if walks { "walker" } else { "ball" };
        let body = world.place(position, radius, None);
        let body = body.map_err(|error| Failure::Input(format!("{kind} `{name}`: {error}")))?;
        // The colliders are known here in single precision, which may sink a resting ball by a rounding.
        let rounding = 4.0 * f64::from(f32::EPSILON) * (DVec3::from(position).length() + radius);
        let moved_out = body.moved_out().map(|shift| DVec3::from(shift).length()).filter(|&far| far > rounding);
        Ok(Ball { name: name.to_owned(), kind, radius, center: body.center(), moved_out })
    };
    scene.balls().map(place).collect()
}

fn surface(collider: &ColliderInfo) -> Option<Surface> {
    let place = |y: f64| collider.place(&[[0.0, y, 0.0]], 0.0)[0].map(f64::from);
    match collider.form {
        Form::Plane { normal } => {
            let turn = Quat::from_array(collider.pose(0.0).0).as_dquat();
            Some(Surface::plane(place(0.0), (turn * DVec3::from(normal)).into()))
        }
        Form::Sphere { radius } => Some(Surface::sphere(place(0.0), radius)),
        Form::Capsule { radius, length } => Some(Surface::capsule([-length / 2.0, length / 2.0].map(place), radius)),
        Form::Mesh(mesh) => {
            let points = collider.positions(0.0).iter().map(|point| point.map(f64::from)).collect();
            Some(Surface::mesh(&Mesh::new(points, mesh.triangles().to_vec()).ok()?))
        }
        _ => None,
    }
}
