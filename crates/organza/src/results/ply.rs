//! Binary PLY: one frame of the cloths, as the one mesh that the format holds.

use std::io::{self, Write};

use super::Recording;
use super::object::Object;

pub(super) fn write(recording: &Recording, frame: usize, file: &mut impl Write) -> io::Result<()> {
    let cloths = Object::cloths(recording);
    let vertices: usize = cloths.iter().map(|cloth| cloth.mesh.points().len()).sum();
    let faces: usize = cloths.iter().map(|cloth| cloth.mesh.triangles().len()).sum();
    writeln!(file, "ply\nformat binary_little_endian 1.0")?;
    writeln!(file, "comment Organza, frame {frame} at {:.6} s. Metres, Y up.", recording.time(frame)?)?;
    writeln!(file, "element vertex {vertices}\nproperty float x\nproperty float y\nproperty float z")?;
    writeln!(file, "element face {faces}\nproperty list uchar int vertex_indices\nend_header")?;
    for cloth in &cloths {
        cloth.positions(frame)?.as_flattened().iter().try_for_each(|x| file.write_all(&x.to_le_bytes()))?;
    }
    let mut first = 0;
    for cloth in &cloths {
        for triangle in cloth.mesh.triangles() {
            file.write_all(&[3])?;
            file.write_all(triangle.map(|vertex| (first + vertex).to_le_bytes()).as_flattened())?;
        }
        first += cloth.mesh.points().len() as u32;
    }
    Ok(())
}
