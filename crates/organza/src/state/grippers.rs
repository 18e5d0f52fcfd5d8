//! Vertices that a program holds and moves.

use std::collections::HashMap;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::gpu::layout::Target;

/// Identifies a gripper in its world, from [`attach`](crate::Simulation::attach) until it is released.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct GripperId {
    /// How many were attached before it.
    serial: u32,
    /// A checksum of its vertices, so that another world's id does not pass for it by chance.
    tag: u32,
}

#[derive(Clone, Serialize, Deserialize)]
struct Gripper {
    id: GripperId,
    /// The model's numbers, in the order given.
    vertices: Vec<u32>,
    /// Where each is, and is to be at the end of the step, in the kernels' coordinates.
    places: Vec<[f32; 3]>,
    targets: Vec<[f32; 3]>,
}

/// A gripper keeps its slot, by which its reaction is found.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Grippers {
    slots: Vec<Option<Gripper>>,
    attached: u32,
}

impl Grippers {
    pub fn slots(&self) -> usize {
        self.slots.len()
    }

    pub fn ids(&self) -> Vec<GripperId> {
        self.slots.iter().flatten().map(|gripper| gripper.id).collect()
    }

    /// Each gripper's slot and vertices.
    pub fn held_vertices(&self) -> impl Iterator<Item = (usize, &[u32])> {
        self.slots.iter().enumerate().filter_map(|(slot, gripper)| Some((slot, &gripper.as_ref()?.vertices[..])))
    }

    pub fn slot_of(&self, id: GripperId) -> Result<usize> {
        let slot = self.slots.iter().position(|gripper| gripper.as_ref().is_some_and(|gripper| gripper.id == id));
        slot.ok_or_else(|| Error::Invalid("the gripper has been released, or is from another simulation".into()))
    }

    /// Holds vertices where they are.
    pub fn attach(&mut self, vertices: Vec<u32>, place: impl Fn(u32) -> Vec3) -> GripperId {
        let id = GripperId { serial: self.attached, tag: crc32fast::hash(bytemuck::cast_slice(&vertices)) };
        let places: Vec<_> = vertices.iter().map(|&vertex| place(vertex).to_array()).collect();
        let gripper = Some(Gripper { id, vertices, targets: places.clone(), places });
        match self.slots.iter_mut().find(|slot| slot.is_none()) {
            Some(slot) => *slot = gripper,
            None => self.slots.push(gripper),
        }
        self.attached = self.attached.wrapping_add(1);
        id
    }

    pub fn release(&mut self, id: GripperId) -> Result<()> {
        self.slot_of(id).map(|slot| self.slots[slot] = None)
    }

    pub fn set_targets(&mut self, id: GripperId, targets: Vec<[f32; 3]>) -> Result<()> {
        let slot = self.slot_of(id)?;
        let Some(gripper) = &mut self.slots[slot] else { return Ok(()) };
        let (held, given) = (gripper.vertices.len(), targets.len());
        if held != given {
            return Err(Error::Invalid(format!("the gripper holds {held} vertices, but {given} targets were given")));
        }
        let mut first_of = HashMap::new();
        for (index, vertex) in gripper.vertices.iter().enumerate() {
            let first = *first_of.entry(vertex).or_insert(index);
            if targets[first] != targets[index] {
                return Err(Error::Invalid(format!(
                    "targets {first} and {index} differ, but are for one vertex or for two that are welded"
                )));
            }
        }
        gripper.targets = targets;
        Ok(())
    }

    /// Holds each vertex that has been moved at its new place.
    pub fn follow(&mut self, new_place: impl Fn(u32) -> Option<Vec3>) {
        for gripper in self.slots.iter_mut().flatten() {
            for ((&vertex, place), target) in gripper.vertices.iter().zip(&mut gripper.places).zip(&mut gripper.targets)
            {
                if let Some(new) = new_place(vertex) {
                    (*place, *target) = (new.into(), new.into());
                }
            }
        }
    }

    /// Where the vertices are after this share of their way. One that was given twice is listed once.
    pub fn targets(&self, share: f32) -> Vec<Target> {
        let mut targets = Vec::new();
        for Gripper { vertices, places, targets: ends, .. } in self.slots.iter().flatten() {
            let ends = places.iter().zip(ends).map(|(&place, &end)| between(place, end, share));
            targets.extend(ends.zip(vertices).map(|(end, &vertex)| Target { end, vertex }));
        }
        targets.sort_by_key(|target| target.vertex);
        targets.dedup_by_key(|target| target.vertex);
        targets
    }

    /// Advances the stored places by this share of the way to their targets.
    pub fn advance(&mut self, share: f32) {
        for Gripper { places, targets, .. } in self.slots.iter_mut().flatten() {
            places.iter_mut().zip(&*targets).for_each(|(place, &end)| *place = between(*place, end, share).into());
        }
    }

    /// Whether a stored value can be used with a model of so many cloth vertices.
    pub fn fits(&self, cloth_vertices: u32) -> bool {
        self.slots.iter().flatten().all(|Gripper { vertices, places, targets, .. }| {
            [places.len(), targets.len()] == [vertices.len(); 2] && vertices.iter().all(|&at| at < cloth_vertices)
        })
    }
}

/// Exact at the end, and for a vertex that stays.
fn between(place: [f32; 3], end: [f32; 3], share: f32) -> Vec3 {
    Vec3::from(end) + (Vec3::from(place) - Vec3::from(end)) * (1.0 - share)
}
