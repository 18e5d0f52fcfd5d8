//! When Newton's method has done enough, and how many iterations to queue for each of its steps.

use crate::gpu::layout::Status;

/// The error before the first, second and later steps, over the tolerance, from which that step may be the last.
/// A step leaves a small share of the error that it began with, and what is left is mostly at the scale of the mesh.
const ACCEPTED_ERRORS: [f32; 3] = [20.0, 160.0, 320.0];
/// After this many steps, hits are left to the impulses.
const STEPS_FOR_HITS: u32 = 3;
const MOST_STEPS: u32 = 10;
/// An error this many times what the substep may leave will not come right in the steps that remain.
const HOPELESS: f32 = 30.0;
/// The most stretch to leave, over the strain limit.
const ACCEPTED_OVERSTRETCH: f32 = 1.3;

pub(super) fn is_overstretched(status: &Status) -> bool {
    status.overstretch > ACCEPTED_OVERSTRETCH
}

/// Whether to stop after `steps`, for better or worse.
pub(super) fn is_over(steps: u32, status: &Status, cut_short: bool, tolerable_error: f32) -> bool {
    let accepted = ACCEPTED_ERRORS[(steps as usize).min(ACCEPTED_ERRORS.len()) - 1];
    let solved = status.error <= accepted && !cut_short && !is_overstretched(status);
    let late = steps >= STEPS_FOR_HITS;
    (solved && (status.hits == 0 || late)) || (late && status.error > HOPELESS * tolerable_error) || steps >= MOST_STEPS
}

/// Conjugate gradient iterations to queue for a substep's first Newton step, and for its later ones. The GPU stops by
/// itself, but cannot ask for more without a readback.
#[derive(Clone, Copy)]
pub(super) struct CgBudget(pub [u32; 2]);

impl Default for CgBudget {
    fn default() -> Self {
        Self([32; 2])
    }
}

impl CgBudget {
    const RANGE: (u32, u32) = (9, 600);
    /// A solve that ran out of iterations this near its goal is good enough.
    const NEAR_GOAL: f32 = 2.5;

    pub fn of(self, step: u32) -> u32 {
        self.0[usize::from(step > 1)].clamp(Self::RANGE.0, Self::RANGE.1)
    }

    /// Adapts to the iterations that a step used. Returns whether it was cut short and could have more.
    pub fn learn(&mut self, step: u32, used: u32, status: &Status) -> bool {
        let budget = self.of(step);
        let cut_short = used == budget && status.unsolved > Self::NEAR_GOAL;
        self.0[usize::from(step > 1)] = match (cut_short, used == budget) {
            (true, _) => 2 * budget,
            (false, true) => budget + budget / 4,
            (false, false) => (used + 2).max(budget * 7 / 8),
        };
        cut_short && budget < Self::RANGE.1
    }
}
