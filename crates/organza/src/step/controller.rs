//! Decides what one attempt at a substep does next, from the status that the GPU reports. It has no side effects.

use crate::gpu::layout::{FAR_FROM_GOAL, LARGEST_RELATIVE_PART, OVERSTRETCH_SHIFT, Status};
use crate::scene::{Detection, Solver};
use crate::state::History;

/// A substep is halved up to this often for any reason of the retry rule.
pub(super) const HALVINGS: u32 = 3;
/// The limit for a solve that diverges, or to follow a fast ball through a bounce.
pub(crate) const MOST_HALVINGS: u32 = 10;
/// Each halving beyond [`HALVINGS`] takes an error this many times larger again. That bounds the work, and yet a solve
/// that has diverged is not committed.
const FURTHER_FROM_GOAL: f32 = 8.0;
/// No substep is short enough for a pinch, so while one lasts only an error this many times larger halves it.
const PINCH_SLACK: f32 = 8.0;
const IMPULSE_ROUNDS: u32 = 4;
/// A substep that took no more Newton steps than this could have been longer.
const EASY_NEWTON_STEPS: u32 = 4;
/// A strain limit counts as held up to this many hundredths beyond it.
const HELD_OVERSTRETCH: u32 = 15;

/// A world's next phase. A batch runs the earliest phase first, so that its worlds get back in step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Phase {
    /// Give the attempt up for two of half its length.
    Halve,
    /// Newton's method, from wherever the GPU has got to.
    Solve,
    Impulses,
    StartZones,
    MergeZones,
    /// Measure the error again, since the responses have moved the cloth off the solution.
    Linearise,
    Commit,
    /// Start an attempt.
    Begin,
}

impl Status {
    pub(super) fn is_far_from_converged(&self) -> bool {
        self.error_over_goal > FAR_FROM_GOAL
    }

    pub(super) fn breaks_strain_limit(&self) -> bool {
        self.overstretch >> OVERSTRETCH_SHIFT >= HELD_OVERSTRETCH
    }
}

#[derive(Clone, Copy)]
pub(super) struct Controller {
    detection: Detection,
    /// Whether the scene sets the number of substeps.
    fixed: bool,
    halvings: u32,
    pinched: bool,
    impulse_rounds: u32,
    /// The latest status that was read back.
    pub status: Status,
    pub newton_steps: u32,
    /// Summed over the linear solves that have ended.
    pub cg_iterations: u32,
    pub hits: u32,
}

impl Controller {
    /// For an attempt that has its first guess, and goes on with [`Phase::Solve`].
    pub fn new(solver: &Solver, history: &History) -> Self {
        Self {
            detection: solver.detection,
            fixed: solver.substeps.is_some(),
            halvings: history.halvings,
            pinched: history.pinched != 0,
            impulse_rounds: 0,
            status: Status { awaits_search: 1, ..bytemuck::Zeroable::zeroed() },
            newton_steps: 0,
            cg_iterations: 0,
            hits: 0,
        }
    }

    /// The phase after `done`, whose kernels left the status `seen`.
    pub fn next(&mut self, done: Phase, seen: &Status) -> Phase {
        let last = std::mem::replace(&mut self.status, *seen);
        match done {
            Phase::Solve => self.after_solving(seen),
            Phase::Impulses => self.after_impulses(seen),
            // Zones only grow and their anchors' numbers only fall, so this ends. Any hit that is left is a pinch.
            Phase::StartZones | Phase::MergeZones if seen.hits > 0 && seen.zone_changes != last.zone_changes => {
                Phase::MergeZones
            }
            Phase::StartZones | Phase::MergeZones => Phase::Linearise,
            Phase::Linearise => {
                self.status.hits *= u32::from(self.detection == Detection::Ccd);
                if self.should_halve(&self.status) { Phase::Halve } else { Phase::Commit }
            }
            Phase::Halve | Phase::Commit | Phase::Begin => Phase::Begin,
        }
    }

    fn after_solving(&mut self, seen: &Status) -> Phase {
        self.newton_steps = seen.searches.saturating_sub(1);
        (self.cg_iterations, self.hits) = (seen.earlier_iterations, seen.earlier_hits + seen.hits);
        if seen.awaits_search != 0 || seen.stepping != 0 {
            Phase::Solve
        } else if self.should_halve(&Status { hits: 0, ..*seen }) {
            Phase::Halve
        } else if seen.hits > 0 {
            Phase::Impulses
        } else {
            Phase::Commit
        }
    }

    fn after_impulses(&mut self, seen: &Status) -> Phase {
        self.impulse_rounds += 1;
        if seen.hits > 0 && self.impulse_rounds < IMPULSE_ROUNDS {
            Phase::Impulses
        } else if seen.hits > 0 && self.detection == Detection::Ccd && !self.should_halve(seen) {
            Phase::StartZones
        } else {
            Phase::Linearise
        }
    }

    /// The retry rule.
    fn should_halve(&self, status: &Status) -> bool {
        let may = self.halvings < MOST_HALVINGS;
        let extra_halvings = (self.halvings + 1).saturating_sub(HALVINGS);
        let slack = if self.pinched { PINCH_SLACK } else { 1.0 } * FURTHER_FROM_GOAL.powi(extra_halvings as i32);
        let unfinished = (status.hits > 0 || status.breaks_strain_limit()) && !self.fixed && !self.pinched;
        let is_forced = self.pinched || status.breaks_strain_limit();
        let adds_energy = !is_forced && status.error_over_goal > 1.0 && status.error > slack * LARGEST_RELATIVE_PART;
        may && (status.error_over_goal > slack * FAR_FROM_GOAL || adds_energy || (unfinished && extra_halvings == 0))
    }

    /// Whether a longer substep than the one being committed would likely have done.
    pub fn could_be_longer(&self) -> bool {
        let easy = self.newton_steps <= EASY_NEWTON_STEPS && self.status.zones == 0;
        let pinch_allows = self.status.hits > 0 && self.status.error_over_goal < PINCH_SLACK;
        let error_allows =
            self.halvings > HALVINGS && !Self { halvings: self.halvings - 1, ..*self }.should_halve(&self.status);
        easy || pinch_allows || error_allows || self.fixed
    }
}

#[cfg(test)]
mod tests {
    use bytemuck::Zeroable;

    use super::Phase::*;
    use super::*;

    /// The phases of an attempt in which every readback shows `status`, with `zone_changes` rising twice.
    fn phases(solver: Solver, halvings: u32, status: Status) -> Vec<Phase> {
        let mut controller = Controller::new(&solver, &History { halvings, ..History::default() });
        let mut phases = vec![Solve];
        while let Some(&done) = phases.last().filter(|phase| !matches!(phase, Halve | Commit)) {
            let merges = phases.iter().filter(|phase| matches!(phase, StartZones | MergeZones)).count();
            phases.push(controller.next(done, &Status { zone_changes: merges.min(2) as u32, ..status }));
        }
        phases
    }

    #[test]
    fn hits_halve_a_substep_until_only_impact_zones_are_left() {
        let (solver, hit) = (Solver::default(), Status { hits: 1, ..Status::zeroed() });
        assert_eq!(phases(solver, 0, Status::zeroed()), [Solve, Commit]);
        assert_eq!(phases(solver, 0, hit)[1..], [Impulses, Impulses, Impulses, Impulses, Linearise, Halve]);
        let zones = [StartZones, MergeZones, MergeZones, Linearise, Commit];
        assert_eq!(phases(solver, HALVINGS, hit)[5..], zones);
        assert_eq!(phases(solver.substeps(2), 0, hit)[5..], zones);
        assert_eq!(phases(solver.detection(Detection::Dcd), 0, hit)[5..], [Linearise, Commit]);
    }

    #[test]
    fn each_further_halving_takes_a_larger_error() {
        let end = |halvings, times: f32| {
            let status = Status { error_over_goal: times * FAR_FROM_GOAL, ..Status::zeroed() };
            phases(Solver::default(), halvings, status)[1]
        };
        assert_eq!([end(0, 0.9), end(0, 1.1)], [Commit, Halve]);
        assert_eq!([end(HALVINGS, 7.0), end(HALVINGS, 9.0)], [Commit, Halve]);
        assert_eq!(end(MOST_HALVINGS, 1e20), Commit);
    }

    #[test]
    fn a_missed_goal_halves_a_substep_if_its_error_is_large() {
        let end = |halvings, error, error_over_goal| {
            phases(Solver::default(), halvings, Status { error, error_over_goal, ..Status::zeroed() })[1]
        };
        assert_eq!([end(0, 0.5, 2.0), end(0, 0.7, 2.0), end(0, 0.7, 0.9)], [Commit, Halve, Commit]);
        assert_eq!([end(HALVINGS, 4.7, 9.0), end(HALVINGS, 4.9, 9.0)], [Commit, Halve]);
    }

    #[test]
    fn a_substep_is_not_doubled_to_a_length_at_which_its_error_would_halve_it() {
        let grows = |times: f32| {
            let history = History { halvings: HALVINGS + 1, ..History::default() };
            let mut controller = Controller::new(&Solver::default(), &history);
            let status = Status { searches: 11, error_over_goal: times * FAR_FROM_GOAL, ..Status::zeroed() };
            assert_eq!(controller.next(Solve, &status), Commit);
            controller.could_be_longer()
        };
        assert_eq!([grows(7.0), grows(9.0)], [true, false]);
    }

    #[test]
    fn an_error_halves_a_set_substep_with_any_detection() {
        let status = Status { error_over_goal: 1.1 * FAR_FROM_GOAL, ..Status::zeroed() };
        for detection in [Detection::Ccd, Detection::Dcd, Detection::None] {
            assert_eq!(phases(Solver::default().detection(detection).substeps(1), 0, status)[1], Halve);
        }
    }
}
