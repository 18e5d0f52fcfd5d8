//! `organza bench`

mod baseline;
mod detector;
mod figures;
mod report;
mod simulator;

use std::path::{Path, PathBuf};

use baseline::Baseline;
use clap::{Args, value_parser};
use figures::Figures;
use organza::{Form, Scene};
use report::Report;

use super::collide::BroadPhase;
use crate::console::{self, Console};
use crate::failure::{Failure, Result};
use crate::options::AdapterOption;
use crate::plot::Plot;

const EXAMPLES: &str = "\
Examples:
  organza bench --json > before.json
  organza bench --compare before.json
  organza bench --triangles 10k,100k,1m --out sizes.png
  organza bench collide --broad-phase cells,aabb";

/// The workload that times the detector alone, and the scene that can be swept in size.
const COLLIDE: &str = "collide";
const DRAPE: &str = "drape";
const SUITE: [&str; 4] = [DRAPE, "pile", "hit", COLLIDE];
/// Of a sweep and of the detector, unless others are asked for.
const FRAMES: u32 = 10;
const COLLIDE_TRIANGLES: u32 = 50_000;

/// Time scenes by frame and by stage, with no display
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Bench {
    /// TOML files, names from `organza scenes`, or `collide` for the detector alone [default: drape pile hit collide]
    #[arg(value_name = "SCENE")]
    workloads: Vec<PathBuf>,
    /// Time this many frames of each [default: the scene's own; 10 for `collide` and with --triangles]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    frames: Option<u32>,
    /// Change a key of every scene, as `run` does. May repeat
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<String>,
    /// Time a drape in contact, or `collide`, at each of these sizes, such as 10k,100k,1m
    #[arg(long, value_name = "SIZES", value_delimiter = ',', value_parser = triangles)]
    triangles: Vec<u32>,
    /// How `collide` finds candidates: cells on the GPU, or a tree on the CPU; a list times each [default: cells]
    #[arg(long, value_delimiter = ',')]
    broad_phase: Vec<BroadPhase>,
    /// Compare with a run that was saved from --json
    #[arg(long, value_name = "FILE")]
    compare: Option<PathBuf>,
    /// Plot time against size to this .png or .svg
    #[arg(long, short, value_name = "PATH", requires = "triangles")]
    out: Option<PathBuf>,
    #[command(flatten)]
    adapter: AdapterOption,
}

enum Workload {
    Scene { name: String, scene: Box<Scene> },
    Detector { triangles: u32, broad_phase: BroadPhase },
}

impl Workload {
    fn files(&self) -> &[PathBuf] {
        if let Self::Scene { scene, .. } = self { scene.files() } else { &[] }
    }
}

impl Bench {
    pub fn execute(self, console: &Console) -> Result {
        let workloads = self.plan()?;
        let baseline = self.compare.as_deref().map(Baseline::load).transpose()?;
        let inputs: Vec<_> = workloads.iter().flat_map(Workload::files).chain(&self.compare).cloned().collect();
        let destination = self.out.as_deref().map(|path| Plot::prepare(path, &inputs)).transpose()?;
        let gpu = self.adapter.open()?;
        baseline.iter().for_each(|baseline| baseline.warn_unless_from(gpu.adapter()));

        // One that fails, as the largest of a sweep may, does not cost the others their figures.
        let (mut report, mut failures) = (Report::new(gpu.adapter()), Vec::new());
        for workload in workloads {
            let (name, measured) = match workload {
                Workload::Scene { name, scene } => (name.clone(), simulator::measure(&gpu, name, &scene)),
                Workload::Detector { triangles, broad_phase } => {
                    (COLLIDE.into(), detector::measure(&gpu, triangles, self.frames.unwrap_or(FRAMES), broad_phase))
                }
            };
            match measured {
                Ok(figures) => {
                    failures.extend(figures.fault().map(Failure::Run));
                    let comparison = baseline.as_ref().and_then(|baseline| baseline.compare(&figures));
                    report.results.push(Figures { comparison, ..figures });
                }
                Err(Failure::Input(cause)) => failures.push(Failure::Input(format!("{name}: {cause}"))),
                Err(cause) => failures.push(Failure::Run(format!("{name}: {cause}"))),
            }
        }
        if let Some(destination) = destination.filter(|_| !report.results.is_empty()) {
            match report.plot().save(&destination) {
                Ok(path) => report.outputs.push(path.display().to_string()),
                Err(failure) => failures.push(failure),
            }
        }
        report.errors = failures.iter().map(Failure::to_string).collect();
        console.report(&report)?;
        failures.iter().skip(1).for_each(console::warn);
        failures.into_iter().next().map_or(Ok(()), Err)
    }

    /// Opens every scene first, so that a slip in the last does not wait for the others.
    fn plan(&self) -> Result<Vec<Workload>> {
        let names: Vec<&Path> = match (&self.workloads[..], &self.triangles[..]) {
            ([], []) => SUITE.map(Path::new).into(),
            ([], _) => vec![Path::new(DRAPE)],
            (given, _) => given.iter().map(PathBuf::as_path).collect(),
        };
        let is_detector = |name: &&Path| *name == Path::new(COLLIDE);
        if !self.broad_phase.is_empty() && !names.iter().any(is_detector) {
            return Err(Failure::Input("--broad-phase belongs to the workload `collide`; add it".into()));
        }
        if !self.settings.is_empty() && names.iter().all(is_detector) {
            return Err(Failure::Input("--set changes scenes, and `collide` is none".into()));
        }
        let mut workloads = Vec::new();
        for name in names {
            if is_detector(&name) {
                for &triangles in or_else(&self.triangles, &[COLLIDE_TRIANGLES]) {
                    let phases = or_else(&self.broad_phase, &[BroadPhase::Cells]);
                    workloads.extend(phases.iter().map(|&broad_phase| Workload::Detector { triangles, broad_phase }));
                }
            } else if self.triangles.is_empty() {
                workloads.push(self.workload(name.display().to_string(), Scene::open(name, &self.settings)?)?);
            } else if name == Path::new(DRAPE) {
                for &triangles in &self.triangles {
                    workloads.push(self.workload("drape in contact".into(), self.drape_in_contact(triangles)?)?);
                }
            } else {
                let name = name.display();
                return Err(Failure::Input(format!("--triangles sweeps only `drape` and `collide`, not {name}")));
            }
        }
        Ok(workloads)
    }

    fn workload(&self, name: String, mut scene: Scene) -> Result<Workload> {
        scene.set_frames(self.frames.unwrap_or(scene.frames()));
        if scene.frames() == 0 {
            return Err(Failure::Input(format!("{name} has no frame to time; give --frames")));
        }
        scene.warnings().iter().for_each(console::warn);
        Ok(Workload::Scene { name, scene: Box::new(scene) })
    }

    /// The drape at another fineness, with its sheet so near the sphere that it lands in the first frame.
    fn drape_in_contact(&self, triangles: u32) -> Result<Scene> {
        let plain = Scene::built_in(DRAPE)?;
        let sheet = plain.cloths().next().expect("the drape has a cloth");
        let tops = plain.colliders().filter_map(|collider| match collider.form {
            Form::Sphere { radius } => Some(f64::from(collider.pose(0.0).1[1]) + radius),
            _ => None,
        });
        let cells = (f64::from(triangles) / 2.0).sqrt().round();
        let width = -2.0 * sheet.mesh.points()[0][0];
        // Cloth thicker than its edges are long would rest against its own neighbours.
        let thickness = sheet.thickness.min(0.5 * width / cells);
        let own = [
            format!("frames={FRAMES}"),
            format!("cloth.0.grid.vertices={}", cells + 1.0),
            format!("cloth.0.thickness={thickness}"),
            format!("cloth.0.position.1={}", tops.fold(0.0, f64::max) + 0.75 * thickness),
        ];
        Ok(Scene::open(DRAPE, &[&own[..], &self.settings].concat())?)
    }
}

fn or_else<'a, T>(given: &'a [T], default: &'a [T]) -> &'a [T] {
    if given.is_empty() { default } else { given }
}

/// Reads a size such as `500`, `10k` or `1.5m`.
fn triangles(text: &str) -> Result<u32, &'static str> {
    let text = text.trim().to_lowercase();
    let scaled = [('k', 1e3), ('m', 1e6)].into_iter().find_map(|(unit, scale)| Some((text.strip_suffix(unit)?, scale)));
    let (digits, scale) = scaled.unwrap_or((&text, 1.0));
    let count = digits.parse().ok().map(|number: f64| number * scale).filter(|count| (100.0..=15e6).contains(count));
    count.map(|count| count.round() as u32).ok_or("expected a number of triangles from 100 to 15m, such as 10k")
}
