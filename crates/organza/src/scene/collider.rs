//! Rigid things that cloth cannot pass.

use glam::{DAffine3, DVec3};
use organza_geometry::Mesh;

use super::check::{self, Checked, FRICTION, Fault, LENGTH, Span};
use super::motion::{Keyframe, Motion, Pose, Track};
use super::{DEFAULT_FRICTION, look};

/// A rigid obstacle, still or keyframed. Its values are checked when it is added to a [`Scene`](super::Scene).
#[derive(Clone, Debug)]
#[must_use]
pub struct Collider {
    pub(crate) name: String,
    pub(crate) shape: Shape,
    pub(crate) friction: f64,
    pub(super) pose: Pose,
    pub(super) track: Track,
    pub(super) color: Option<[f32; 3]>,
    /// Set while `shape` is the unit cube of a box, which is sized once the size is known to be sound.
    box_size: Option<DVec3>,
}

/// A collider in its own space, before it is placed.
#[derive(Clone, Debug)]
pub(crate) enum Shape {
    /// Through the origin; `normal` has unit length and points to the free side.
    Plane {
        normal: DVec3,
    },
    Sphere {
        radius: f64,
    },
    /// Along Y, with `length` between the centres of its caps.
    Capsule {
        radius: f64,
        length: f64,
    },
    Mesh(Mesh),
}

impl Collider {
    fn new(shape: Shape) -> Self {
        let (pose, track) = Default::default();
        Self { name: String::new(), shape, friction: DEFAULT_FRICTION, pose, track, color: None, box_size: None }
    }

    /// An endless plane through the collider's position. Cloth stays on the side that `normal` points to.
    pub fn plane(normal: [f64; 3]) -> Self {
        Self::new(Shape::Plane { normal: normal.into() })
    }

    /// A solid sphere, m.
    pub fn sphere(radius: f64) -> Self {
        Self::new(Shape::Sphere { radius })
    }

    /// A solid capsule along Y, with `length` between the centres of its caps, m.
    pub fn capsule(radius: f64, length: f64) -> Self {
        Self::new(Shape::Capsule { radius, length })
    }

    /// A box of twelve triangles centred on the collider's position, by its whole size, m.
    pub fn cuboid(size: [f64; 3]) -> Self {
        Self { box_size: Some(size.into()), ..Self::mesh(unit_cube()) }
    }

    /// A two-sided surface (metres, Y up). It may be open and may cross itself.
    pub fn mesh(mesh: Mesh) -> Self {
        Self::new(Shape::Mesh(mesh))
    }

    /// Its name in results and messages. The default is its shape: `sphere`, then `sphere-2` and so on.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Where the shape's origin goes, m.
    pub fn position(mut self, position: [f64; 3]) -> Self {
        self.pose.position = position.into();
        self
    }

    /// Turns the shape about its origin: about X, then Y, then Z, degrees.
    pub fn rotation(mut self, rotation: [f64; 3]) -> Self {
        self.pose.rotation = rotation.into();
        self
    }

    /// Its coefficient of friction, by default 0.4. A pair's is the geometric mean of the two.
    pub fn friction(self, friction: f64) -> Self {
        Self { friction, ..self }
    }

    /// Moves it along keyframes, given in order of time.
    pub fn keys(mut self, keys: impl IntoIterator<Item = Keyframe>) -> Self {
        self.track.keys = keys.into_iter().collect();
        self
    }

    /// The point in world space that keyframes turn about, m. The default is its position.
    pub fn pivot(mut self, pivot: [f64; 3]) -> Self {
        self.track.pivot = Some(pivot.into());
        self
    }

    /// Its colour in pictures: sRGB, each from 0 to 1.
    pub fn color(self, color: [f32; 3]) -> Self {
        Self { color: Some(color), ..self }
    }

    /// From the shape's space to the world, before any motion.
    pub(crate) fn placement(&self) -> DAffine3 {
        self.pose.transform()
    }

    pub(crate) fn motion(&self) -> Motion {
        self.track.motion(self.pose.position)
    }

    pub(super) fn kind(&self) -> &'static str {
        match self.shape {
            Shape::Plane { .. } => "plane",
            Shape::Sphere { .. } => "sphere",
            Shape::Capsule { .. } => "capsule",
            Shape::Mesh(_) if self.box_size.is_some() => "box",
            Shape::Mesh(_) => "mesh",
        }
    }

    pub(super) fn vertex_count(&self) -> usize {
        if let Shape::Mesh(mesh) = &self.shape { mesh.points().len() } else { 0 }
    }

    /// Checks every value and gives the shape its final form.
    pub(super) fn prepare(&mut self) -> Checked {
        self.pose.check()?;
        self.track.check()?;
        FRICTION.check("friction", self.friction)?;
        look::check_color(self.color)?;
        let placement = self.placement();
        match &mut self.shape {
            Shape::Plane { normal } => {
                let fault = || Fault::new("plane.normal", "must be finite and not zero; a floor's is [0, 1, 0]");
                *normal = normal.try_normalize().ok_or_else(fault)?;
            }
            Shape::Sphere { radius } => LENGTH.check("sphere.radius", *radius)?,
            Shape::Capsule { radius, length } => {
                LENGTH.check("capsule.radius", *radius)?;
                Span(0.0, check::MAX_DISTANCE, "m").check("capsule.length", *length)?;
            }
            Shape::Mesh(mesh) => {
                if let Some(size) = self.box_size.take() {
                    LENGTH.check_each("box.size", size.to_array())?;
                    *mesh = unit_cube().map_points(|point| (DVec3::from(point) * size).into());
                }
                check::within_reach(mesh.points().iter().map(|&point| placement.transform_point3(point.into())))?;
            }
        }
        Ok(())
    }
}

fn unit_cube() -> Mesh {
    // Bits 0, 1 and 2 of a corner's number choose its side in X, Y and Z. Faces wind outwards.
    const FACES: [[u32; 4]; 6] = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let corners = (0..8).map(|corner| [0, 1, 2].map(|axis| f64::from((corner >> axis) & 1) - 0.5)).collect();
    let triangles = FACES.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
    Mesh::new(corners, triangles).expect("a cube is a valid mesh")
}
