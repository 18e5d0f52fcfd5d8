//! `organza compare`

mod balls;
mod film;
mod judge;
mod panel;
mod report;
mod solids;
mod sweep;
mod trial;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use organza::Adapter;
use organza::results::{Destination, Ending};

use crate::console::{self, Console};
use crate::failure::{Failure, Result};
use crate::options::{AdapterOption, SceneOptions, epsilon, picture_size};
use crate::{interrupt, plot};
use film::Film;
pub use judge::Judge;
use report::{Report, Run};
use sweep::SweepOptions;
use trial::{Purpose, Trials};

const EXAMPLES: &str = "\
Examples:
  organza compare --out wall.gif --out wall.png
  organza compare shot --out shot.gif
  organza compare star --modes none,dcd,ccd --speeds 0.1,1,10
  organza compare mine.toml --substeps 1,4,16 --out mine.csv";

/// Run a scene with discrete and with continuous detection, and count what passes through
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Compare {
    /// A TOML file, or a name from `organza scenes`
    #[arg(default_value = "wall")]
    scene: PathBuf,
    /// Write the table as .csv or .json, a plot as .png or .svg, or the modes side by side as .gif. May repeat
    #[arg(long, short, value_name = "PATH")]
    out: Vec<PathBuf>,
    #[command(flatten)]
    sweep: SweepOptions,
    /// How far the cubic test widens the time window and the elements when it is asked about the passages
    #[arg(long, default_value = "1e-6", value_parser = epsilon, allow_negative_numbers = true)]
    epsilon: f32,
    #[command(flatten)]
    changes: SceneOptions,
    /// The size of each mode's part of the animation in pixels
    #[arg(long, value_name = "WxH", default_value = "480x360", value_parser = picture_size)]
    size: [u32; 2],
    #[command(flatten)]
    adapter: AdapterOption,
}

impl Compare {
    pub fn execute(self, console: &Console) -> Result {
        let outputs = self.out.iter().map(|path| destination(path)).collect::<Result<Vec<_>>>()?;
        let scene = self.changes.open(&self.scene)?;
        let sweep = self.sweep.plan(&scene)?;
        outputs.iter().try_for_each(|output| output.prepare_sparing(scene.files()))?;
        let film_folder = outputs.iter().find(|output| output.extension() == "gif").map(Destination::folder);

        let gpu = self.adapter.open()?;
        let mut trials = Trials::new(&gpu, &scene, self.epsilon);
        let warnings = trials.warnings()?;
        warnings.iter().for_each(console::warn);
        interrupt::catch()?;
        let (mut runs, mut films) = (Vec::new(), Vec::new());
        // Backwards, so that CCD, which notices every meeting, sets the length of the runs at each speed.
        for (index, &setting) in sweep.settings.iter().rev().enumerate() {
            console::note(format_args!("Run {} of {}: {setting}", index + 1, sweep.settings.len()));
            let folder = film_folder.filter(|_| sweep.shows(setting));
            let mut film = folder.map(|folder| Film::new(&scene, setting, folder)).transpose()?;
            runs.insert(0, Run { setting, outcome: trials.run(setting, Purpose::Table(film.as_mut()))? });
            films.splice(..0, film);
        }

        let dcd_needs = sweep.measure_needs(&runs, &mut trials)?;
        let mut report = Report {
            scene: self.scene.display().to_string(),
            adapter: gpu.adapter().name.clone(),
            fps: scene.fps(),
            epsilon: self.epsilon,
            warnings,
            runs,
            dcd_fails_from: dcd_needs.first().map(|need| need.speed),
            dcd_needs,
            outputs: Vec::new(),
        };
        // A run that broke off or a file that cannot be written costs neither the others nor the table.
        let broken = |run: &Run| Some(Failure::Run(format!("{}: {}", run.setting, run.outcome.error.as_ref()?)));
        let mut failures: Vec<_> = report.runs.iter().filter_map(broken).collect();
        for output in &outputs {
            match self.save(output, &report, &films, gpu.adapter()) {
                Ok(path) => report.outputs.push(path.display().to_string()),
                Err(failure) => failures.push(failure),
            }
        }
        console.report(&report)?;
        let last = failures.pop();
        failures.iter().for_each(console::warn);
        last.map_or(Ok(()), Err)
    }

    fn save(&self, output: &Destination, report: &Report, films: &[Film], adapter: &Adapter) -> Result<PathBuf> {
        let write = |fill: &dyn Fn(&mut dyn Write) -> io::Result<()>| {
            let mut draft = output.draft()?;
            draft.write(0, |file| fill(file))?;
            Ok(draft.publish(Ending::Whole)?)
        };
        match output.extension().as_str() {
            "csv" => write(&|mut file| report.write_csv(&mut file)),
            "json" => write(&|file| writeln!(file, "{}", serde_json::to_string_pretty(report)?)),
            "gif" => film::save(films, adapter, self.size, output),
            _ => report.plot().save(output),
        }
    }
}

fn destination(path: &Path) -> Result<Destination> {
    let destination = Destination::new(path)?;
    let known = [&["csv", "json", "gif"][..], &plot::EXTENSIONS].concat();
    if known.contains(&destination.extension().as_str()) && !destination.is_numbered() {
        return Ok(destination);
    }
    Err(Failure::Input(format!("cannot write {}: name one file that ends in .{}", path.display(), known.join(", ."))))
}
