//! A scene's objects in a renderer.

use organza::results::Recording;
use organza::{Adapter, ClothInfo, ColliderInfo, Form, Pattern, Scene};
use organza_view::{self as view, AdapterChoice, Camera, Image, Object, ObjectId, Renderer};

use crate::failure::{Failure, Result};

/// Colours for cloths that choose none, far enough apart to tell layers from each other.
const DYES: [[u8; 3]; 6] =
    [[196, 62, 58], [52, 110, 168], [226, 172, 58], [66, 140, 102], [134, 84, 156], [222, 122, 62]];

pub struct Stage {
    renderer: Renderer,
    cloths: Vec<ObjectId>,
    colliders: Vec<ObjectId>,
}

impl Stage {
    /// Opens a renderer on `adapter` for pictures of `size` pixels.
    pub fn new(scene: &Scene, adapter: &Adapter, size: [u32; 2]) -> Result<Self> {
        let mut renderer = Renderer::new(&AdapterChoice::new().name(&adapter.name).backend(&adapter.backend), size)?;
        let dyed = scene.cloths().zip(DYES.into_iter().cycle());
        let cloths = dyed.map(|(info, dye)| renderer.add(cloth(&info, dye))).collect::<Result<_, _>>()?;
        let colliders = scene.colliders().map(|info| Ok(renderer.add(collider(&info)?)?)).collect::<Result<_>>()?;
        Ok(Self { renderer, cloths, colliders })
    }

    /// The pictures' width over their height.
    pub fn aspect(&self) -> f32 {
        self.renderer.aspect()
    }

    /// Marks these points in every later picture, in place of the earlier ones.
    pub fn mark(&mut self, points: &[[f32; 3]]) -> Result {
        Ok(self.renderer.set_markers(points)?)
    }

    /// Draws a frame of any recording whose scene has the same objects as this stage's.
    pub fn draw(&mut self, recording: &Recording, frame: usize, camera: &Camera) -> Result<Image> {
        let (scene, time) = (recording.scene(), recording.time(frame)?);
        for (cloth, &id) in scene.cloths().zip(&self.cloths) {
            self.renderer.set_positions(id, &recording.positions(frame, cloth.id)?)?;
        }
        for (collider, &id) in scene.colliders().zip(&self.colliders) {
            let (turn, shift) = collider.pose(time);
            self.renderer.set_transform(id, turn, shift)?;
        }
        Ok(self.renderer.render(camera)?)
    }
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
        Form::Mesh(mesh) => Object::solid(&single(mesh.points()), mesh.triangles()),
        _ => return Err(Failure::Run(format!("cannot draw the shape of collider `{}`", info.name))),
    };
    Ok(match info.color {
        Some(color) => object.color(bytes(color)),
        None => object,
    })
}

fn single(points: &[[f64; 3]]) -> Vec<[f32; 3]> {
    points.iter().map(|point| point.map(|x| x as f32)).collect()
}

fn bytes(color: [f32; 3]) -> [u8; 3] {
    color.map(|channel| (channel * 255.0).round() as u8)
}
