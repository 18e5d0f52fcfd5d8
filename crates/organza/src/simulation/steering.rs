//! What a program may change between steps: where pins, colliders and walkers go, and a hand that pulls the cloth.

use bytemuck::{Pod, Zeroable};
use glam::DVec3;

use super::Simulation;
use crate::gpu::layout::{NONE, Tie, Vertex};
use crate::model::Source;
use crate::scene::{Lead, Motion};
use crate::{BallId, ClothId, ColliderId, Error, Keyframe, Result, Scene};

/// The hand's spring would swing the whole cloth at this angular frequency, 1/s.
const HAND_FREQUENCY: f64 = 40.0;
/// It can accelerate the whole cloth this much, m/s².
const HAND_ACCELERATION: f64 = 60.0;
/// In metres, and in metres a second.
const LARGEST: f64 = 1e4;

/// Keys that replace those of a pin or collider. Snapshots store it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(super) struct Leg {
    /// A cloth and its pin, or NONE and a collider.
    mover: [u32; 2],
    keys: [[f64; 7]; 2],
}

/// The legs in force, each with the scene's own motion that it replaced.
#[derive(Default)]
pub(super) struct Steering(Vec<(Leg, Motion)>);

impl Steering {
    pub fn legs(&self) -> Vec<Leg> {
        self.0.iter().map(|&(leg, _)| leg).collect()
    }

    /// Returns whether the mover was still until now.
    fn take(&mut self, scene: &mut Scene, leg: Leg) -> Result<bool> {
        let motion = motion_of(scene, leg.mover)?;
        let replaced = std::mem::replace(motion, motion.along(leg.keys.map(Keyframe::from_numbers)));
        let was_still = replaced.is_still();
        match self.0.iter_mut().find(|(other, _)| other.mover == leg.mover) {
            Some((earlier, _)) => *earlier = leg,
            None => self.0.push((leg, replaced)),
        }
        Ok(was_still)
    }

    /// Puts these legs in force, and no others.
    pub fn reset(&mut self, scene: &mut Scene, legs: &[Leg]) -> Result<()> {
        for (leg, own) in self.0.drain(..) {
            *motion_of(scene, leg.mover)? = own;
        }
        legs.iter().try_for_each(|&leg| self.take(scene, leg).map(drop))
    }
}

fn motion_of(scene: &mut Scene, [cloth, index]: [u32; 2]) -> Result<&mut Motion> {
    let refuse = |why: &str| Err(Error::Invalid(why.into()));
    if cloth == NONE {
        return match scene.colliders.get_mut(index as usize) {
            Some(collider) if collider.rooms.is_empty() => Ok(&mut collider.motion),
            Some(_) => refuse("a collider in a room cannot move"),
            None => refuse("the collider is from another scene"),
        };
    }
    match scene.cloths.get_mut(cloth as usize).and_then(|cloth| cloth.pinned.get_mut(index as usize)) {
        Some((_, hold)) => match &mut hold.lead {
            Lead::Keys(motion) => Ok(motion),
            _ => refuse("the pin follows a collider; move that instead"),
        },
        None => refuse(&format!("the cloth has no pin {index}; its pins are counted from 0, in the order given")),
    }
}

fn bounded(what: &str, vector: [f64; 3]) -> Result<DVec3> {
    if vector.iter().all(|value| value.abs() <= LARGEST) {
        return Ok(vector.into());
    }
    Err(Error::Invalid(format!("{what} must be within ±{LARGEST} on each axis, not {vector:?}")))
}

impl Simulation {
    /// Leads a collider from where it is now to `key`, in place of its own keys. It then stays there.
    ///
    /// # Errors
    /// If the key's time is not later than [`Self::time`], or the collider is in a room.
    pub fn move_collider(&mut self, collider: ColliderId, key: Keyframe) -> Result<()> {
        self.lead([NONE, collider.0 as u32], key)
    }

    /// The same for one of a cloth's pins, counted from 0 in the order in which they were given.
    ///
    /// # Errors
    /// If the key's time is not later than [`Self::time`], or there is no such pin, or it follows a collider.
    pub fn move_pin(&mut self, cloth: ClothId, pin: u32, key: Keyframe) -> Result<()> {
        self.lead([cloth.0 as u32, pin], key)
    }

    fn lead(&mut self, mover: [u32; 2], key: Keyframe) -> Result<()> {
        let keys = motion_of(&mut self.scene, mover)?.leg_to(self.time, key)?.map(Keyframe::to_numbers);
        if self.steering.take(&mut self.scene, Leg { mover, keys })? { self.reload() } else { Ok(()) }
    }

    /// Takes a walker off its route, and has it walk at this velocity, m/s, from now on.
    ///
    /// # Errors
    /// If it is no walker of this scene, or the velocity is not finite.
    pub fn walk(&mut self, walker: BallId, velocity: [f64; 3]) -> Result<()> {
        if self.scene.balls.get(walker.0).is_none_or(|ball| ball.route.is_none()) {
            return Err(Error::Invalid("only a walker of this scene can be steered".into()));
        }
        self.balls.steer(walker.0, bounded("a walker's velocity", velocity)?);
        Ok(())
    }

    /// Pulls one vertex towards a point in world space, as a hand would, until [`Self::let_go`] or a restore.
    /// The force is at most about six times the cloth's weight, and collisions hold.
    ///
    /// # Errors
    /// If no face of the cloth has that vertex, or the point is not finite.
    pub fn pull(&mut self, cloth: ClothId, vertex: u32, to: [f64; 3]) -> Result<()> {
        let to = bounded("the point to pull to", to)?;
        let source = self.outline.sources.get(cloth.0).and_then(|sources| sources.get(vertex as usize));
        let Some(&Source::Vertex(number)) = source else {
            return Err(Error::Invalid(format!("no face of the cloth has a vertex {vertex}")));
        };
        let (mass, hand) = (self.outline.masses[cloth.0], self.outline.hand);
        let point = (to - self.outline.origin).as_vec3();
        let anchor = Vertex { start: point, end: point, ..Vertex::zeroed() };
        self.workspace.write("vertices", hand as usize * size_of::<Vertex>(), &[anchor])?;
        let spring = Tie::between(number, hand, (mass * HAND_FREQUENCY * HAND_FREQUENCY) as f32);
        self.collisions.pull(&mut self.workspace, Tie { strength: (mass * HAND_ACCELERATION) as f32, ..spring })?;
        self.hand = Some((cloth, vertex, to.into()));
        Ok(())
    }

    /// Ends a pull.
    pub fn let_go(&mut self) {
        self.hand = None;
        self.collisions.let_go();
    }
}
