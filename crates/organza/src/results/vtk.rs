//! VTK's XML formats: a `.vtu` for each frame with strain and velocity, and a `.pvd` that gives their times.

use std::io::{self, Write};

use base64::engine::general_purpose::STANDARD;
use base64::write::EncoderWriter;
use glam::Vec3;
use organza_geometry::principal_strains;

use super::Recording;
use super::object::{Kind, Object};

const TRIANGLE: u8 = 5;

/// Every object in one grid, with a number on each cell that says whose it is.
pub(super) struct Writer<'a> {
    recording: &'a Recording,
    objects: Vec<Object<'a>>,
    /// Each object's vertices in frame 0, where it has no strain.
    rest: Vec<Vec<[f32; 3]>>,
    triangles: Vec<[u32; 3]>,
    owners: Vec<u32>,
}

impl<'a> Writer<'a> {
    pub fn new(recording: &'a Recording) -> io::Result<Self> {
        let objects = Object::all(recording)?;
        let rest = objects.iter().map(|object| object.positions(0)).collect::<io::Result<_>>()?;
        let (mut triangles, mut owners, mut first) = (Vec::new(), Vec::new(), 0);
        for (object, owner) in objects.iter().zip(0..) {
            triangles.extend(object.mesh.triangles().iter().map(|triangle| triangle.map(|vertex| first + vertex)));
            owners.resize(triangles.len(), owner);
            first += object.mesh.points().len() as u32;
        }
        Ok(Self { recording, objects, rest, triangles, owners })
    }

    pub fn write(&self, frame: usize, file: &mut impl Write) -> io::Result<()> {
        let (mut points, mut velocities, mut strains) = (Vec::new(), Vec::new(), Vec::new());
        for (object, rest) in self.objects.iter().zip(&self.rest) {
            let now = object.positions(frame)?;
            strains.extend(object.mesh.triangles().iter().map(|triangle| {
                let corners = |points: &[[f32; 3]]| triangle.map(|vertex| points[vertex as usize]);
                if object.kind == Kind::Cloth { principal_strains(corners(rest), corners(&now)) } else { [0.0; 2] }
            }));
            velocities.extend(self.velocities(object, frame)?);
            points.extend(now);
        }

        begin(file, "UnstructuredGrid")?;
        writeln!(file, "<FieldData>")?;
        for (number, object) in self.objects.iter().enumerate() {
            let array = format!("type=\"Int32\" Name=\"object:{}\" NumberOfTuples=\"1\"", escape(object.name));
            writeln!(file, "<DataArray {array} format=\"ascii\">{number}</DataArray>")?;
        }
        let cells = self.triangles.len();
        writeln!(
            file,
            "</FieldData>\n<Piece NumberOfPoints=\"{}\" NumberOfCells=\"{cells}\">\n<Points>",
            points.len()
        )?;
        array(file, "Float32", "points", 3, points.as_flattened().iter().map(|x| x.to_le_bytes()))?;
        writeln!(file, "</Points>\n<Cells>")?;
        array(file, "Int32", "connectivity", 1, self.triangles.as_flattened().iter().map(|x| x.to_le_bytes()))?;
        array(file, "Int32", "offsets", 1, (0..cells as u32).map(|cell| (3 * cell + 3).to_le_bytes()))?;
        array(file, "UInt8", "types", 1, (0..cells).map(|_| [TRIANGLE]))?;
        writeln!(file, "</Cells>\n<PointData Vectors=\"velocity\">")?;
        array(file, "Float32", "velocity", 3, velocities.as_flattened().iter().map(|x| x.to_le_bytes()))?;
        writeln!(file, "</PointData>\n<CellData Scalars=\"strain_max\">")?;
        array(file, "Float32", "strain_max", 1, strains.iter().map(|[most, _]| most.to_le_bytes()))?;
        array(file, "Float32", "strain_min", 1, strains.iter().map(|[_, least]| least.to_le_bytes()))?;
        array(file, "Int32", "object", 1, self.owners.iter().map(|x| x.to_le_bytes()))?;
        writeln!(file, "</CellData>\n</Piece>\n</UnstructuredGrid>\n</VTKFile>")
    }

    /// The mean velocity from the frame before to the frame after, as far as there are such, m/s.
    fn velocities(&self, object: &Object, frame: usize) -> io::Result<Vec<[f32; 3]>> {
        let (before, after) = (frame.saturating_sub(1), (frame + 1).min(self.recording.len() - 1));
        let span = (self.recording.time(after)? - self.recording.time(before)?) as f32;
        let rate = if span > 0.0 { span.recip() } else { 0.0 };
        let paths = object.positions(before)?.into_iter().zip(object.positions(after)?);
        Ok(paths.map(|(from, to)| ((Vec3::from(to) - Vec3::from(from)) * rate).into()).collect())
    }
}

/// Lists each frame's file, which lies in the same folder, with its time.
pub(super) fn write_series(
    recording: &Recording,
    name_of: impl Fn(usize) -> String,
    file: &mut impl Write,
) -> io::Result<()> {
    begin(file, "Collection")?;
    for frame in 0..recording.len() {
        writeln!(file, "<DataSet timestep=\"{}\" file=\"{}\"/>", recording.time(frame)?, escape(&name_of(frame)))?;
    }
    writeln!(file, "</Collection>\n</VTKFile>")
}

fn begin(file: &mut impl Write, kind: &str) -> io::Result<()> {
    writeln!(file, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>")?;
    writeln!(
        file,
        "<VTKFile type=\"{kind}\" version=\"1.0\" byte_order=\"LittleEndian\" header_type=\"UInt64\">\n<{kind}>"
    )
}

fn array<const N: usize>(
    file: &mut impl Write,
    number: &str,
    name: &str,
    components: usize,
    words: impl Iterator<Item = [u8; N]>,
) -> io::Result<()> {
    let shape = if components == 1 { String::new() } else { format!(" NumberOfComponents=\"{components}\"") };
    write!(file, "<DataArray type=\"{number}\" Name=\"{name}\"{shape} format=\"binary\">")?;
    let bytes = words.collect::<Vec<_>>().into_flattened();
    let mut encoder = EncoderWriter::new(file, &STANDARD);
    encoder.write_all(&(bytes.len() as u64).to_le_bytes())?;
    encoder.write_all(&bytes)?;
    writeln!(encoder.finish()?, "</DataArray>")
}

/// `text` as the value of an XML attribute.
fn escape(text: &str) -> String {
    let escape = |c: char| match c {
        '&' | '<' | '>' | '"' | '\t' | '\n' | '\r' => format!("&#{};", u32::from(c)),
        // XML has no way to write these.
        ..' ' | '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER.into(),
        _ => c.into(),
    };
    text.chars().map(escape).collect()
}
