//! The scan and the sort on their own, for the project's benchmarks. This is no part of the stable API.

use std::time::{Duration, Instant};

use organza_shaders::Planned;

use crate::gpu::Workspace;
use crate::{Gpu, Result, scan, sort};

/// The wall time of `rounds` scans of values that are already on the GPU.
///
/// # Errors
/// If the device fails.
pub fn time_scan(gpu: &Gpu, values: &[u32], rounds: u64) -> Result<Duration> {
    let mut workspace = Workspace::new(gpu);
    workspace.upload("values", values)?;
    scan::reserve(&mut workspace, values.len())?;
    workspace.plan(Planned::FaceTiles, values.len(), workspace.tile_size())?;
    (0..rounds)
        .map(|_| timed(&mut workspace, "values", |workspace| scan::scan(workspace, "values", Planned::FaceTiles)))
        .sum()
}

/// The same for sorts of (key, value) entries by 32-bit keys.
///
/// # Errors
/// If the device fails.
pub fn time_sort(gpu: &Gpu, entries: &[[u32; 2]], rounds: u64) -> Result<Duration> {
    let mut workspace = Workspace::new(gpu);
    sort::reserve(&mut workspace, entries.len())?;
    let round = |_| {
        sort::load(&mut workspace, entries)?;
        timed(&mut workspace, "entries", |workspace| sort::sort(workspace, u32::BITS))
    };
    (0..rounds).map(round).sum()
}

fn timed(workspace: &mut Workspace, result: &str, work: impl FnOnce(&mut Workspace)) -> Result<Duration> {
    workspace.read_one::<u32>(result)?;
    let started = Instant::now();
    work(workspace);
    workspace.read_one::<u32>(result)?;
    Ok(started.elapsed())
}
