//! Point Cache 2: the cloths' vertices in every frame, to drive a base mesh that has them in the same order.

use std::io::{self, Write};

use super::Recording;
use super::object::Object;

pub(super) fn write(recording: &Recording, file: &mut impl Write) -> io::Result<()> {
    const VERSION: i32 = 1;
    const FIRST_FRAME: f32 = 0.0;
    const FRAMES_A_SAMPLE: f32 = 1.0;
    let cloths = Object::cloths(recording);
    let count = |count: usize| i32::try_from(count).map(i32::to_le_bytes).map_err(io::Error::other);
    let vertices = count(cloths.iter().map(|cloth| cloth.mesh.points().len()).sum())?;
    file.write_all(b"POINTCACHE2\0")?;
    let header = [
        VERSION.to_le_bytes(),
        vertices,
        FIRST_FRAME.to_le_bytes(),
        FRAMES_A_SAMPLE.to_le_bytes(),
        count(recording.len())?,
    ];
    file.write_all(header.as_flattened())?;
    for frame in 0..recording.len() {
        for cloth in &cloths {
            cloth.positions(frame)?.as_flattened().iter().try_for_each(|x| file.write_all(&x.to_le_bytes()))?;
        }
    }
    Ok(())
}
