//! The figures of all workloads, as a table or a plot.

use std::fmt;

use organza::Adapter;
use serde::Serialize;

use super::figures::{Clock, Collision, Comparison, Crossings, Figures, Spread};
use crate::console::{cloth_and_balls, count};
use crate::plot::{Axis, Plot, Series, Style};

#[derive(Serialize)]
pub struct Report {
    version: &'static str,
    adapter: Adapter,
    pub results: Vec<Figures>,
    pub errors: Vec<String>,
    pub outputs: Vec<String>,
}

impl Report {
    pub fn new(adapter: &Adapter) -> Self {
        let version = env!("CARGO_PKG_VERSION");
        Self { version, adapter: adapter.clone(), results: Vec::new(), errors: Vec::new(), outputs: Vec::new() }
    }

    /// Time against size, with a line for each workload.
    pub fn plot(&self) -> Plot {
        let mut results: Vec<_> = self.results.iter().collect();
        results.sort_by_key(|figures| (&figures.name, figures.triangles));
        let mut series = Vec::new();
        for sizes in results.chunk_by(|a, b| a.name == b.name) {
            let mut line = |what: &str, spread: fn(&Figures) -> Option<Spread>| {
                let point = |figures: &&Figures| Some([figures.triangles as f64, spread(figures)?.median]);
                let points: Vec<_> = sizes.iter().filter_map(point).collect();
                if !points.is_empty() {
                    series.push(Series::new(format!("{}{what}", sizes[0].name), Style::LineAndDots, points));
                }
            };
            line("", |figures| Some(figures.frame_ms));
            line(", collision", |Figures { collision, .. }| (collision.clock != Clock::Wall).then_some(collision.ms));
            line(", saved", |figures| figures.comparison.as_ref().map(|comparison| comparison.saved_frame_ms));
        }
        let kind = if self.adapter.software { ", a software driver" } else { "" };
        let (x, y) = (Axis::logarithmic("triangles"), Axis::logarithmic("median frame, ms"));
        Plot { title: format!("{}{kind}", self.adapter.name), x, y, series }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "organza {} on {}", self.version, self.adapter)?;
        if self.adapter.software {
            writeln!(out, "This adapter computes on the CPU, so these are not a GPU's figures.")?;
        }
        self.results.iter().try_for_each(|figures| write!(out, "\n{figures}"))?;
        self.outputs.iter().try_for_each(|path| writeln!(out, "\nwrote {path}"))
    }
}

impl fmt::Display for Figures {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let size = cloth_and_balls(self.triangles, "triangles", self.balls);
        writeln!(out, "{}: {size}, {}", self.name, count(self.frames.into(), "frame"))?;
        self.write_table(out)?;
        let Collision { clock, budget_ms, frames_over, met, .. } = self.collision;
        let by = if clock == Clock::Wall { ", by the wall time of whole frames" } else { "" };
        let verdict = if met { "met".to_owned() } else { format!("missed in {}", count(frames_over as u64, "frame")) };
        writeln!(out, "  budget     {budget_ms} ms a frame for collision handling: {verdict}{by}")?;
        if let Some(bytes) = self.gpu_memory_bytes {
            writeln!(out, "  memory     {:.1} MiB on the GPU", bytes as f64 / f64::from(1 << 20))?;
        }
        let repeated = if self.repeatable { "the same in both passes" } else { "NOT the same in both passes" };
        writeln!(out, "  hash       {}, {repeated}", self.hash)?;
        match self.crossings {
            None => {}
            Some(Crossings { frames: 0, .. }) => writeln!(out, "  crossings  none in any frame")?,
            Some(Crossings { frames, most, .. }) => {
                writeln!(out, "  crossings  up to {most}, in {}", count(frames as u64, "frame"))?;
            }
        }
        self.comparison.iter().try_for_each(|Comparison { ratio, same_result, .. }| {
            let result = if *same_result { "the same" } else { "a different" };
            writeln!(out, "  compared   the median frame takes {ratio:.2} times the saved one, with {result} result")
        })
    }
}

impl Figures {
    fn write_table(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "  {:22}{:>11}{:>11}{:>11}{:>11}", "each frame", "median", "95%", "worst", "mean")?;
        let mut row = |label: &str, &Spread { median, p95, worst, mean }: &Spread, digits: usize| {
            writeln!(
                out,
                "  {label:22}{median:11.digits$}{p95:11.digits$}{worst:11.digits$}{mean:11.0$}",
                digits.max(1)
            )
        };
        row("wall ms", &self.frame_ms, 2)?;
        self.comparison.iter().try_for_each(|comparison| row("wall ms, saved", &comparison.saved_frame_ms, 2))?;
        self.tree_ms.iter().try_for_each(|spread| row("wall ms, CPU tree", spread, 2))?;
        if self.collision.clock == Clock::Timestamps {
            row("GPU ms, all collision", &self.collision.ms, 2)?;
        }
        let mut used = self.stage_ms.0.iter().filter(|(_, spread)| spread.worst > 0.0);
        used.try_for_each(|(stage, spread)| row(&format!("GPU ms, {stage}"), spread, 2))?;
        self.per_frame.0.iter().try_for_each(|(name, spread)| row(&name.replace('_', " "), spread, 0))?;
        if self.stage_ms.0.is_empty() {
            writeln!(out, "  stages     not timed: the adapter has no timestamps")?;
        }
        Ok(())
    }
}
