//! `organza run`

mod keeper;
mod session;
mod summary;

use std::path::PathBuf;

use clap::Args;
use keeper::CheckpointOptions;
use organza::Simulation;
use organza::results::Recording;
use session::Store;
use summary::Summary;

use crate::console::{self, Console};
use crate::failure::Result;
use crate::interrupt;
use crate::options::{AdapterOption, SceneOptions, picture_size};
use crate::outputs::Outputs;
use crate::pictures::Studio;

const EXAMPLES: &str = "\
Examples:
  organza run drape --out drape.gif
  organza run drape --set cloth.sheet.fabric=denim --out denim.png --size 1600x1200
  organza run mine.toml --out mine.npz --out 'frames/mine_####.obj'
  organza run mine.toml --out mine.usda --out report.csv
  organza run mine.toml --out mine.usda --out report.csv --resume mine.usda.checkpoint

A run that stops early keeps any earlier result, and leaves its frames so far in NAME.partial.EXT and a checkpoint.";

/// Simulate a scene, and write its frames or pictures
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Run {
    /// A TOML file, or a name from `organza scenes`
    scene: PathBuf,
    /// Write every frame as .npz, .usda, .glb, .pc2, .gif or a .csv of reports; or the last as .obj, .ply, .vtu or
    /// .png, and each if the name has ####. May repeat
    #[arg(long, short, value_name = "PATH")]
    out: Vec<PathBuf>,
    #[command(flatten)]
    changes: SceneOptions,
    /// The size of pictures in pixels
    #[arg(long, value_name = "WxH", default_value = "800x600", value_parser = picture_size)]
    size: [u32; 2],
    #[command(flatten)]
    adapter: AdapterOption,
    #[command(flatten)]
    checkpoints: CheckpointOptions,
}

impl Run {
    pub fn execute(self, console: &Console) -> Result {
        let outputs = Outputs::new(&self.out)?;
        let scene = self.changes.open(&self.scene)?;
        scene.warnings().iter().for_each(console::warn);
        let resumed = self.checkpoints.resumed(&scene)?;
        outputs.prepare(&scene, resumed.as_ref().map(|resumed| resumed.checkpoint.path()))?;
        let fresh = if resumed.is_some() { None } else { self.checkpoints.fresh(&self.scene, &self.out)? };
        fresh.iter().try_for_each(|checkpoint| checkpoint.spare(scene.files()))?;

        let gpu = self.adapter.open()?;
        let mut simulation = Simulation::new(&gpu, &scene)?;
        simulation.warnings().iter().for_each(console::warn);
        let warnings = [scene.warnings(), simulation.warnings()].concat();
        let mut summary = Summary::new(&self.scene, &scene, gpu.adapter(), warnings);
        let mut studio = Studio::new(gpu.adapter(), self.size);
        drop(gpu);

        let kept = match (resumed, fresh) {
            (Some(resumed), _) => {
                resumed.restore(&mut simulation)?;
                summary.resume(&resumed);
                Some((resumed.recording, resumed.checkpoint))
            }
            (None, Some(checkpoint)) => Some((Recording::new(&scene, checkpoint.folder())?, checkpoint)),
            (None, None) => None,
        };
        let keeper = |checkpoint| self.checkpoints.keeper(checkpoint, !self.out.is_empty());
        let mut store = kept.map(|(recording, checkpoint)| Store { recording, keeper: keeper(checkpoint) });

        interrupt::catch()?;
        let outcome = session::simulate(&scene, &mut simulation, store.as_mut(), &mut summary);
        let stores_nothing = store.is_none();
        let outcome = match store {
            Some(store) => store.close(outcome, simulation, &outputs, &mut studio, &mut summary),
            None => outcome,
        };

        let outcome = summary.conclude(outcome);
        console.report(&summary)?;
        if stores_nothing && outcome.is_ok() {
            let name = self.scene.file_stem().unwrap_or_default().display();
            console::note(format_args!("Nothing was saved. To see it, add --out {name}.gif or --out {name}.png"));
        }
        outcome
    }
}
