//! Plots of lines and dots, as PNG or SVG.

mod axis;
mod layout;
mod raster;
mod svg;

use std::path::{Path, PathBuf};

pub use axis::Axis;
use organza::results::{Destination, Ending};

use crate::failure::{Failure, Result};

/// The extensions that [`Plot::save`] knows.
pub const EXTENSIONS: [&str; 2] = ["png", "svg"];

pub struct Plot {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
}

pub struct Series {
    name: String,
    points: Vec<[f64; 2]>,
    style: Style,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Line,
    Dots,
    LineAndDots,
}

impl Series {
    /// Points that are not finite, or not positive on a logarithmic axis, are left out and break the line.
    pub fn new(name: impl Into<String>, style: Style, points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self { name: name.into(), points: points.into_iter().collect(), style }
    }
}

impl Plot {
    /// Checks the name of a plot and that its place is writable and none of `inputs`, before the work that it will show.
    pub fn prepare(path: &Path, inputs: &[PathBuf]) -> Result<Destination> {
        let destination = Destination::new(path)?;
        if !EXTENSIONS.contains(&destination.extension().as_str()) || destination.is_numbered() {
            return Err(Failure::Input(format!("cannot write {}: a plot is one .png or .svg file", path.display())));
        }
        destination.prepare_sparing(inputs)?;
        Ok(destination)
    }

    /// Writes the plot in the format of the destination's extension, and returns its name.
    pub fn save(&self, destination: &Destination) -> Result<PathBuf> {
        let (marks, mut draft) = (layout::marks(self), destination.draft()?);
        draft.write(0, |file| match destination.extension().as_str() {
            "svg" => svg::write(&marks, file),
            _ => raster::write_png(&marks, file),
        })?;
        Ok(draft.publish(Ending::Whole)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_formats_show_the_points_that_fit_the_axes() {
        let points = [[1.0, 2.0], [10.0, 3.0], [0.0, 4.0], [100.0, f64::NAN], [1000.0, -1.0]];
        let series = vec![Series::new("a < b", Style::LineAndDots, points), Series::new("empty", Style::Line, [])];
        let plot = Plot { title: "T".into(), x: Axis::logarithmic("x"), y: Axis::linear("y"), series };
        let folder = tempfile::tempdir().unwrap();
        let saved = |name| std::fs::read(plot.save(&Plot::prepare(&folder.path().join(name), &[]).unwrap()).unwrap());

        let svg = String::from_utf8(saved("p.svg").unwrap()).unwrap();
        assert_eq!(svg.matches("<circle").count(), 3 + 1, "three points, and one in the legend");
        assert!(svg.contains("a &lt; b") && svg.contains(">1000<") && !svg.contains("NaN"));

        let png = png::Decoder::new(std::io::Cursor::new(saved("p.png").unwrap()));
        let mut reader = png.read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut pixels).unwrap();
        assert!(pixels.as_chunks().0.iter().filter(|&&pixel| pixel == layout::COLORS[0]).count() > 500);
        assert!(Plot::prepare(&folder.path().join("p.jpg"), &[]).is_err());
    }
}
