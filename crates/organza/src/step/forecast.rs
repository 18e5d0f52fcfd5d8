//! Guesses what a substep's solve will need from what the last few did, so that all of it can be queued before one
//! readback. A guess that is too large costs empty dispatches, and one that is too small another readback. Neither
//! changes a result.

use std::collections::VecDeque;

use crate::gpu::layout::{COUNTED_STEPS, Status};

/// The solves that are remembered. Swept bounds last up to this many substeps, so their expiry is among them.
const REMEMBERED: usize = 8;
/// The solves whose median gives the Newton steps, and those from which rebuilds after a Newton step are guessed.
const POLLED: usize = 5;
const RECENT: usize = 2;
/// The solves whose mean gives a Newton step's iterations.
const AVERAGED: usize = 3;
/// Iterations beyond that mean. More would cost more in empty dispatches than they save in readbacks. A round with others
/// queued behind it gets one more, since too few would waste those too.
const SPARE_ITERATIONS: u32 = 2;
/// Conjugate gradients always take three.
const LEAST_ITERATIONS: u32 = 3;
/// All that follows a wrong guess is wasted, so no more are queued at once.
const MOST_ROUNDS: u32 = 4;
/// The Newton steps of a solve with this many searches are not like those of the same number in the last. They are
/// queued one at a time, each with the mean iterations of a step.
const LONG_SOLVE_SEARCHES: u32 = 7;
/// One before the first Newton step, and one after it.
const LEAST_SEARCHES: u32 = 2;

/// A Newton step, a search for contacts and a linearisation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Round {
    /// Of conjugate gradients, or none if there is no step to take before the search.
    pub iterations: Option<u32>,
    /// Whether the kernels that rebuild the pair list are queued.
    pub rebuilds: bool,
}

impl Round {
    /// Rounds that serve each of several worlds.
    pub fn covering(worlds: impl Iterator<Item = Vec<Self>>) -> Vec<Self> {
        let mut all = Vec::new();
        for rounds in worlds {
            all.resize(all.len().max(rounds.len()), Self::default());
            for (shared, own) in all.iter_mut().zip(rounds) {
                shared.iterations = shared.iterations.max(own.iterations);
                shared.rebuilds |= own.rebuilds;
            }
        }
        all
    }
}

/// The statuses with which a world's last solves ended, newest first.
#[derive(Clone, Default)]
pub(super) struct Forecast(VecDeque<Status>);

impl Forecast {
    pub fn observe(&mut self, status: &Status) {
        if status.awaits_search == 0 && status.stepping == 0 {
            self.0.truncate(REMEMBERED - 1);
            self.0.push_front(*status);
        }
    }

    /// What is likely left of a solve that has got as far as `status`.
    pub fn rounds(&self, status: &Status) -> Vec<Round> {
        let mut searches: Vec<u32> = self.0.iter().take(POLLED).map(|past| past.searches).collect();
        searches.sort_unstable();
        let usual = searches.get(searches.len() / 2).copied().unwrap_or(LEAST_SEARCHES);
        let round =
            |search| Round { iterations: Some(self.iterations(search)), rebuilds: self.rebuilds(search, status) };
        let is_long = usual.max(status.searches) >= LONG_SOLVE_SEARCHES;
        let ahead = if is_long { 1 } else { usual.saturating_sub(status.searches).clamp(1, MOST_ROUNDS) };
        let mut rounds: Vec<Round> = (status.searches..status.searches + ahead).map(round).collect();
        let followed = rounds.iter_mut().rev().skip(1).filter_map(|round| round.iterations.as_mut());
        followed.for_each(|iterations| *iterations += 1);
        let (first, so_far) = (&mut rounds[0].iterations, status.cg_iterations);
        if status.awaits_search != 0 {
            *first = None;
        } else if is_long {
            let mean = self.mean_iterations(status);
            *first = Some(if so_far == 0 { mean } else { so_far.max(mean) / 2 } + SPARE_ITERATIONS + 1);
        } else {
            *first = first.map(|usual| usual.saturating_sub(so_far).max(so_far / 3).max(LEAST_ITERATIONS));
        }
        rounds
    }

    /// For the Newton step that comes before a search.
    fn iterations(&self, search: u32) -> u32 {
        let step_of = |past: &Status| (nearest(search, past) as usize).clamp(1, COUNTED_STEPS) - 1;
        let counts = self.0.iter().take(AVERAGED).map(|past| past.step_iterations[step_of(past)]);
        let solves = counts.len().max(1) as u32;
        (counts.sum::<u32>().div_ceil(solves) + SPARE_ITERATIONS).max(LEAST_ITERATIONS)
    }

    /// Of the Newton steps of this solve and the last.
    fn mean_iterations(&self, now: &Status) -> u32 {
        let solves = || self.0.front().into_iter().chain([now]);
        let steps: u32 = solves().map(|solve| solve.searches.saturating_sub(1)).sum();
        solves().map(|solve| solve.earlier_iterations).sum::<u32>() / steps.max(1)
    }

    fn rebuilds(&self, search: u32, now: &Status) -> bool {
        let wanted = |status: &Status, search: u32| status.wanted_rebuilds >> search.min(31) & 1 != 0;
        let mut solves = self.0.iter().take(if search == 0 { REMEMBERED } else { RECENT });
        wanted(now, search) || solves.any(|past| wanted(past, nearest(search, past)))
    }
}

/// A solve that had fewer searches stands in with its last.
fn nearest(search: u32, past: &Status) -> u32 {
    search.min(past.searches - 1)
}

#[cfg(test)]
mod tests {
    use bytemuck::Zeroable;

    use super::*;

    fn round(iterations: Option<u32>, rebuilds: bool) -> Round {
        Round { iterations, rebuilds }
    }

    #[test]
    fn a_solve_is_queued_as_the_last_ones_went_and_taken_up_where_it_stopped() {
        let mut forecast = Forecast::default();
        let step_iterations = [18, 9, 0, 0, 0, 0];
        forecast.observe(&Status { searches: 3, wanted_rebuilds: 0b001, step_iterations, ..Status::zeroed() });
        let begun = Status { awaits_search: 1, ..Status::zeroed() };
        assert_eq!(forecast.rounds(&begun), [round(None, true), round(Some(21), false), round(Some(11), false)]);
        let unsolved = Status { searches: 1, stepping: 1, iterating: 1, cg_iterations: 20, ..Status::zeroed() };
        assert_eq!(forecast.rounds(&unsolved), [round(Some(6), false), round(Some(11), false)]);
        let stale = Status { searches: 2, awaits_search: 1, wanted_rebuilds: 0b100, ..Status::zeroed() };
        assert_eq!(forecast.rounds(&stale), [round(None, true)]);
    }

    #[test]
    fn a_long_solve_is_queued_a_step_at_a_time() {
        let mut forecast = Forecast::default();
        forecast.observe(&Status { searches: 11, earlier_iterations: 200, ..Status::zeroed() });
        let mut third_step = Status { searches: 3, stepping: 1, earlier_iterations: 160, ..Status::zeroed() };
        assert_eq!(forecast.rounds(&third_step), [round(Some(33), false)]);
        third_step.cg_iterations = 100;
        assert_eq!(forecast.rounds(&third_step), [round(Some(53), false)]);
    }

    #[test]
    fn shared_rounds_have_what_any_world_needs() {
        let worlds = [vec![round(None, true)], vec![round(Some(4), false), round(Some(7), false)]];
        assert_eq!(Round::covering(worlds.into_iter()), [round(Some(4), true), round(Some(7), false)]);
    }
}
