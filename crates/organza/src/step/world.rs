//! The host's side of one world.

use super::engine::Engine;
use super::surfaces::Surfaces;
use crate::bodies::Balls;
use crate::error::Result;
use crate::gpu::layout::{Motion, Spring, Step, Vertex};
use crate::model::ModelInfo;
use crate::solve::Wind;
use crate::state::buffers::{MOTIONS, VERTICES};
use crate::state::{Episode, Fingerprint, Problem, State, SteeredScene, Unprotected, Warnings};

pub(crate) struct World {
    /// In the engine's buffers.
    pub index: usize,
    pub scene: SteeredScene,
    pub fingerprint: Fingerprint,
    pub info: ModelInfo,
    pub balls: Balls,
    pub state: State,
    pub warnings: Warnings,
    pub(super) surfaces: Surfaces,
    pub(super) wind: Wind,
    /// What all substeps share.
    pub(super) constants: Step,
    /// The spring by which a user drags a vertex.
    pub(super) drag: Option<Spring>,
    /// Whether the next substep has to upload the springs.
    pub(super) springs_changed: bool,
}

impl World {
    pub fn set_drag(&mut self, spring: Option<Spring>) {
        (self.drag, self.springs_changed) = (spring, true);
    }

    pub(super) fn warn_of_unprotected(&mut self, place: &Unprotected, frames: [u64; 2]) {
        let seen = Episode::new(Problem::Unprotected(place.cause), place.pairs as f32, place.time, frames);
        let seen = Episode { objects: place.objects.to_vec(), position: Some(place.position), ..seen };
        self.warnings.add(seen, self.scene.fps());
    }

    pub async fn read_vertices(&self, engine: &mut Engine) -> Result<Vec<Vertex>> {
        engine.workspace.read(VERTICES, self.index, 0..self.info.vertices).await
    }

    pub async fn read_motions(&self, engine: &mut Engine) -> Result<Vec<Motion>> {
        engine.workspace.read(MOTIONS, self.index, 0..self.info.vertices).await
    }

    /// Uploads these as the world's vertices, with its present pins, grippers and collider motions applied.
    pub fn write_vertices(
        &mut self,
        engine: &mut Engine,
        vertices: &mut [Vertex],
        motions: &mut [Motion],
    ) -> Result<()> {
        self.info.constrain((&self.scene, self.state.time), self.state.grippers.held_vertices(), vertices, motions);
        self.springs_changed = true;
        engine.workspace.write(VERTICES, self.index, 0, vertices)?;
        engine.workspace.write(MOTIONS, self.index, 0, motions)?;
        engine.rewind(self.index)
    }

    /// After a pin or a gripper has let go, or the sewing has ended. The forces jump, so BDF2 starts afresh: with its
    /// history the cloth would begin to fall half a substep late.
    pub async fn let_go(&mut self, engine: &mut Engine) -> Result<()> {
        self.state.history.last_duration = 0.0;
        self.update_constraints(engine).await
    }

    /// Applies the constraints again after a pin, gripper or collider has changed. The model and the contacts stay.
    pub async fn update_constraints(&mut self, engine: &mut Engine) -> Result<()> {
        let (mut vertices, mut motions) = (self.read_vertices(engine).await?, self.read_motions(engine).await?);
        self.write_vertices(engine, &mut vertices, &mut motions)
    }
}
