//! A picture or a mesh in which the crossings are marked.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use glam::DVec3;
use organza::Scene;
use organza::results::{Destination, Ending, Recording};
use organza_view::Image;

use super::objects::Survey;
use super::tangles::Tangles;
use crate::failure::{Failure, Result};
use crate::options::AdapterOption;
use crate::pictures::{Stage, frame_action};

/// A mark's radius in a mesh, as a share of the largest cloth's size.
const MARK_SHARE: f64 = 0.004;

pub struct Marks(Vec<Destination>);

impl Marks {
    /// Proves each path writable, of a known format, and none of the `inputs`.
    pub fn new(paths: &[PathBuf], inputs: &[PathBuf]) -> Result<Self> {
        let open = |path: &PathBuf| {
            let destination = Destination::new(path)?;
            if !["png", "obj"].contains(&destination.extension().as_str()) || destination.is_numbered() {
                let problem = "crossings are marked in one .png or .obj file";
                return Err(Failure::Input(format!("cannot write {}: {problem}", path.display())));
            }
            destination.prepare_sparing(inputs)?;
            Ok(destination)
        };
        paths.iter().map(open).collect::<Result<_>>().map(Self)
    }

    pub fn write(
        &self,
        scene: &Scene,
        survey: &Survey,
        tangles: &Tangles,
        adapter: &AdapterOption,
        size: [u32; 2],
    ) -> Result<Vec<PathBuf>> {
        let marks: Vec<_> = tangles.crossings.iter().map(|crossing| crossing.point).collect();
        let write = |destination: &Destination| {
            let mut draft = destination.draft()?;
            if destination.extension() == "png" {
                let image = picture(scene, &marks, destination.folder(), adapter, size)?;
                draft.write(0, |file| image.write_png(file))?;
            } else {
                draft.write(0, |file| write_obj(file, survey, &marks))?;
            }
            Ok(draft.publish(Ending::Whole)?)
        };
        self.0.iter().map(write).collect()
    }
}

fn picture(scene: &Scene, marks: &[[f64; 3]], folder: &Path, adapter: &AdapterOption, size: [u32; 2]) -> Result<Image> {
    let single = |points: &[[f64; 3]]| points.iter().map(|point| point.map(|x| x as f32)).collect::<Vec<_>>();
    let mut start = Recording::new(scene, folder)?;
    let cloths = scene.cloths().map(|cloth| single(&cloth.start_positions()));
    start.push(0.0, &cloths.chain(scene.balls().map(|ball| single(&[ball.position]))).collect::<Vec<_>>())?;
    let mut stage = Stage::new(scene, adapter.open()?.adapter(), size)?;
    stage.mark(&single(marks))?;
    stage.draw(&start, 0, &frame_action(&[&start], 0..1, stage.aspect())?)
}

/// The mended meshes in metres, and a last object with a small red octahedron at each mark.
fn write_obj(file: &mut impl Write, survey: &Survey, marks: &[[f64; 3]]) -> io::Result<()> {
    for [x, y, z] in &survey.points {
        writeln!(file, "v {x} {y} {z} 0.8 0.8 0.8")?;
    }
    for faces in survey.triangles.chunk_by(|a, b| survey.owner(a[0]) == survey.owner(b[0])) {
        writeln!(file, "o {}", survey.owner(faces[0][0]))?;
        faces.iter().try_for_each(|[a, b, c]| writeln!(file, "f {} {} {}", a + 1, b + 1, c + 1))?;
    }
    let cloths = survey.objects.iter().filter(|object| object.thickness.is_some());
    let radius = MARK_SHARE * cloths.flat_map(|cloth| cloth.size).fold(0.0, f64::max);
    writeln!(file, "o crossings")?;
    for (mark, first) in marks.iter().zip((survey.points.len() + 1..).step_by(6)) {
        for offset in DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let DVec3 { x, y, z } = DVec3::from(*mark) + radius * offset;
            writeln!(file, "v {x} {y} {z} 1 0 0")?;
        }
        for corners in [[0, 2, 4], [2, 1, 4], [1, 3, 4], [3, 0, 4], [2, 0, 5], [1, 2, 5], [3, 1, 5], [0, 3, 5]] {
            let [a, b, c] = corners.map(|corner| first + corner);
            writeln!(file, "f {a} {b} {c}")?;
        }
    }
    Ok(())
}
