//! `organza collide`

mod frames;
mod queries;

use std::fs::File;
use std::io::{self, BufWriter};
use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::thread;

use clap::{Args, ValueEnum};
pub use frames::BroadPhase;
use organza::results::{Destination, Ending};
use organza::{Detector, Gpu, Test};
use serde::Serialize;

use crate::console::Console;
use crate::failure::{Failure, Result};
use crate::options::{AdapterOption, epsilon};

const EXAMPLES: &str = "\
Examples:
  organza collide frame1.obj frame2.obj --out hits.csv
  organza collide frame1.ply frame2.ply --first --gap 0.001
  organza collide --queries data.csv --kind edge-edge --test cubic --epsilon 1e-4";

/// Find what collides while a mesh moves from one frame to the next, or answer benchmark queries
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Collide {
    /// The mesh at the start: .obj, .ply, .stl, .gltf or .glb
    #[arg(required_unless_present = "queries", requires = "end")]
    start: Option<PathBuf>,
    /// The same mesh at the end
    end: Option<PathBuf>,
    /// Test the single pairs in these files of Wang et al. 2021 instead. May repeat
    #[arg(long, value_name = "FILE", num_args = 1.., requires = "kind")]
    #[arg(conflicts_with_all = ["start", "first", "broad_phase"])]
    queries: Vec<PathBuf>,
    /// What the queries' four points are
    #[arg(long, conflicts_with = "start")]
    kind: Option<queries::Kind>,
    /// Write the hits, or the queries' answers, to this .csv file
    #[arg(long, short, value_name = "PATH")]
    out: Option<PathBuf>,
    /// How a pair is judged
    #[arg(long, default_value = "conservative")]
    test: TestName,
    /// How far the cubic test widens the time window and the elements, as a share of their size [default: 1e-6]
    #[arg(long, value_parser = epsilon, allow_negative_numbers = true)]
    epsilon: Option<f32>,
    /// Count coming this near as a hit, in the files' units
    #[arg(long, value_name = "DISTANCE", default_value = "0", value_parser = gap, allow_negative_numbers = true)]
    gap: f64,
    /// Write only the earliest hit
    #[arg(long)]
    first: bool,
    /// How candidates are found: cells on the GPU, or a tree of that volume on the CPU
    #[arg(long, default_value = "cells")]
    broad_phase: frames::BroadPhase,
    #[command(flatten)]
    adapter: AdapterOption,
}

#[derive(Clone, Copy, PartialEq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
enum TestName {
    /// Never misses a hit; the simulator's own
    Conservative,
    /// The textbook's roots of the coplanarity cubic; can miss hits
    Cubic,
    /// Looks only at the end
    Dcd,
}

/// How the pairs were judged, as both reports give it.
#[derive(Serialize)]
struct Method {
    adapter: String,
    test: TestName,
    epsilon: Option<f32>,
    gap: f64,
}

impl Collide {
    pub fn execute(self, console: &Console) -> Result {
        self.check_options()?;
        let inputs: Vec<_> = self.start.iter().chain(&self.end).chain(&self.queries).cloned().collect();
        let out = self.out.as_deref().map(|path| csv_destination(path, &inputs)).transpose()?;
        match (&self.start, &self.end, self.kind) {
            (Some(start), Some(end), _) => console.report(&frames::collide(&self, [start, end], out.as_ref())?),
            (_, _, Some(kind)) => console.report(&queries::answer(&self, kind, out.as_ref())?),
            _ => Err(Failure::Input("give two mesh files, or --queries and --kind".into())),
        }
    }

    fn check_options(&self) -> Result {
        let problem = if self.epsilon.is_some() && self.test != TestName::Cubic {
            "--epsilon belongs to the cubic test; add --test cubic"
        } else if self.gap > 0.0 && self.test != TestName::Conservative {
            "only the conservative test keeps a gap; leave out --gap or --test"
        } else if self.test == TestName::Dcd && self.broad_phase != frames::BroadPhase::Cells {
            "the trees give no edge-triangle pairs, which --test dcd needs; leave out --broad-phase"
        } else {
            return Ok(());
        };
        Err(Failure::Input(problem.into()))
    }

    /// Opens the detector while `load` runs on another thread. A fault in the input is told before one in the device.
    fn open_beside<T: Send>(&self, load: impl FnOnce() -> Result<T> + Send) -> Result<(T, Detector, Method)> {
        let (gpu, loaded): (Result<Gpu>, _) = together(|| self.adapter.open(), load);
        let (loaded, gpu) = (loaded?, gpu?);
        let epsilon = (self.test == TestName::Cubic).then(|| self.epsilon.unwrap_or(1e-6));
        let test = match (self.test, epsilon) {
            (_, Some(epsilon)) => Test::Cubic { epsilon },
            (TestName::Dcd, _) => Test::Discrete,
            _ => Test::Conservative,
        };
        let method = Method { adapter: gpu.adapter().name.clone(), test: self.test, epsilon, gap: self.gap };
        Ok((loaded, Detector::new(&gpu).test(test).gap(self.gap), method))
    }
}

fn together<A, B: Send>(here: impl FnOnce() -> A, beside: impl FnOnce() -> B + Send) -> (A, B) {
    thread::scope(|scope| {
        let beside = scope.spawn(beside);
        (here(), beside.join().unwrap_or_else(|panic| resume_unwind(panic)))
    })
}

fn gap(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|gap: &f64| gap.is_finite() && *gap >= 0.0).ok_or("expected a distance of 0 or more")
}

fn csv_destination(path: &Path, inputs: &[PathBuf]) -> Result<Destination> {
    let destination = Destination::new(path)?;
    if destination.extension() != "csv" || destination.is_numbered() {
        return Err(Failure::Input(format!("cannot write {}: give the name of one .csv file", path.display())));
    }
    destination.prepare_sparing(inputs)?;
    Ok(destination)
}

/// Writes the result, if one is wanted, and returns its name.
fn save(
    out: Option<&Destination>,
    fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> Result<Option<String>> {
    let Some(destination) = out else { return Ok(None) };
    let mut draft = destination.draft()?;
    draft.write(0, fill)?;
    Ok(Some(draft.publish(Ending::Whole)?.display().to_string()))
}
