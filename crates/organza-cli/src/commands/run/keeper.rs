//! When and where a run writes its checkpoint.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;
use organza::results::{Checkpoint, Recording, Resumed};
use organza::{Scene, Snapshot};

use super::summary::Summary;
use crate::console;
use crate::failure::{Failure, Result};

const USUAL_INTERVAL: Duration = Duration::from_secs(60);

#[derive(Args)]
#[command(next_help_heading = "Long runs")]
pub struct CheckpointOptions {
    /// Go on from this checkpoint, to the same bits as an unbroken run
    #[arg(long, value_name = "FILE", conflicts_with = "checkpoint")]
    resume: Option<PathBuf>,
    /// Where to keep the checkpoint [default: the first --out, with .checkpoint added]
    #[arg(long, value_name = "NAME.checkpoint")]
    checkpoint: Option<PathBuf>,
    /// Write it this often by the clock, or after every frame if 0 [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = interval)]
    checkpoint_every: Option<Duration>,
    /// Leave a checkpoint of the last frame, so that the run can be extended
    #[arg(long)]
    keep_checkpoint: bool,
}

fn interval(text: &str) -> Result<Duration, &'static str> {
    let interval = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    interval.ok_or("expected a number of seconds, 0 or more")
}

impl CheckpointOptions {
    /// The run to go on with, if one was named.
    pub fn resumed(&self, scene: &Scene) -> Result<Option<Resumed>> {
        let Some(path) = &self.resume else { return Ok(None) };
        let resumed = Checkpoint::open(path, scene)?;
        let (reached, wanted) = (resumed.recording.len() - 1, scene.frames());
        if reached > wanted as usize {
            let problem = format!("it is at frame {reached}, and this run ends at {wanted}; raise --frames");
            return Err(Failure::Input(format!("cannot resume from {}: {problem}", path.display())));
        }
        Ok(Some(resumed))
    }

    /// The checkpoint of a new run. One that saves no result has none unless it asks.
    pub fn fresh(&self, scene: &Path, outs: &[PathBuf]) -> Result<Option<Checkpoint>> {
        let path = match (&self.checkpoint, outs.first()) {
            (Some(path), _) => path.clone(),
            (None, Some(out)) => {
                let name = out.file_name().unwrap_or_default().to_string_lossy().replace('#', "");
                out.with_file_name(name + ".checkpoint")
            }
            (None, None) if self.checkpoint_every.is_some() || self.keep_checkpoint => {
                Path::new(scene.file_name().unwrap_or_default()).with_extension("checkpoint")
            }
            (None, None) => return Ok(None),
        };
        if path.is_file() {
            let path = path.display();
            console::warn(format_args!(
                "an earlier run left {path}, which this run's first checkpoint replaces; --resume {path} goes on with it"
            ));
        }
        Ok(Some(Checkpoint::new(path)?))
    }

    /// Without results, the checkpoint is all that a run has to show, so it stays.
    pub fn keeper(&self, checkpoint: Checkpoint, has_results: bool) -> Keeper {
        let interval = self.checkpoint_every.unwrap_or(USUAL_INTERVAL);
        Keeper { checkpoint, interval, last_save: Instant::now(), stays: self.keep_checkpoint || !has_results }
    }
}

pub struct Keeper {
    checkpoint: Checkpoint,
    interval: Duration,
    last_save: Instant,
    /// Even if the run ends well.
    stays: bool,
}

impl Keeper {
    pub fn is_due(&self) -> bool {
        self.last_save.elapsed() >= self.interval
    }

    /// Saves `snapshot`, which is of the recording's last frame.
    pub fn save(&mut self, recording: &mut Recording, snapshot: &Snapshot, summary: &mut Summary) -> Result {
        if self.checkpoint.frame() != Some(recording.len() - 1) {
            self.checkpoint.save(recording, snapshot, &summary.note()?)?;
        }
        summary.set_checkpoint(Some(&self.checkpoint));
        self.last_save = Instant::now();
        Ok(())
    }

    /// Whether the checkpoint is wanted after a run that ended well.
    pub fn stays(&self) -> bool {
        self.stays
    }

    pub fn discard(self, summary: &mut Summary) {
        let path = self.checkpoint.path().to_owned();
        summary.set_checkpoint(None);
        if let Err(cause) = self.checkpoint.remove() {
            console::warn(format_args!("cannot remove {}: {cause}", path.display()));
        }
    }
}
