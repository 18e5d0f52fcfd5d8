//! `organza check`

mod balls;
mod marks;
mod objects;
mod report;
mod tangles;

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use marks::Marks;
use objects::Survey;
use organza::{Cloth, Mesh, Pattern, Scene};
use report::Report;
use tangles::Tangles;

use crate::console::{Console, count};
use crate::failure::{Failure, Result};
use crate::options::{AdapterOption, picture_size};

const EXAMPLES: &str = "\
Examples:
  organza check shirt.obj --units cm
  organza check mine.toml --out crossings.png --out crossings.obj

The exit status is 1 if cloth crosses anything or has damaged faces, or a ball starts in a collider.
`organza run` takes such input too.";

const MESH_EXTENSIONS: [&str; 5] = ["obj", "ply", "stl", "gltf", "glb"];
/// Red marks stand out on it.
const PALE_BLUE: [f32; 3] = [0.6, 0.72, 0.85];

/// Say what is wrong with a scene's start or a mesh, and where
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Check {
    /// A TOML file, a name from `organza scenes`, or a mesh file, which is taken for cloth
    #[arg(value_name = "SCENE|MESH")]
    input: PathBuf,
    /// Mark the crossings in a .png picture or an .obj mesh. May repeat
    #[arg(long, short, value_name = "PATH")]
    out: Vec<PathBuf>,
    /// A mesh's unit of length [default: m]
    #[arg(long, ignore_case = true)]
    units: Option<Unit>,
    /// A mesh's up axis [default: y]
    #[arg(long, ignore_case = true)]
    up: Option<Axis>,
    /// A mesh's thickness in metres [default: 0.001]
    #[arg(long, value_name = "METRES")]
    thickness: Option<f64>,
    /// Change a key of a scene, as for `organza run`. May repeat
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<String>,
    /// The size of pictures in pixels
    #[arg(long, value_name = "WxH", default_value = "800x600", value_parser = picture_size)]
    size: [u32; 2],
    #[command(flatten)]
    adapter: AdapterOption,
}

#[derive(Clone, Copy, ValueEnum)]
enum Unit {
    M,
    Dm,
    Cm,
    Mm,
    In,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Axis {
    Y,
    Z,
}

impl Unit {
    fn metres(self) -> f64 {
        match self {
            Self::M => 1.0,
            Self::Dm => 0.1,
            Self::Cm => 0.01,
            Self::Mm => 0.001,
            Self::In => 0.0254,
        }
    }
}

impl Check {
    pub fn execute(self, console: &Console) -> Result {
        let scene = if is_mesh(&self.input) { self.scene_of_mesh()? } else { self.scene()? };
        let inputs = if is_mesh(&self.input) { std::slice::from_ref(&self.input) } else { scene.files() };
        let marks = Marks::new(&self.out, inputs)?;
        let survey = Survey::new(&scene)?;
        let tangles = Tangles::new(&survey);
        let written = marks.write(&scene, &survey, &tangles, &self.adapter, self.size);
        let report = Report::new(&self.input, &scene, survey, tangles, written.as_deref().unwrap_or_default());
        console.report(&report)?;
        written?;
        match report.faults.len() {
            0 => Ok(()),
            faults => Err(Failure::Run(format!("found {}", count(faults as u64, "fault")))),
        }
    }

    fn scene(&self) -> Result<Scene> {
        if self.units.is_some() || self.up.is_some() || self.thickness.is_some() {
            let advice = "for a scene use --set, as in --set cloth.0.units=cm";
            return Err(Failure::Input(format!("--units, --up and --thickness go with a mesh file; {advice}")));
        }
        Ok(Scene::open(&self.input, &self.settings)?)
    }

    fn scene_of_mesh(&self) -> Result<Scene> {
        if !self.settings.is_empty() {
            return Err(Failure::Input("--set goes with a scene; for a mesh use --units, --up and --thickness".into()));
        }
        let (metres, z_is_up) = (self.units.map_or(1.0, Unit::metres), self.up == Some(Axis::Z));
        let convert = |[x, y, z]: [f64; 3]| if z_is_up { [x, z, -y] } else { [x, y, z] }.map(|length| length * metres);
        let cloth = Cloth::new(Mesh::load(&self.input)?.map_points(convert)).name("mesh");
        let cloth = cloth.color(PALE_BLUE).pattern(Pattern::Plain);
        let mut scene = Scene::new();
        scene.add_cloth(match self.thickness {
            Some(thickness) => cloth.thickness(thickness),
            None => cloth,
        })?;
        Ok(scene)
    }
}

fn is_mesh(path: &Path) -> bool {
    MESH_EXTENSIONS.iter().any(|known| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(known)))
}
