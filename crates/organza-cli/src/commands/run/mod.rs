//! `organza run`

mod summary;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use organza::results::{Ending, Recording};
use organza::{Scene, Simulation};
use summary::Summary;

use crate::console::{self, Console};
use crate::failure::Result;
use crate::interrupt;
use crate::options::{AdapterOption, SceneOptions, picture_size};
use crate::outputs::Outputs;
use crate::pictures::Studio;
use crate::progress::Progress;

const EXAMPLES: &str = "\
Examples:
  organza run drape --out drape.gif
  organza run drape --set cloth.sheet.fabric=denim --out denim.png --size 1600x1200
  organza run mine.toml --out mine.npz --out 'frames/mine_####.obj'

A run that stops early keeps any earlier result, and leaves its frames so far in NAME.partial.EXT.";

/// A pinch can last for hundreds of frames, and one warning in this long says enough.
const BETWEEN_WARNINGS: Duration = Duration::from_secs(10);

/// Simulate a scene, and write its frames or pictures
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Run {
    /// A TOML file, or a name from `organza scenes`
    scene: PathBuf,
    /// Write .npz, .gif, .png or .obj; the last two hold the last frame, or each if the name has ####. May repeat
    #[arg(long, short, value_name = "PATH")]
    out: Vec<PathBuf>,
    #[command(flatten)]
    changes: SceneOptions,
    /// The size of pictures in pixels
    #[arg(long, value_name = "WxH", default_value = "800x600", value_parser = picture_size)]
    size: [u32; 2],
    #[command(flatten)]
    adapter: AdapterOption,
}

impl Run {
    pub fn execute(self, console: &Console) -> Result {
        let outputs = Outputs::new(&self.out)?;
        let scene = self.changes.open(&self.scene)?;
        scene.warnings().iter().for_each(console::warn);
        outputs.prepare()?;
        let mut recording = outputs.folder().map(|folder| Recording::new(&scene, folder)).transpose()?;

        let gpu = self.adapter.open()?;
        let mut simulation = Simulation::new(&gpu, &scene)?;
        simulation.warnings().iter().for_each(console::warn);
        let warnings = [scene.warnings(), simulation.warnings()].concat();
        let mut summary = Summary::new(&self.scene, &scene, gpu.adapter(), warnings);
        let mut studio = Studio::new(gpu.adapter(), self.size);

        interrupt::catch()?;
        let mut failure = simulate(&scene, &mut simulation, recording.as_mut(), &mut summary).err();
        drop((simulation, gpu));
        if let Some(recording) = recording.filter(|recording| !recording.is_empty()) {
            let ending = if failure.is_none() { Ending::Whole } else { Ending::Partial };
            let saved = outputs.save(&recording, ending, &mut studio);
            summary.list_outputs(&saved.paths);
            match failure {
                None => failure = saved.failure,
                Some(_) => saved.failure.iter().for_each(console::warn),
            }
        }

        summary.conclude(failure.as_ref());
        console.report(&summary)?;
        if self.out.is_empty() && failure.is_none() {
            let name = self.scene.file_stem().unwrap_or_default().display();
            console::note(format_args!("Nothing was saved. To see it, add --out {name}.gif or --out {name}.png"));
        }
        failure.map_or(Ok(()), Err)
    }
}

fn simulate(
    scene: &Scene,
    simulation: &mut Simulation,
    mut recording: Option<&mut Recording>,
    summary: &mut Summary,
) -> Result {
    let mut record = |simulation: &mut Simulation, frame: u32| -> Result {
        let Some(recording) = recording.as_mut() else { return Ok(()) };
        let cloths = scene.cloths().map(|cloth| simulation.positions(cloth.id)).collect::<Result<Vec<_>, _>>()?;
        Ok(recording.push(f64::from(frame) / scene.fps(), &cloths)?)
    };
    record(simulation, 0)?;
    let mut progress = Progress::new("Simulating", scene.frames().into());
    let mut last_warning: Option<Instant> = None;
    for frame in 1..=scene.frames() {
        interrupt::check()?;
        let started = Instant::now();
        let report = simulation.step(1.0 / scene.fps())?;
        let spent = started.elapsed();
        record(simulation, frame)?;
        summary.add_frame(&report, spent);
        if let [first, others @ ..] = &report.unprotected[..]
            && last_warning.is_none_or(|last| last.elapsed() >= BETWEEN_WARNINGS)
        {
            let more = if others.is_empty() { String::new() } else { format!(" (and {} more)", others.len()) };
            progress.warn(format_args!("frame {frame}: {first}{more}"));
            last_warning = Some(Instant::now());
        }
        progress.advance();
    }
    Ok(())
}
