//! One attempt at a substep: solve, respond, fail safe, commit.

use std::ops::ControlFlow::{self, Break, Continue};

use bytemuck::Zeroable;

use super::balls::{Balls, State};
use super::{Simulation, StepReport, newton, sewing};
use crate::gpu::Over;
use crate::gpu::layout::{FAULT_LOOP_CUT_SHORT, Status, Step, Vertex};
use crate::solve::Dynamics;
use crate::{Detection, Error, Result};

/// The error in velocity that a solve aims for, m/s.
const TOLERANCE: f32 = 0.002;
const IMPULSE_ROUNDS: u32 = 4;
/// A substep that took no more Newton steps than this could have been longer.
const EASY_NEWTON_STEPS: u32 = 4;

/// Why an attempt was given up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Setback {
    /// A buffer overflowed, and has been grown.
    Overflow,
    /// The substep is too long for the solve or the impulses.
    TooLong,
    /// A fast ball turns within it, and the GPU sweeps straight lines.
    Crooked,
}

type Attempt<T> = Result<ControlFlow<Setback, T>>;

/// `?` for both layers of an [`Attempt`].
macro_rules! proceed {
    ($attempt:expr) => {
        match $attempt? {
            Continue(value) => value,
            Break(setback) => return Ok(Break(setback)),
        }
    };
}

/// What a substep may leave before it is given up for a shorter one.
#[derive(Clone, Copy)]
pub(super) struct Patience {
    /// Over the tolerance.
    error: f32,
    /// Whether to give up rather than use the fail-safe or pass a strain limit.
    strict: bool,
}

impl Patience {
    pub const STRICT: Self = Self { error: 1e3, strict: true };
    pub const SOLVED: Self = Self { error: 3e3, strict: false };
    /// Anything short of blowing up.
    pub const BOUNDED: Self = Self { error: 1e5, strict: false };
    pub const ENDLESS: Self = Self { error: f32::INFINITY, strict: false };
}

/// How a committed substep went.
pub(super) struct Outcome {
    /// Whether a longer one would likely have done.
    pub easy: bool,
    pub pinched: bool,
}

impl Simulation {
    /// Advances by `duration`, or changes nothing.
    pub(super) fn attempt_substep(
        &mut self,
        duration: f64,
        patience: Patience,
        report: &mut StepReport,
    ) -> Attempt<Outcome> {
        let proposal = self.balls.propose(&self.scene, duration)?;
        if self.scene.cloths.is_empty() && !self.balls.may_meet_others(&self.scene, duration) {
            (self.balls.states, self.time) = (proposal.states, self.time + duration);
            report.substeps += 1;
            return Ok(Continue(Outcome { easy: true, pinched: false }));
        }
        if proposal.is_crooked && self.halvings < super::MOST_HALVINGS {
            return Ok(Break(Setback::Crooked));
        }
        self.set_out(duration, &proposal.states)?;
        if self.collisions.expect_crossings(self.untangling.is_pending()) {
            self.forget_attempt()?;
        }
        let cg_budget = self.cg_budget;
        let before = report.newton_iterations;
        let attempt = self.solve_and_respond(patience, report);
        let Ok(Continue(status)) = attempt else {
            self.cg_budget = cg_budget;
            let forgotten = self.forget_attempt();
            let setback = attempt?.map_continue(|_| Outcome { easy: false, pinched: false });
            return forgotten.map(|()| setback);
        };
        self.report_unprotected(&status, report)?;
        self.settle_balls(duration, &proposal.states)?;
        self.dynamics.commit(&mut self.workspace);
        self.collisions.commit(&status);
        self.time += duration;
        report.substeps += 1;
        report.zones += status.zones;
        report.rebuilds += status.rebuilds;
        report.candidates = report.candidates.max(status.pairs);
        report.contacts = report.contacts.max(status.contacts.saturating_sub(self.collisions.ties()));
        let easy = report.newton_iterations - before <= EASY_NEWTON_STEPS && status.zones == 0;
        Ok(Continue(Outcome { easy, pinched: status.hits > 0 }))
    }

    /// Tells the kernels what holds at the substep's end. `balls` are as proposed for then.
    fn set_out(&mut self, duration: f64, balls: &[State]) -> Result<()> {
        let (time, origin) = (self.time + duration, self.outline.origin);
        let step = Step {
            duration: duration as f32,
            tolerance: TOLERANCE,
            coarse_levels: self.dynamics.coarse_levels(),
            sewing: u32::from(time <= self.outline.sewing_time),
            seam_opening: sewing::opening(time, self.outline.sewing_time),
            ..self.constants
        };
        self.workspace.set("step", &step);
        self.workspace.set("air", &self.wind.at(time));
        if self.scene.cloths.is_empty() {
            // The balls may have moved on without the GPU.
            for (ball, state) in self.balls.states.iter().enumerate() {
                self.workspace.write("vertices", ball * size_of::<Vertex>(), &[(state.center - origin).as_vec3()])?;
            }
        }
        if self.outline.drivers.count == 0 {
            return Ok(());
        }
        Dynamics::drive(
            &mut self.workspace,
            &self.outline.drivers.at(&self.scene, origin, time, &Balls::centers(balls)),
        )
    }

    fn settle_balls(&mut self, duration: f64, proposed: &[State]) -> Result<()> {
        if proposed.is_empty() {
            return Ok(());
        }
        self.workspace.run("report_balls", Over::Items(proposed.len() as u32));
        let outcomes = self.workspace.read("ball_outcomes", proposed.len())?;
        self.balls.correct(&self.scene, proposed, &outcomes, (self.outline.origin, self.outline.first_ball), duration)
    }

    /// Goes back to the committed contacts, clears the faults and demands, and marks the pair list stale.
    pub(super) fn forget_attempt(&mut self) -> Result<()> {
        self.collisions.rewind();
        self.workspace.write("status", 0, &[Status { stale: 1, ..Status::zeroed() }])
    }

    fn solve_and_respond(&mut self, patience: Patience, report: &mut StepReport) -> Attempt<Status> {
        let mut status = proceed!(self.solve(patience, report));
        if status.error > patience.error || (patience.strict && newton::is_overstretched(&status)) {
            return Ok(Break(Setback::TooLong));
        }
        for _ in 0..IMPULSE_ROUNDS {
            if status.hits == 0 {
                break;
            }
            self.collisions.apply_impulses(&mut self.workspace);
            self.collisions.search(&mut self.workspace);
            status = proceed!(self.read_status());
        }
        if status.hits == 0 || self.scene.solver.detection == Detection::Dcd {
            return Ok(Continue(Status { hits: 0, ..status }));
        }
        if patience.strict {
            return Ok(Break(Setback::TooLong));
        }
        self.fail_safe(status)
    }

    fn solve(&mut self, patience: Patience, report: &mut StepReport) -> Attempt<Status> {
        self.dynamics.predict(&mut self.workspace);
        self.collisions.search(&mut self.workspace);
        let (mut newton_steps, mut cg_iterations) = (0, 0);
        loop {
            newton_steps += 1;
            let budget = self.cg_budget.of(newton_steps);
            self.dynamics.linearise(&mut self.workspace);
            self.dynamics.newton_step(&mut self.workspace, budget);
            self.collisions.search(&mut self.workspace);
            let status = proceed!(self.read_status());
            let used = status.cg_iterations - std::mem::replace(&mut cg_iterations, status.cg_iterations);
            report.newton_iterations += 1;
            report.cg_iterations += used;
            report.hits += status.hits;
            let cut_short = self.cg_budget.learn(newton_steps, used, &status);
            if newton::is_over(newton_steps, &status, cut_short, patience.error) {
                return Ok(Continue(status));
            }
        }
    }

    /// Merges impact zones until nothing hits, or until merging changes nothing: what hits then is pinched.
    /// Zones only grow and their anchors only fall, so this ends.
    fn fail_safe(&mut self, mut status: Status) -> Attempt<Status> {
        self.collisions.open_zones(&mut self.workspace);
        loop {
            let changes = status.zone_changes;
            self.collisions.merge_zones(&mut self.workspace);
            self.collisions.search(&mut self.workspace);
            status = proceed!(self.read_status());
            if status.hits == 0 || status.zone_changes == changes {
                return Ok(Continue(status));
            }
        }
    }

    fn read_status(&mut self) -> Attempt<Status> {
        let status: Status = self.workspace.read_one("status")?;
        if status.faults & FAULT_LOOP_CUT_SHORT != 0 {
            return Err(Error::Failed(crate::collide::LOOP_CUT_SHORT.into()));
        }
        match self.collisions.make_room(&mut self.workspace, &status) {
            Ok(true) => Ok(Break(Setback::Overflow)),
            Ok(false) if status.faults == 0 => Ok(Continue(status)),
            Ok(false) => Ok(Break(Setback::TooLong)),
            // A shorter substep sweeps past fewer pairs.
            Err(Error::TooLarge(_)) if self.halvings < super::HALVINGS => Ok(Break(Setback::TooLong)),
            Err(Error::TooLarge(cause)) => Err(Error::Failed(format!("at {:.3} s {cause}", self.time))),
            Err(error) => Err(error),
        }
    }
}
