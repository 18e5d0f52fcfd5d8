//! The frames of a run, kept on disk.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::{ClothId, Error, Result, Scene};

const TIME_BYTES: u64 = size_of::<f64>() as u64;
const POINT_BYTES: u64 = size_of::<[f32; 3]>() as u64;

/// The cloths' positions in each frame of a run, in a nameless file that goes when this is dropped.
#[derive(Debug)]
pub struct Recording {
    scene: Scene,
    folder: PathBuf,
    /// Frame after frame: the time, then each cloth's points.
    file: Mutex<File>,
    /// Where each cloth starts within a frame, and lastly the frame's size.
    offsets: Vec<u64>,
    frames: usize,
}

impl Recording {
    /// An empty recording of `scene`, kept in `folder`. Prefer the results' folder: the temporary one may be in memory.
    pub fn new(scene: &Scene, folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref().to_owned();
        let file = tempfile::tempfile_in(&folder).map_err(|cause| cannot_keep(&folder, &cause))?;
        let mut offsets = vec![TIME_BYTES];
        for (index, cloth) in scene.cloths().enumerate() {
            offsets.push(offsets[index] + cloth.mesh.points().len() as u64 * POINT_BYTES);
        }
        Ok(Self { scene: scene.clone(), folder, file: Mutex::new(file), offsets, frames: 0 })
    }

    /// Adds the frame at `time` seconds: the positions of each cloth, in the scene's order.
    ///
    /// If it fails, the frames before it are still whole.
    pub fn push(&mut self, time: f64, cloths: &[Vec<[f32; 3]>]) -> Result<()> {
        if !cloths.iter().map(Vec::len).eq(self.scene.cloths().map(|cloth| cloth.mesh.points().len())) {
            return Err(Error::Invalid("a frame needs a position for each vertex of each cloth in the scene".into()));
        }
        if !cloths.iter().all(|points| points.as_flattened().iter().all(|coordinate| coordinate.is_finite())) {
            return Err(Error::Failed(format!("a position is not finite at {time:.3} s")));
        }
        self.access(self.frames, 0, |file| {
            file.write_all(&time.to_ne_bytes())?;
            cloths.iter().try_for_each(|points| file.write_all(bytemuck::cast_slice(points)))
        })
        .map_err(|cause| cannot_keep(&self.folder, &cause))?;
        self.frames += 1;
        Ok(())
    }

    /// The scene that was run.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// How many frames it holds, the start included.
    pub fn len(&self) -> usize {
        self.frames
    }

    /// Whether it holds no frame yet.
    pub fn is_empty(&self) -> bool {
        self.frames == 0
    }

    /// The time of a frame, s.
    pub fn time(&self, frame: usize) -> io::Result<f64> {
        let mut bytes = [0; TIME_BYTES as usize];
        self.read(frame, 0, &mut bytes).map(|()| f64::from_ne_bytes(bytes))
    }

    /// A cloth's positions in a frame, m.
    pub fn positions(&self, frame: usize, cloth: ClothId) -> io::Result<Vec<[f32; 3]>> {
        let Some(&[start, end]) = self.offsets.get(cloth.0..cloth.0 + 2) else {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "the cloth is from another scene"));
        };
        let mut points = vec![[0.0; 3]; ((end - start) / POINT_BYTES) as usize];
        self.read(frame, start, bytemuck::cast_slice_mut(&mut points)).map(|()| points)
    }

    fn read(&self, frame: usize, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        if frame >= self.frames {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, format!("frame {frame} was not recorded")));
        }
        self.access(frame, offset, |file| file.read_exact(bytes))
    }

    fn access(&self, frame: usize, offset: u64, action: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
        let frame_bytes = self.offsets[self.offsets.len() - 1];
        // Every access seeks first, so a panic in another leaves nothing to distrust.
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(frame as u64 * frame_bytes + offset))?;
        action(&mut file)
    }
}

fn cannot_keep(folder: &Path, cause: &io::Error) -> Error {
    let folder = std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned());
    Error::Failed(format!("cannot keep the frames on disk in {}: {cause}", folder.display()))
}
