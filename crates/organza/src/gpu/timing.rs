//! GPU time by stage, from timestamp queries.

use serde::Serialize;
use wgpu::BufferUsages;

use super::{Gpu, Workspace};
use crate::Result;

/// A part of a step, for timing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stage {
    /// Swept boxes and object-cell entries.
    Cells,
    /// The radix sort of the entries.
    Sort,
    /// Candidate pairs from the sorted entries.
    Pairs,
    /// Distances of the candidates.
    Proximity,
    /// Continuous collision detection, and the contacts made from it.
    Ccd,
    /// Forces, the matrix and conjugate gradients.
    Solve,
    /// Contact lists, impulses and impact zones.
    Response,
}

impl Stage {
    /// Every stage, in the order of a step.
    pub const ALL: &[Self] =
        &[Self::Cells, Self::Sort, Self::Pairs, Self::Proximity, Self::Ccd, Self::Solve, Self::Response];
}

/// GPU time spent in each stage.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct StageTimes([f64; Stage::ALL.len()]);

impl StageTimes {
    /// The time of one stage, s.
    pub fn seconds(&self, stage: Stage) -> f64 {
        self.0[stage as usize]
    }
}

/// Laps in one query set, at two timestamps each.
const LAPS_PER_SET: usize = wgpu::QUERY_SET_MAX_QUERIES as usize / 2;

#[derive(Default)]
pub(super) struct Stopwatch {
    sets: Vec<wgpu::QuerySet>,
    laps: Vec<Stage>,
    times: StageTimes,
}

impl Stopwatch {
    pub fn lap(&mut self, gpu: &Gpu, stage: Stage) -> Option<wgpu::ComputePassTimestampWrites<'_>> {
        let (set, index) = (self.laps.len() / LAPS_PER_SET, 2 * (self.laps.len() % LAPS_PER_SET) as u32);
        if set == self.sets.len() {
            let count = wgpu::QUERY_SET_MAX_QUERIES;
            let descriptor = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count };
            self.sets.push(gpu.0.device.create_query_set(&descriptor));
        }
        self.laps.push(stage);
        Some(wgpu::ComputePassTimestampWrites {
            query_set: &self.sets[set],
            beginning_of_pass_write_index: Some(index),
            end_of_pass_write_index: Some(index + 1),
        })
    }
}

impl Workspace {
    /// Starts timing stages, if the adapter has timestamps.
    pub fn start_timing(&mut self) -> bool {
        if self.gpu.0.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            self.stopwatch.get_or_insert_default();
        }
        self.stopwatch.is_some()
    }

    /// The times up to the last read, since the last call.
    pub fn take_times(&mut self) -> Option<StageTimes> {
        self.stopwatch.as_mut().map(|stopwatch| std::mem::take(&mut stopwatch.times))
    }

    pub(super) fn collect_laps(&mut self) -> Result<()> {
        let Some(mut stopwatch) = self.stopwatch.take() else { return Ok(()) };
        let seconds_per_tick = f64::from(self.gpu.0.queue.get_timestamp_period()) * 1e-9;
        for (set, laps) in stopwatch.sets.iter().zip(stopwatch.laps.chunks(LAPS_PER_SET)) {
            let usage = BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC;
            let resolved = self.create("timestamps", laps.len() * size_of::<[u64; 2]>(), usage);
            self.submit(|encoder| encoder.resolve_query_set(set, 0..2 * laps.len() as u32, &resolved, 0))?;
            for (stage, [start, end]) in laps.iter().zip(self.download::<[u64; 2]>(&resolved, laps.len())?) {
                let seconds = end.saturating_sub(start) as f64 * seconds_per_tick;
                stopwatch.times.0[*stage as usize] += seconds;
            }
        }
        stopwatch.laps.clear();
        self.stopwatch = Some(stopwatch);
        Ok(())
    }
}
