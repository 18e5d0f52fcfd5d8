//! NumPy's archive: a zip file with an `.npy` for each array.

use std::io::{self, Seek, Write};
use std::mem::ManuallyDrop;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::Recording;
use super::object::{Kind, Object};

pub(super) fn write(recording: &Recording, file: impl Write + Seek) -> io::Result<()> {
    let frames = recording.len();
    // Dropped after a failure, the zip writer would try to finish the file and print its own complaint.
    let mut archive = ManuallyDrop::new(Archive(ZipWriter::new(file)));
    archive.begin("time", "<f8", &[frames])?;
    (0..frames).try_for_each(|frame| archive.0.write_all(&recording.time(frame)?.to_le_bytes()))?;

    for object in Object::all(recording)? {
        match object.kind {
            Kind::Cloth | Kind::MeshCollider => archive.mesh(&object, if object.moves() { frames } else { 1 })?,
            Kind::Primitive | Kind::Ball => {}
        }
    }
    for (ball, track) in recording.scene().balls().zip(recording.scene().cloths().len()..) {
        archive.begin(&format!("{}/centers", ball.name), "<f4", &[frames, 3])?;
        for frame in 0..frames {
            archive.append(recording.track(frame, track)?[0].into_iter().map(f32::to_le_bytes))?;
        }
        archive.begin(&format!("{}/radius", ball.name), "<f4", &[1])?;
        archive.0.write_all(&(ball.radius as f32).to_le_bytes())?;
    }
    ManuallyDrop::into_inner(archive).0.finish()?;
    Ok(())
}

struct Archive<W: Write + Seek>(ZipWriter<W>);

impl<W: Write + Seek> Archive<W> {
    fn mesh(&mut self, object: &Object, frames: usize) -> io::Result<()> {
        let Object { name, mesh, .. } = object;
        self.begin(&format!("{name}/positions"), "<f4", &[frames, mesh.points().len(), 3])?;
        for frame in 0..frames {
            self.append(object.positions(frame)?.as_flattened().iter().map(|coordinate| coordinate.to_le_bytes()))?;
        }
        // Signed, as NumPy's users expect of indices; the limit on vertices keeps them far below 2³¹.
        self.begin(&format!("{name}/triangles"), "<i4", &[mesh.triangles().len(), 3])?;
        self.append(mesh.triangles().as_flattened().iter().map(|corner| corner.to_le_bytes()))
    }

    fn append(&mut self, words: impl Iterator<Item = [u8; 4]>) -> io::Result<()> {
        self.0.write_all(words.collect::<Vec<_>>().as_flattened())
    }

    /// Starts an array in version 1.0 of the `.npy` format.
    fn begin(&mut self, key: &str, dtype: &str, shape: &[usize]) -> io::Result<()> {
        const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
        const ALIGNMENT: usize = 64;
        // Zip64 throughout, as NumPy itself writes. A fixed date keeps equal runs equal to the byte.
        let options = SimpleFileOptions::default()
            .compression_method(zip::CompressionMethod::Stored)
            .last_modified_time(zip::DateTime::default())
            .large_file(true);
        self.0.start_file(format!("{key}.npy"), options)?;

        let shape: String = shape.iter().map(|length| format!("{length}, ")).collect();
        let header = format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({shape}), }}");
        let preamble = MAGIC.len() + size_of::<u16>();
        let length = (preamble + header.len() + 1).next_multiple_of(ALIGNMENT) - preamble;
        self.0.write_all(MAGIC)?;
        self.0.write_all(&(length as u16).to_le_bytes())?;
        writeln!(self.0, "{header:width$}", width = length - 1)
    }
}
