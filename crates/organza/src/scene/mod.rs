//! What is to be simulated: cloths, colliders and their surroundings, in SI units with Y up.

mod air;
mod check;
mod cloth;
mod collider;
mod fabric;
mod file;
mod info;
mod look;
mod motion;
mod pin;
mod solver;
#[cfg(test)]
mod tests;

use glam::DVec3;

pub use air::Air;
use check::{Checked, Fault, Span};
pub use cloth::Cloth;
pub use collider::Collider;
pub(crate) use collider::Shape;
pub use fabric::{Fabric, FabricInfo};
pub use info::{ClothInfo, ColliderInfo, Form};
pub use look::{Camera, Pattern};
pub use motion::Keyframe;
pub(crate) use motion::Motion;
pub use pin::Pin;
pub use solver::{Detection, Solver};

use crate::Result;

const DEFAULT_FRICTION: f64 = 0.4;

/// Identifies a cloth in its scene and in that scene's simulations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClothId(pub(crate) usize);

/// Identifies a collider in its scene and in that scene's simulations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ColliderId(pub(crate) usize);

/// Everything that a simulation starts from. Values are checked on the way in, so a scene is always sound.
#[derive(Clone, Debug)]
pub struct Scene {
    pub(crate) gravity: DVec3,
    pub(crate) linear_damping: f64,
    pub(crate) air: Option<Air>,
    pub(crate) solver: Solver,
    pub(crate) cloths: Vec<Cloth>,
    pub(crate) colliders: Vec<Collider>,
    fps: f64,
    frames: u32,
    camera: Camera,
    warnings: Vec<String>,
}

impl Default for Scene {
    fn default() -> Self {
        Self::new()
    }
}

impl Scene {
    /// An empty vacuum under Earth's gravity, for 120 frames at 60 a second.
    pub fn new() -> Self {
        Self {
            gravity: DVec3::new(0.0, -9.81, 0.0),
            linear_damping: 0.0,
            air: None,
            solver: Solver::default(),
            cloths: Vec::new(),
            colliders: Vec::new(),
            fps: 60.0,
            frames: 120,
            camera: Camera::default(),
            warnings: Vec::new(),
        }
    }

    /// Checks a cloth and adds it.
    pub fn add_cloth(&mut self, mut cloth: Cloth) -> Result<ClothId> {
        if cloth.name.is_empty() {
            cloth.name = self.free_name("cloth", &[]);
        }
        let key = format!("cloth.{}", cloth.name.escape_debug());
        Ok(self.admit_cloth(cloth).map_err(|fault| fault.under(&key))?)
    }

    /// Checks a collider and adds it.
    pub fn add_collider(&mut self, mut collider: Collider) -> Result<ColliderId> {
        if collider.name.is_empty() {
            collider.name = self.free_name(collider.kind(), &[]);
        }
        let key = format!("collider.{}", collider.name.escape_debug());
        Ok(self.admit_collider(collider).map_err(|fault| fault.under(&key))?)
    }

    /// The cloths, in the order in which they were added.
    pub fn cloths(&self) -> impl ExactSizeIterator<Item = ClothInfo<'_>> {
        self.cloths.iter().enumerate().map(|(index, cloth)| ClothInfo::new(ClothId(index), cloth))
    }

    /// The colliders, in the order in which they were added.
    pub fn colliders(&self) -> impl ExactSizeIterator<Item = ColliderInfo<'_>> {
        self.colliders.iter().enumerate().map(|(index, collider)| ColliderInfo::new(ColliderId(index), collider))
    }

    /// Frames a second.
    pub fn fps(&self) -> f64 {
        self.fps
    }

    /// The frames that a run adds to the start.
    pub fn frames(&self) -> u32 {
        self.frames
    }

    /// The acceleration of gravity, m/s².
    pub fn gravity(&self) -> [f64; 3] {
        self.gravity.into()
    }

    /// The solver's settings.
    pub fn solver(&self) -> Solver {
        self.solver
    }

    /// The direction from which pictures are taken.
    pub fn camera(&self) -> Camera {
        self.camera
    }

    /// What was odd in the meshes and values given, though not wrong.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Sets the frames a second.
    pub fn set_fps(&mut self, fps: f64) -> Result<()> {
        FPS.check("fps", fps)?;
        self.fps = fps;
        Ok(())
    }

    /// Sets the frames that a run adds to the start.
    pub fn set_frames(&mut self, frames: u32) {
        self.frames = frames;
    }

    /// Sets the acceleration of gravity, m/s².
    pub fn set_gravity(&mut self, gravity: [f64; 3]) -> Result<()> {
        GRAVITY.check_each("gravity", gravity)?;
        self.gravity = gravity.into();
        Ok(())
    }

    /// Sets a drag on all motion, 1/s. It is not physical, but makes a scene settle sooner.
    pub fn set_linear_damping(&mut self, rate: f64) -> Result<()> {
        LINEAR_DAMPING.check("linear_damping", rate)?;
        self.linear_damping = rate;
        Ok(())
    }

    /// Sets the air, or a vacuum.
    pub fn set_air(&mut self, air: Option<Air>) -> Result<()> {
        air.iter().try_for_each(Air::check).map_err(|fault| fault.under("air"))?;
        self.air = air;
        Ok(())
    }

    /// Sets the solver's settings.
    pub fn set_solver(&mut self, solver: Solver) -> Result<()> {
        solver.check().map_err(|fault| fault.under("solver"))?;
        self.solver = solver;
        Ok(())
    }

    /// Multiplies every cloth's velocity at the start by `factor`.
    pub fn scale_velocities(&mut self, factor: f64) -> Result<()> {
        let scaled = self.cloths.iter().flat_map(|cloth| (cloth.velocity * factor).to_array());
        check::SPEED.check_each("velocity", scaled)?;
        self.cloths.iter_mut().for_each(|cloth| cloth.velocity *= factor);
        Ok(())
    }

    /// The speed of the fastest cloth at the start, m/s.
    pub fn top_speed(&self) -> f64 {
        self.cloths.iter().map(|cloth| cloth.velocity.length()).fold(0.0, f64::max)
    }

    fn admit_cloth(&mut self, mut cloth: Cloth) -> Checked<ClothId> {
        self.check_room(&cloth.name, cloth.mesh.points().len())?;
        cloth.prepare()?;
        self.warn("cloth", &cloth.name, cloth.mesh.warnings());
        self.warn("cloth", &cloth.name, &cloth.doubts());
        self.cloths.push(cloth);
        Ok(ClothId(self.cloths.len() - 1))
    }

    fn admit_collider(&mut self, mut collider: Collider) -> Checked<ColliderId> {
        self.check_room(&collider.name, collider.vertex_count())?;
        collider.prepare()?;
        if let Shape::Mesh(mesh) = &collider.shape {
            self.warn("collider", &collider.name, mesh.warnings());
        }
        self.colliders.push(collider);
        Ok(ColliderId(self.colliders.len() - 1))
    }

    fn warn(&mut self, kind: &str, name: &str, warnings: &[String]) {
        self.warnings.extend(warnings.iter().map(|warning| format!("{kind} `{name}`: {warning}")));
    }

    /// Whether another object of this name and size fits in.
    fn check_room(&self, name: &str, vertices: usize) -> Checked {
        check::name(name)?;
        if self.names().any(|taken| same_name(taken, name)) {
            return Err(Fault::new("name", format!("another cloth or collider is called `{name}`; give each its own")));
        }
        let of_cloths: usize = self.cloths.iter().map(|cloth| cloth.mesh.points().len()).sum();
        let total = vertices + of_cloths + self.colliders.iter().map(Collider::vertex_count).sum::<usize>();
        if total > check::MAX_VERTICES {
            let message = format!("brings the scene to {total} vertices, and the limit is {}", check::MAX_VERTICES);
            return Err(Fault::new("mesh", message));
        }
        Ok(())
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.cloths.iter().map(|cloth| &*cloth.name).chain(self.colliders.iter().map(|collider| &*collider.name))
    }

    /// `stem`, or the first of `stem-2`, `stem-3`, … that is neither taken nor `reserved`.
    fn free_name(&self, stem: &str, reserved: &[&str]) -> String {
        let taken: std::collections::HashSet<_> =
            self.names().chain(reserved.iter().copied()).map(str::to_lowercase).collect();
        let mut candidates = std::iter::once(stem.to_owned()).chain((2..).map(|number| format!("{stem}-{number}")));
        candidates.find(|name| !taken.contains(name)).expect("there are more numbers than names")
    }
}

const FPS: Span = Span(1e-3, 1e6, "");
const GRAVITY: Span = Span(-1e5, 1e5, "m/s²");
const LINEAR_DAMPING: Span = Span(0.0, 1e6, "1/s");

/// Some file systems ignore letter case, so names do too.
fn same_name(a: &str, b: &str) -> bool {
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}
