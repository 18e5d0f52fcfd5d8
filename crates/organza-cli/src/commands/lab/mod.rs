//! `organza lab`

mod cantilever;
mod drape;
mod elastica;
mod hang;
mod incline;
mod measured;
mod report;
mod rig;
mod shadow;

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use measured::Bending;
use organza::results::Destination;
use organza::{Fabric, FabricInfo, Scene};
use report::Report;
use serde::Serialize;

use crate::console::Console;
use crate::failure::{Failure, Result};
use crate::options::AdapterOption;
use crate::plot::Plot;

const EXAMPLES: &str = "\
Examples:
  organza lab --out lab.png                 every test, with lab-cantilever.png and so on
  organza lab cantilever hang --json
  organza lab drape --fabric denim          the drape coefficient of a preset
  organza lab --fabric mine.toml --cloth skirt";

/// Test fabric as a textile lab does, and give the results beside their references
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Lab {
    /// The tests to run [default: all]
    #[arg(value_name = "TEST")]
    tests: Vec<Test>,
    /// Test this preset, or the fabric and friction of this scene's cloth, instead of the lab's own specimens
    #[arg(long, value_name = "PRESET|SCENE")]
    fabric: Option<String>,
    /// Which of the scene's cloths, if it has several
    #[arg(long, value_name = "NAME", requires = "fabric")]
    cloth: Option<String>,
    /// Drape the measured fabrics with one system's bending values [default: both]
    #[arg(long, conflicts_with = "fabric")]
    bending: Option<Bending>,
    /// Plot to this .png or .svg; with several tests, each adds its name, as in lab-hang.png
    #[arg(long, short, value_name = "PATH")]
    out: Option<PathBuf>,
    #[command(flatten)]
    adapter: AdapterOption,
}

#[derive(Clone, Copy, PartialEq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
enum Test {
    /// Bending: clamped strips against the heavy elastica
    Cantilever,
    /// Stretch: strips under their own weight
    Hang,
    /// Friction: holding and sliding, on a plane and on cloth
    Incline,
    /// The Cusick drape test, against measured coefficients
    Drape,
}

impl Test {
    fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }
}

/// A user's own fabric.
#[derive(Serialize)]
struct Sample {
    name: String,
    #[serde(skip)]
    fabric: Fabric,
    #[serde(flatten)]
    values: FabricInfo,
    friction: f64,
    /// Of the scene that it is from.
    #[serde(skip)]
    files: Vec<PathBuf>,
}

impl Lab {
    pub fn execute(self, console: &Console) -> Result {
        let is_wanted = |test: &Test| self.tests.is_empty() || self.tests.contains(test);
        let tests: Vec<Test> = Test::value_variants().iter().copied().filter(is_wanted).collect();
        if self.bending.is_some() && !tests.contains(&Test::Drape) {
            return Err(Failure::Input("--bending belongs to the drape test; add `drape`".into()));
        }
        let sample = self.fabric.as_deref().map(|name| Sample::find(name, self.cloth.as_deref())).transpose()?;
        let inputs = sample.as_ref().map_or(&[][..], |sample| &sample.files);
        let plot = |&test: &Test| self.out.as_deref().map(|path| plot_of(test, path, tests.len(), inputs)).transpose();
        let destinations = tests.iter().map(plot).collect::<Result<Vec<_>>>()?;
        let systems = self.bending.map_or(Bending::value_variants().to_vec(), |bending| vec![bending]);

        let gpu = self.adapter.open()?;
        let (mut sections, mut outputs) = (Vec::new(), Vec::new());
        for (test, destination) in tests.into_iter().zip(destinations) {
            let (section, plot) = match (test, sample.as_ref()) {
                (Test::Cantilever, sample) => cantilever::run(&gpu, sample),
                (Test::Hang, sample) => hang::run(&gpu, sample),
                (Test::Incline, sample) => incline::run(&gpu, sample),
                (Test::Drape, Some(sample)) => drape::of_sample(&gpu, sample),
                (Test::Drape, None) => drape::of_measured(&gpu, &systems),
            }?;
            sections.push(section);
            if let Some(destination) = destination {
                outputs.push(plot.save(&destination)?.display().to_string());
            }
        }
        console.report(&Report { adapter: gpu.adapter().clone(), fabric: sample, tests: sections, outputs })
    }
}

fn plot_of(test: Test, path: &Path, tests: usize, inputs: &[PathBuf]) -> Result<Destination> {
    if tests == 1 {
        return Plot::prepare(path, inputs);
    }
    let given = Plot::prepare(path, &[])?;
    let stem = path.file_stem().unwrap_or_default().display();
    Plot::prepare(&path.with_file_name(format!("{stem}-{}.{}", test.name(), given.extension())), inputs)
}

impl Sample {
    /// The friction of the lab's own specimens, and of presets, which have none.
    const FRICTION: f64 = 0.5;

    fn new(name: &str, fabric: Fabric, friction: f64) -> Self {
        Self { name: name.to_owned(), fabric, values: fabric.info(), friction, files: Vec::new() }
    }

    /// The fabric of the lab's own strips and patches.
    fn standard() -> Self {
        let fabric = Fabric::default().density(0.2).stretch([1000.0; 2]).shear(30.0).bend([1e-5; 2]);
        Self::new("standard", fabric, Self::FRICTION)
    }

    fn find(source: &str, cloth: Option<&str>) -> Result<Self> {
        let path = Path::new(source);
        let is_file = path.is_file() || path.with_added_extension("toml").is_file();
        let is_scene = is_file || path.extension().is_some() || Scene::built_in_text(source).is_ok();
        match Fabric::preset(source) {
            Ok(_) if cloth.is_some() => Err(Failure::Input(format!("`{source}` is a preset, so leave out --cloth"))),
            Ok(fabric) => Ok(Self::new(source, fabric, Self::FRICTION)),
            Err(_) if is_scene => Self::of_scene(source, cloth),
            Err(error) => Err(error.into()),
        }
    }

    fn of_scene(source: &str, wanted: Option<&str>) -> Result<Self> {
        let scene = Scene::open(source, &[])?;
        let mut fitting = scene.cloths().filter(|cloth| wanted.is_none_or(|name| name == cloth.name));
        if let (Some(cloth), None) = (fitting.next(), fitting.next()) {
            return Ok(Self { files: scene.files().to_vec(), ..Self::new(cloth.name, cloth.fabric, cloth.friction) });
        }
        let names: Vec<_> = scene.cloths().map(|cloth| cloth.name).collect();
        Err(Failure::Input(format!("choose a cloth of {source} with --cloth: it has {}", names.join(", "))))
    }
}
