//! The host's part in one world's step: cutting it into substeps, preparing each, and taking over its result.

use super::controller::{Controller, HALVINGS, MOST_HALVINGS, Phase};
use super::engine::Engine;
use super::world::World;
use crate::bodies::{Balls, Proposal, are_alone, put_balls};
use crate::collide::LOOP_CUT_SHORT;
use crate::error::{Error, Result};
use crate::gpu::layout::{BallOutcome, FAULT_LOOP_CUT_SHORT, Status, Step, Vertex};
use crate::model::{LONGEST_SUBSTEP, TILINGS, shrink_pending};
use crate::solve::Dynamics;
use crate::state::buffers::REACTIONS;
use crate::state::{Progress, StepReport, UntanglingSchedule};

/// The length of an unhalved substep, counted in substeps of the shortest length.
const TICKS: u64 = 1 << MOST_HALVINGS;

/// A world while it steps. Each method does the host's part of a phase, and sets the next.
pub(super) struct Stepping<'a> {
    pub world: &'a mut World,
    /// None once the step has ended, or failed.
    pub phase: Option<Phase>,
    pub controller: Controller,
    pub progress: Progress,
    pub failure: Option<Error>,
    /// Where the attempt under way would take the balls.
    proposal: Proposal,
}

impl World {
    pub(super) fn planned_substeps(&self, seconds: f64) -> u32 {
        self.scene.solver.substeps.unwrap_or((seconds / LONGEST_SUBSTEP - 1e-6).ceil().max(1.0) as u32)
    }

    /// Resumes a stopped step of the same length, or else begins one.
    async fn open_step(&mut self, engine: &mut Engine, seconds: f64) -> Result<Progress> {
        if let Some(progress) = self.state.progress.take().filter(|progress| progress.seconds == seconds.to_bits()) {
            return Ok(progress);
        }
        self.untangle_if_due(engine).await?;
        self.state.history.reaction_time = 0.0;
        engine.workspace.clear(REACTIONS, self.index)?;
        Ok(Progress {
            start: self.state.time.to_bits(),
            seconds: seconds.to_bits(),
            ticks: 0,
            report: StepReport::default(),
        })
    }
}

impl<'a> Stepping<'a> {
    pub async fn new(world: &'a mut World, engine: &mut Engine, seconds: f64) -> Result<Self> {
        let progress = world.open_step(engine, seconds).await?;
        let controller = Controller::new(&world.scene.solver, &world.state.history);
        let mut stepping =
            Self { world, phase: None, controller, progress, failure: None, proposal: Proposal::default() };
        stepping.begin_unless_done();
        Ok(stepping)
    }

    fn begin_unless_done(&mut self) {
        self.phase = (self.progress.ticks < self.all_ticks()).then_some(Phase::Begin);
    }

    fn seconds(&self) -> f64 {
        f64::from_bits(self.progress.seconds)
    }

    fn all_ticks(&self) -> u64 {
        u64::from(self.world.planned_substeps(self.seconds())) * TICKS
    }

    /// The length of the substep under way, in ticks.
    fn ticks(&self) -> u64 {
        TICKS >> self.world.state.history.halvings
    }

    /// The same in seconds.
    fn duration(&self) -> f64 {
        self.seconds() * (self.ticks() as f64 / self.all_ticks() as f64)
    }

    /// The same as a share of what is left of the step.
    fn share_of_rest(&self) -> f32 {
        (self.ticks() as f64 / (self.all_ticks() - self.progress.ticks) as f64) as f32
    }

    /// Goes on to [`Phase::Solve`] if the GPU is to begin an attempt.
    pub async fn begin(&mut self, engine: &mut Engine) -> Result<()> {
        let duration = self.duration();
        let World { scene, state, balls, .. } = &mut *self.world;
        self.proposal = balls.propose(scene, &state.balls, duration)?;
        if scene.cloths.is_empty() && !Balls::may_meet_others(scene, &state.balls, duration) {
            state.balls = std::mem::take(&mut self.proposal).states;
            (state.history.last_duration, state.history.pinched) = (0.0, 0);
            return self.advance(engine, true).await;
        }
        if state.history.halvings == MOST_HALVINGS {
            self.proposal.curved.clear();
        }
        if !self.curved_balls_are_alone(engine, |vertex| vertex.start).await? {
            self.world.state.history.halvings += 1;
            return Ok(());
        }
        self.controller = Controller::new(&self.world.scene.solver, &self.world.state.history);
        self.phase = Some(Phase::Solve);
        self.upload_inputs(engine)
    }

    /// The GPU sweeps straight lines. That is enough for a ball that turns within the substep only if it meets nothing
    /// else.
    async fn curved_balls_are_alone(&self, engine: &mut Engine, end: fn(&Vertex) -> glam::Vec3) -> Result<bool> {
        let World { index, scene, info, state, .. } = &*self.world;
        let place = (&mut engine.workspace, *index);
        are_alone(place, (scene, info, &state.balls), &self.proposal.curved, self.duration(), end).await
    }

    /// Uploads the substep's inputs: its uniforms, drivers, targets and springs.
    fn upload_inputs(&mut self, engine: &mut Engine) -> Result<()> {
        let (duration, share) = (self.duration(), self.share_of_rest());
        let Engine { workspace, dynamics, collisions, .. } = engine;
        let World { index, scene, info, state, wind, constants, drag, springs_changed, .. } = &mut *self.world;
        let (world, end) = (*index, state.time + duration);
        let (sewing, sewn_length) = (u32::from(scene.is_sewing(state.time)), scene.sewn_length(end) as f32);
        let step = Step { sewing, sewn_length, shrink_pending: shrink_pending(end), ..*constants };
        dynamics.prepare(world, step, wind.at(end), duration, state.history.last_duration);
        if scene.cloths.is_empty() {
            // The balls may have moved on without the GPU.
            put_balls((workspace, world), info, 0..state.balls.len(), &state.balls)?;
        }
        put_balls((workspace, world), info, self.proposal.curved.iter().copied(), &self.proposal.states)?;
        if info.is_driven(scene) {
            let centers: Vec<_> = self.proposal.states.iter().map(|ball| ball.center).collect();
            Dynamics::drive(workspace, world, &info.drivers.at(scene, info.origin, [state.time, end], &centers))?;
        }
        let targets = [info.pin_targets(scene, [state.time, end]), state.grippers.targets(share)].concat();
        dynamics.set_targets(workspace, world, &targets)?;
        if std::mem::replace(springs_changed, info.pins_are_slack(state.time)) {
            let mut springs = info.springs_at(scene, state.time);
            springs.extend(*drag);
            collisions.set_springs(workspace, world, &springs)?;
        }
        collisions.set_wanted_pairs(workspace, world, scene.solver.detection, state.history.untangling.is_pending())
    }

    /// Takes the status that the kernels of `done` have left.
    pub fn observe(&mut self, engine: &mut Engine, done: Phase, status: &Status, overflowed: bool) -> Result<()> {
        if status.faults & FAULT_LOOP_CUT_SHORT != 0 {
            return Err(Error::Failed(LOOP_CUT_SHORT.into()));
        }
        if !overflowed {
            self.phase = Some(if status.faults == 0 { self.controller.next(done, status) } else { Phase::Halve });
            return Ok(());
        }
        // A shorter substep sweeps past fewer pairs. In a batch that would make the result depend on the other worlds.
        let may_halve = self.world.state.history.halvings < HALVINGS && engine.workspace.worlds() == 1;
        match engine.collisions.grow(&mut engine.workspace, status) {
            Ok(()) => {
                self.progress.report.replays += 1;
                self.abandon(engine)
            }
            Err(Error::TooLarge(_)) if may_halve => self.halve(engine),
            Err(Error::TooLarge(cause)) => Err(Error::Failed(format!("at {:.3} s {cause}", self.world.state.time))),
            Err(error) => Err(error),
        }
    }

    pub fn halve(&mut self, engine: &mut Engine) -> Result<()> {
        if self.world.state.history.halvings == MOST_HALVINGS {
            let has_pressure = self.world.scene.cloths.iter().any(|cloth| cloth.materials.has_pressure());
            return Err(Error::Failed(format!(
                "at {:.4} s the forces are not finite, however short the substep; check the scene's units, speeds and \
                 fabric values{}",
                self.world.state.time,
                if has_pressure { ", and that the fabric can hold its `pressure`" } else { "" }
            )));
        }
        self.progress.report.replays += 1;
        self.world.state.history.halvings += 1;
        self.abandon(engine)
    }

    /// Undoes the attempt under way, if there is one.
    pub fn abandon(&mut self, engine: &mut Engine) -> Result<()> {
        if self.phase.is_none_or(|phase| phase == Phase::Begin) {
            return Ok(());
        }
        self.count_iterations();
        self.phase = Some(Phase::Begin);
        let World { index, info, state, .. } = &*self.world;
        put_balls((&mut engine.workspace, *index), info, self.proposal.curved.iter().copied(), &state.balls)?;
        engine.rewind(*index)
    }

    fn count_iterations(&mut self) {
        let (report, controller) = (&mut self.progress.report, &self.controller);
        report.newton_iterations += controller.newton_steps;
        report.cg_iterations += controller.cg_iterations;
        report.hits += controller.hits;
    }

    /// Stays in [`Phase::Commit`] if the GPU may commit.
    pub async fn check_commit(&mut self, engine: &mut Engine) -> Result<()> {
        if self.curved_balls_are_alone(engine, |vertex| vertex.end).await? {
            return self.world.report_exempt_pairs(engine, &self.controller.status, &mut self.progress.report).await;
        }
        self.world.state.history.halvings += 1;
        self.abandon(engine)
    }

    /// Takes over a substep that the GPU has committed, with what it made of the balls.
    pub async fn commit(&mut self, engine: &mut Engine, outcomes: &[BallOutcome]) -> Result<()> {
        let (duration, status) = (self.duration(), self.controller.status);
        self.count_iterations();
        self.phase = Some(Phase::Begin);
        let report = &mut self.progress.report;
        report.zones += status.zones;
        report.rebuilds += status.rebuilds;
        report.candidates = report.candidates.max(status.pairs - status.dropped_pairs);
        let springs = engine.collisions.acting_springs(self.world.index);
        report.contacts = report.contacts.max(status.contacts.saturating_sub(springs));
        report.culled_share =
            f64::from(status.culled_faces) / (TILINGS.len() * self.world.info.triangles.max(1)) as f64;
        report.solver_error = report.solver_error.max(status.error.into());

        let World { scene, info, state, balls, .. } = &mut *self.world;
        let corrected = balls
            .correct(scene, &self.proposal.states, outcomes, (info.origin, info.first_ball), duration)
            .map(|corrected| state.balls = corrected);
        (state.history.last_duration, state.history.pinched) = (duration, u32::from(status.hits > 0));
        if status.hits > 0 {
            state.history.untangling = UntanglingSchedule::AFTER_PINCH;
        }
        // The GPU has committed, so the clock moves on even if a ball could not be placed.
        self.advance(engine, self.controller.could_be_longer()).await.and(corrected)?;
        self.world.warn_of_substep(engine, &status).await
    }

    /// Moves the clock to the substep's end.
    async fn advance(&mut self, engine: &mut Engine, could_be_longer: bool) -> Result<()> {
        let (ticks, duration, share) = (self.ticks(), self.duration(), self.share_of_rest());
        self.progress.ticks += ticks;
        self.progress.report.substeps += 1;
        let done = self.progress.ticks as f64 / self.all_ticks() as f64;
        let now = f64::from_bits(self.progress.start) + self.seconds() * done;
        self.begin_unless_done();

        let World { scene, info, state, .. } = &mut *self.world;
        let before = std::mem::replace(&mut state.time, now);
        state.history.reaction_time += duration;
        state.grippers.advance(share);
        if could_be_longer && self.progress.ticks.is_multiple_of(2 * ticks) {
            state.history.halvings = state.history.halvings.saturating_sub(1);
        }
        let mut constraints = info.pins.iter().map(|pin| pin.constraint(scene));
        let is_sewn = scene.is_sewing(before) && !scene.is_sewing(now);
        if is_sewn || constraints.any(|constraint| constraint.is_released(now) && !constraint.is_released(before)) {
            self.world.let_go(engine).await?;
        }
        Ok(())
    }
}
