//! What a program may change between steps. Each call checks all its input before it changes anything.

use bytemuck::Zeroable;
use glam::{DVec3, Vec3};

use super::access::Access;
use crate::error::{Error, Result};
use crate::gpu::Contents;
use crate::gpu::layout::{HingeState, LimitMultiplier, Motion, NONE, Reaction, Spring, Vertex};
use crate::model::ClothMap;
use crate::scene::{BallId, ClothId, Keyframe};
use crate::state::buffers::{HINGE_STATES, LIMIT_MULTIPLIERS, REACTIONS, VERTICES};
use crate::state::{GripperId, Mover};

/// The drag spring is sized so that the whole cloth's mass would oscillate on it at this angular frequency, 1/s.
const DRAG_FREQUENCY: f64 = 40.0;
/// Its force is capped at the whole cloth's mass times this, m/s².
const DRAG_ACCELERATION: f64 = 60.0;
/// The limit on each coordinate of a position, m, and of a velocity, m/s.
const LARGEST: f64 = 1e4;

fn bounded(what: impl FnOnce() -> String, vector: DVec3) -> Result<DVec3> {
    if vector.abs().cmple(DVec3::splat(LARGEST)).all() {
        return Ok(vector);
    }
    let (what, vector) = (what(), vector.to_array());
    Err(Error::Invalid(format!("{what} must be finite and within ±{LARGEST} on each axis, not {vector:?}")))
}

/// `what` is a value's name, such as "position".
fn all_bounded(what: &str, vectors: &[[f32; 3]]) -> Result<Vec<DVec3>> {
    let check = |(index, &vector)| bounded(|| format!("{what} {index}"), Vec3::from_array(vector).as_dvec3());
    vectors.iter().enumerate().map(check).collect()
}

/// The model's number for a vertex of a cloth's mesh.
fn number_of(cloth: &ClothMap, vertex: u32) -> Result<u32> {
    let (mapped, last) = (cloth.vertex_map.get(vertex as usize), cloth.vertex_map.len() - 1);
    mapped.and_then(|mapped| mapped.vertex()).ok_or_else(|| {
        Error::Invalid(format!(
            "no face of the cloth has a vertex {vertex}; its vertices are numbered from 0 to {last}"
        ))
    })
}

impl Access<'_> {
    pub async fn steer(self, mover: Mover, key: Keyframe) -> Result<()> {
        let Self { world, engine } = self;
        if world.scene.steer(mover, world.state.time, key)? {
            world.balls.update_colliders(&world.scene)?;
            world.update_constraints(engine).await?;
        }
        Ok(())
    }

    pub fn walk(self, walker: BallId, velocity: [f64; 3]) -> Result<()> {
        let walker = self.world.scene.ball_index(walker)?;
        if self.world.scene.balls[walker].route.is_none() {
            return Err(Error::Invalid("only a walker of this scene can be steered".into()));
        }
        let state = &mut self.world.state.balls[walker];
        (state.steering, state.waypoint) = (bounded(|| "a walker's velocity".into(), velocity.into())?, NONE);
        Ok(())
    }

    pub fn pull(self, cloth: ClothId, vertex: u32, to: [f64; 3]) -> Result<()> {
        let Self { world, engine } = self;
        let point = world.info.to_local(bounded(|| "the point to pull to".into(), to.into())?);
        let map = &world.info.cloths[world.scene.cloth_index(cloth)?];
        let (number, anchor) = (number_of(map, vertex)?, world.info.drag_anchor);
        let far_end = Vertex { start: point, end: point, ..Vertex::zeroed() };
        engine.workspace.write(VERTICES, world.index, anchor as usize, &[far_end])?;
        let spring = Spring::between(number, anchor, (map.mass * DRAG_FREQUENCY * DRAG_FREQUENCY) as f32);
        world.set_drag(Some(Spring { strength: (map.mass * DRAG_ACCELERATION) as f32, ..spring }));
        Ok(())
    }

    pub async fn set_state(
        self,
        cloth: ClothId,
        positions: &[[f32; 3]],
        velocities: Option<&[[f32; 3]]>,
    ) -> Result<()> {
        let Self { world, engine } = self;
        let cloth = world.scene.cloth_index(cloth)?;
        let (map, name) = (&world.info.cloths[cloth], &world.info.names[cloth]);
        for (what, values) in [("positions", Some(positions)), ("velocities", velocities)] {
            let (count, given) = (map.vertex_map.len(), values.map_or(map.vertex_map.len(), <[_]>::len));
            if given != count {
                return Err(Error::Invalid(format!("`{name}` has {count} vertices, but {given} {what} were given")));
            }
        }
        let positions = all_bounded("position", positions)?;
        let velocities = all_bounded("velocity", velocities.unwrap_or_default())?;

        let (mut vertices, mut motions) = (world.read_vertices(engine).await?, world.read_motions(engine).await?);
        // In reverse, so that the first of several welded vertices counts.
        for (index, mapped) in map.vertex_map.iter().enumerate().rev() {
            let Some(at) = mapped.vertex().map(|at| at as usize) else { continue };
            let start = world.info.to_local(positions[index]);
            let velocity = velocities.get(index).map_or(Vec3::ZERO, |velocity| velocity.as_vec3());
            vertices[at] = Vertex { start, end: start, ..vertices[at] };
            motions[at] = Motion { velocity, velocity_offset: Vec3::ZERO, acceleration: Vec3::ZERO, ..motions[at] };
        }
        let (hinges, triangles, own) = (map.hinges.clone(), map.triangles.clone(), map.vertices.clone());
        engine.workspace.write(HINGE_STATES, world.index, hinges.start, &vec![HingeState::zeroed(); hinges.len()])?;
        engine.workspace.write(
            LIMIT_MULTIPLIERS,
            world.index,
            triangles.start,
            &vec![LimitMultiplier::zeroed(); triangles.len()],
        )?;
        if map.is_sewn && world.scene.is_sewing(world.state.time) && world.scene.dressing_time() > 0.0 {
            world.warnings.messages.push(format!(
                "`{name}` is still being sewn, which draws it towards where its panels were placed; to start from a \
                 state that is sewn already, give the scene `sewing_time = 0`"
            ));
        }
        world.untangle_positions(&mut vertices, &mut |_| {});
        world.state.grippers.follow(|at| own.contains(&(at as usize)).then(|| vertices[at as usize].start));
        (world.state.history.last_duration, world.state.progress) = (0.0, None);
        world.write_vertices(engine, &mut vertices, &mut motions)
    }

    pub async fn attach(self, cloth: ClothId, held: &[u32]) -> Result<GripperId> {
        let Self { world, engine } = self;
        let map = &world.info.cloths[world.scene.cloth_index(cloth)?];
        let numbers: Vec<u32> = held.iter().map(|&vertex| number_of(map, vertex)).collect::<Result<_>>()?;
        if numbers.is_empty() {
            return Err(Error::Invalid("a gripper needs at least one vertex to hold".into()));
        }
        let (mut vertices, mut motions) = (world.read_vertices(engine).await?, world.read_motions(engine).await?);
        if let Some(index) = numbers.iter().position(|&at| motions[at as usize].support != NONE) {
            return Err(Error::Invalid(format!("vertex {} is held already, by a pin or another gripper", held[index])));
        }
        let supports = world.info.gripper_support(world.state.grippers.slots() + 1);
        engine.workspace.fill_one(world.index, Contents::default().with_capacity(REACTIONS, supports))?;
        let gripper = world.state.grippers.attach(numbers, |at| vertices[at as usize].start);
        let support = world.info.gripper_support(world.state.grippers.slot_of(gripper)?);
        engine.workspace.write(REACTIONS, world.index, support, &[Reaction::zeroed()])?;
        world.write_vertices(engine, &mut vertices, &mut motions).map(|()| gripper)
    }

    pub fn move_gripper(self, gripper: GripperId, targets: &[[f32; 3]]) -> Result<()> {
        let targets = all_bounded("target", targets)?.into_iter().map(|target| self.world.info.to_local(target).into());
        let targets = targets.collect();
        self.world.state.grippers.set_targets(gripper, targets)
    }

    pub async fn release(self, gripper: GripperId) -> Result<()> {
        self.world.state.grippers.release(gripper)?;
        self.world.let_go(self.engine).await
    }
}
