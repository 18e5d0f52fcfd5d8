//! A scene's cloths, colliders and balls as things to draw, in that order.

use organza::results::Recording;
use organza::{ClothInfo, ColliderInfo, Form, Pattern, Scene};
use organza_view::{self as view, Object, Pose};

use crate::failure::{Failure, Result};

/// Colours for cloths that choose none, far enough apart to tell layers from each other.
const DYES: [[u8; 3]; 6] =
    [[196, 62, 58], [52, 110, 168], [226, 172, 58], [66, 140, 102], [134, 84, 156], [222, 122, 62]];
/// A finer mesh is a body or a prop, which should stay solid under its cloth.
const MOST_WALL_TRIANGLES: usize = 500;
/// The sides of a ball, times the root of the number of balls, so that many cost no more to draw than a few.
const BALL_SIDES: f32 = 256.0;

/// Where the simulated things are at one instant.
#[derive(Clone)]
pub struct Moment {
    /// s.
    pub time: f64,
    pub cloths: Vec<Vec<[f32; 3]>>,
    pub centers: Vec<[f32; 3]>,
}

impl Moment {
    pub fn recorded(recording: &Recording, frame: usize) -> Result<Self> {
        let cloths = recording.scene().cloths().map(|cloth| recording.positions(frame, cloth.id));
        let cloths = cloths.collect::<Result<_, _>>()?;
        Ok(Self { time: recording.time(frame)?, cloths, centers: recording.centers(frame)? })
    }

    /// One for each of the scene's [`objects`].
    pub fn poses(self, scene: &Scene) -> Vec<Pose> {
        let colliders = scene.colliders().map(|collider| {
            let (turn, shift) = collider.pose(self.time);
            if collider.deforms() { Pose::Vertices(collider.positions(self.time)) } else { Pose::Rigid(turn, shift) }
        });
        let balls = self.centers.into_iter().map(|center| Pose::Rigid([0.0, 0.0, 0.0, 1.0], center));
        self.cloths.into_iter().map(Pose::Vertices).chain(colliders).chain(balls).collect()
    }
}

pub fn objects(scene: &Scene) -> Result<Vec<Object>> {
    let dyes = DYES.into_iter().cycle();
    let cloths = scene.cloths().zip(dyes.clone()).map(|(info, dye)| Ok(cloth(&info, dye)));
    let sides = (BALL_SIDES / (scene.balls().len() as f32).sqrt()) as u32;
    let balls = scene.balls().zip(dyes.skip(scene.cloths().len()));
    let balls =
        balls.map(|(info, dye)| Ok(Object::ball(info.radius as f32, sides).color(info.color.map_or(dye, bytes))));
    cloths.chain(scene.colliders().map(|info| collider(&info))).chain(balls).collect()
}

fn cloth(info: &ClothInfo, dye: [u8; 3]) -> Object {
    let pattern = match info.pattern {
        Some(Pattern::Plain) => view::Pattern::Plain,
        Some(Pattern::Woven) => view::Pattern::Woven,
        Some(Pattern::Striped) => view::Pattern::Striped,
        _ => view::Pattern::Checked,
    };
    // The pattern is laid out on the mesh as given, so that it turns with the cloth's placement.
    let object = Object::cloth(&single(info.mesh.points()), info.mesh.triangles());
    let object = object.pattern(pattern).color(info.color.map_or(dye, bytes));
    match info.mesh.uvs() {
        Some(uvs) => object.uvs(uvs),
        None => object,
    }
}

fn collider(info: &ColliderInfo) -> Result<Object> {
    let object = match info.form {
        Form::Plane { normal } => Object::plane([0.0; 3], normal.map(|x| x as f32)),
        Form::Sphere { radius } => Object::sphere([0.0; 3], radius as f32),
        Form::Capsule { radius, length } => {
            let half = length as f32 / 2.0;
            Object::capsule([0.0, -half, 0.0], [0.0, half, 0.0], radius as f32)
        }
        Form::Mesh(mesh) if !info.deforms() && mesh.triangles().len() <= MOST_WALL_TRIANGLES => {
            Object::wall(&single(mesh.points()), mesh.triangles())
        }
        Form::Mesh(mesh) => Object::solid(&single(mesh.points()), mesh.triangles()),
        _ => return Err(Failure::Run(format!("cannot draw the shape of collider `{}`", info.name))),
    };
    Ok(match info.color {
        Some(color) => object.color(bytes(color)),
        None => object,
    })
}

pub fn single(points: &[[f64; 3]]) -> Vec<[f32; 3]> {
    points.iter().map(|point| point.map(|x| x as f32)).collect()
}

fn bytes(color: [f32; 3]) -> [u8; 3] {
    color.map(|channel| (channel * 255.0).round() as u8)
}
