//! The closing report of a run.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use organza::{Adapter, Scene, StepReport};
use serde::Serialize;

use crate::console::count;
use crate::failure::Failure;

#[derive(Serialize)]
pub struct Summary {
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    scene: String,
    adapter: Adapter,
    /// Of the cloths.
    vertices: usize,
    triangles: usize,
    fps: f64,
    frames: u64,
    frames_wanted: u32,
    /// Spent in stepping: neither starting up nor writing.
    seconds: f64,
    totals: Totals,
    /// The frames in which some pair was exempt from the promise that nothing crosses.
    unprotected_frames: u64,
    warnings: Vec<String>,
    outputs: Vec<String>,
}

/// The sums of the steps' reports.
#[derive(Default, Serialize)]
struct Totals {
    substeps: u64,
    newton_iterations: u64,
    cg_iterations: u64,
    candidates: u64,
    contacts: u64,
    hits: u64,
    zones: u64,
    replays: u64,
    rebuilds: u64,
    dispatches: u64,
    readbacks: u64,
}

impl Summary {
    pub fn new(name: &Path, scene: &Scene, adapter: &Adapter, warnings: Vec<String>) -> Self {
        Self {
            status: "done",
            error: None,
            scene: name.display().to_string(),
            adapter: adapter.clone(),
            vertices: scene.cloths().map(|cloth| cloth.mesh.points().len()).sum(),
            triangles: scene.cloths().map(|cloth| cloth.mesh.triangles().len()).sum(),
            fps: scene.fps(),
            frames: 0,
            frames_wanted: scene.frames(),
            seconds: 0.0,
            totals: Totals::default(),
            unprotected_frames: 0,
            warnings,
            outputs: Vec::new(),
        }
    }

    pub fn add_frame(&mut self, report: &StepReport, spent: Duration) {
        self.frames += 1;
        self.seconds += spent.as_secs_f64();
        self.unprotected_frames += u64::from(!report.unprotected.is_empty());
        let totals = &mut self.totals;
        totals.substeps += u64::from(report.substeps);
        totals.newton_iterations += u64::from(report.newton_iterations);
        totals.cg_iterations += u64::from(report.cg_iterations);
        totals.candidates += u64::from(report.candidates);
        totals.contacts += u64::from(report.contacts);
        totals.hits += u64::from(report.hits);
        totals.zones += u64::from(report.zones);
        totals.replays += u64::from(report.replays);
        totals.rebuilds += u64::from(report.rebuilds);
        totals.dispatches += u64::from(report.dispatches);
        totals.readbacks += u64::from(report.readbacks);
    }

    pub fn list_outputs(&mut self, paths: &[PathBuf]) {
        self.outputs = paths.iter().map(|path| path.display().to_string()).collect();
    }

    pub fn conclude(&mut self, failure: Option<&Failure>) {
        if let Some(failure) = failure {
            self.status = failure.label();
            self.error = Some(failure.to_string());
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { scene, adapter, vertices, frames, seconds, totals, .. } = self;
        let done = if *frames == u64::from(self.frames_wanted) {
            count(*frames, "frame")
        } else {
            format!("{frames} of {}", count(self.frames_wanted.into(), "frame"))
        };
        write!(out, "{scene}: {done} of {vertices} vertices in {seconds:.1} s")?;
        if *frames > 0 {
            write!(out, " ({:.0} ms a frame)", 1000.0 * seconds / *frames as f64)?;
        }
        writeln!(out, "\n  adapter  {} ({})", adapter.name, adapter.backend)?;
        if adapter.software {
            writeln!(out, "           This is a software adapter: it computes on the CPU.")?;
        }
        let work = [
            (totals.substeps, "substep"),
            (totals.hits, "CCD hit"),
            (totals.zones, "impact zone"),
            (totals.replays, "replay"),
        ];
        writeln!(out, "  solver   {}", work.map(|(number, noun)| count(number, noun)).join(", "))?;
        if self.unprotected_frames > 0 {
            let frames = count(self.unprotected_frames, "frame");
            writeln!(out, "  caution  In {frames} some cloth was unprotected and may cross; the warnings say where.")?;
        }
        self.outputs.iter().try_for_each(|path| writeln!(out, "  wrote    {path}"))
    }
}
