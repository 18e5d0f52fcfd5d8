//! Eases freed cloth back towards where it was, and opens the gaps around it to the clearance.

use glam::DVec3;

use super::demand::{guards, places};
use super::state::State;

/// Sweeps over the guards in a round.
const SWEEPS: usize = 12;
/// The share of its neighbours' displacement that a vertex follows. Less is nearer the input, and more is smoother.
const FOLLOWING: f64 = 0.9;

/// Runs `easing` rounds that do both, and then `opening` rounds for the gaps alone. It adds no fault.
pub fn settle(state: &mut State, easing: usize, opening: usize) {
    let topology = state.topology;
    for round in 0..easing + opening {
        let eases = round < easing;
        let faults = state.faults();
        let mut movable = state.movable.clone();
        faults.iter().flat_map(|fault| fault.vertices).for_each(|vertex| movable[vertex as usize] = false);
        let mut active = topology.around(state.moved_from(&state.start), usize::from(round == 0));
        active.retain(|&vertex| movable[vertex as usize]);
        let longest = state.clearance * if eases { 2.0 } else { 0.5 };
        let stride = |vertex: u32| longest.min(topology.spacings[vertex as usize] / 4.0);
        let guards = guards(state, &active, stride);

        let mut steps = vec![DVec3::ZERO; state.points.len()];
        for sweep in 0..SWEEPS {
            if eases && sweep < SWEEPS / 2 {
                for &vertex in &active {
                    let shift = |vertex: usize| state.points[vertex] - state.start[vertex];
                    let due = FOLLOWING * topology.mean_around(vertex, |other| shift(other) + steps[other]);
                    steps[vertex as usize] = (due - shift(vertex as usize)).clamp_length_max(stride(vertex));
                }
            }
            guards.iter().for_each(|guard| guard.meet(&mut steps, &movable));
        }
        let before = state.points.clone();
        state.place(places(state, &steps, |vertex| 2.0 * stride(vertex)));
        // Old faults have not moved, so a fault that has is new. Each pass takes at least one vertex back.
        loop {
            let vertices = state.faults().into_iter().flat_map(|fault| fault.vertices);
            let strayed: Vec<_> =
                vertices.filter(|&vertex| state.points[vertex as usize] != before[vertex as usize]).collect();
            if strayed.is_empty() {
                break;
            }
            state.place(strayed.into_iter().map(|vertex| (vertex, before[vertex as usize])));
        }
    }
}
