//! The frames of a run.

use std::fs::File;
use std::io;
use std::path::Path;

use super::statistics::{self, Statistics};
use super::store::Store;
use crate::{ClothId, Error, Result, Scene, Simulation, StepReport, WorldMut};

/// The time and the statistics.
const HEAD_BYTES: u64 = (size_of::<f64>() + size_of::<Statistics>()) as u64;
const POINT_BYTES: u64 = size_of::<[f32; 3]>() as u64;

/// What a run has computed, frame by frame, in a nameless file or in memory. The frames are deleted on drop, unless
/// a [`Checkpoint`](super::Checkpoint) has kept them.
#[derive(Debug)]
pub struct Recording {
    scene: Scene,
    /// Frame after frame, little-endian: the time, the statistics, then each track's points.
    store: Store,
    /// Where each track starts within a frame, and lastly the frame's size.
    offsets: Vec<u64>,
    frames: usize,
    /// How many of the first frames readers do not see.
    left_out: usize,
    /// The CRC-32 of the whole frames.
    checksum: u32,
    /// Of each frame, m/s, or NaN where it is not known.
    pub(super) solver_errors: Vec<f32>,
}

/// The name and number of points of each track: a list of points that is recorded anew in every frame. The
/// cloths' come first, then one of a single point for each ball.
pub(super) fn tracks(scene: &Scene) -> impl Iterator<Item = (&str, usize)> {
    let cloths = scene.cloths().map(|cloth| (cloth.name, cloth.mesh.points().len()));
    cloths.chain(scene.balls().map(|ball| (ball.name, 1)))
}

impl Recording {
    /// An empty recording of `scene`, kept in `folder`. Prefer the results' folder: the temporary one may be in memory.
    pub fn new(scene: &Scene, folder: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::with_store(scene, Store::temporary(folder.as_ref())?))
    }

    /// An empty recording of `scene`, kept in memory. It grows by 12 bytes a vertex a frame.
    pub fn in_memory(scene: &Scene) -> Self {
        Self::with_store(scene, Store::Memory(Vec::new()))
    }

    fn with_store(scene: &Scene, store: Store) -> Self {
        let mut offsets = vec![HEAD_BYTES];
        for (index, (_, points)) in tracks(scene).enumerate() {
            offsets.push(offsets[index] + points as u64 * POINT_BYTES);
        }
        Self { scene: scene.clone(), store, offsets, frames: 0, left_out: 0, checksum: 0, solver_errors: Vec::new() }
    }

    /// Reuses the first `frames` frames of `file`. Later ones are overwritten as the run goes on.
    pub(super) fn reopen(scene: &Scene, folder: &Path, file: File, frames: usize) -> io::Result<Self> {
        let mut recording = Self { frames, ..Self::with_store(scene, Store::in_file(file, folder)) };
        let mut bytes = vec![0; recording.frame_bytes() as usize];
        for frame in 0..frames {
            recording.read(frame, 0, &mut bytes)?;
            recording.checksum = extend_checksum(recording.checksum, &bytes);
        }
        recording.solver_errors = vec![f32::NAN; frames];
        Ok(recording)
    }

    /// Adds the simulation's present state as the next frame, with the report of the step that led to it.
    ///
    /// The start has the default report. If it fails, the frames before it are still whole.
    pub fn record(&mut self, simulation: &mut Simulation, report: &StepReport) -> Result<()> {
        let tracks = Self::tracks(&mut *simulation, &self.scene)?;
        let statistics = statistics::of(report, &simulation.totals()?);
        self.append(self.frames as f64 / self.scene.fps(), &statistics, report.solver_error as f32, &tracks)
    }

    /// The same for a simulation or a batch's world that a program drives. The frame has the world's own time, and
    /// colliders are recorded where the program has moved them.
    ///
    /// # Errors
    /// If the world's time is not later than the last frame's, or its objects are not those of the scene.
    pub fn capture<'a>(&mut self, world: impl Into<WorldMut<'a>>, report: &StepReport) -> Result<()> {
        let mut world = world.into();
        // The clock is a sum of substeps, which rounding takes off the frames' exact times.
        let frame = world.time() * self.scene.fps();
        let time = if (frame - frame.round()).abs() < 1e-6 { frame.round() / self.scene.fps() } else { world.time() };
        let last = self.frames.checked_sub(1).map(|frame| self.time(frame)).transpose();
        let last = last.map_err(|error| Error::Failed(format!("cannot read the recording: {error}")))?;
        if let Some(last) = last.filter(|&last| last >= time) {
            return Err(Error::Invalid(format!(
                "the recording has reached {last:.4} s, and the world is at {time:.4} s; step it, or begin another"
            )));
        }
        let tracks = Self::tracks(&mut world, &self.scene)?;
        self.append(time, &statistics::of(report, &world.totals()?), report.solver_error as f32, &tracks)?;
        for (recorded, actual) in self.scene.colliders.iter_mut().zip(&world.scene().colliders) {
            recorded.motion.follow(&actual.motion, last, time);
        }
        Ok(())
    }

    /// The present state of a simulation of `scene`, or of a batch's world, as [`Recording::push`] takes it.
    #[doc(hidden)]
    pub fn tracks<'a>(world: impl Into<WorldMut<'a>>, scene: &Scene) -> Result<Vec<Vec<[f32; 3]>>> {
        let mut world = world.into();
        let mut tracks = scene.cloths().map(|cloth| world.positions(cloth.id)).collect::<Result<Vec<_>>>()?;
        for ball in scene.balls() {
            tracks.push(vec![world.center(ball.id)?]);
        }
        Ok(tracks)
    }

    /// Adds a frame from elsewhere, at `time` seconds: the positions of each cloth, in the scene's order, and then
    /// each ball's centre as a list of one.
    ///
    /// If it fails, the frames before it are still whole.
    pub fn push(&mut self, time: f64, tracks: &[Vec<[f32; 3]>]) -> Result<()> {
        self.append(time, &statistics::UNKNOWN, f32::NAN, tracks)
    }

    fn append(
        &mut self,
        time: f64,
        statistics: &Statistics,
        solver_error: f32,
        points: &[Vec<[f32; 3]>],
    ) -> Result<()> {
        if !points.iter().map(Vec::len).eq(tracks(&self.scene).map(|(_, points)| points)) {
            return Err(Error::Invalid(
                "a frame needs a position for each vertex of each cloth, and for each ball".into(),
            ));
        }
        let coordinates = || points.iter().flat_map(|track| track.as_flattened());
        if !coordinates().all(|coordinate| coordinate.is_finite()) {
            return Err(Error::Failed(format!("a position is not finite at {time:.3} s")));
        }
        let mut bytes = Vec::with_capacity(self.frame_bytes() as usize);
        bytes.extend([time].iter().chain(statistics).flat_map(|number| number.to_le_bytes()));
        coordinates().for_each(|coordinate| bytes.extend(coordinate.to_le_bytes()));
        self.store.append(self.frame_start(self.frames), &bytes)?;
        self.checksum = extend_checksum(self.checksum, &bytes);
        self.solver_errors.push(solver_error);
        self.frames += 1;
        Ok(())
    }

    /// The bytes that each frame of `scene` takes.
    #[doc(hidden)]
    pub fn frame_size(scene: &Scene) -> u64 {
        HEAD_BYTES + tracks(scene).map(|(_, points)| points as u64 * POINT_BYTES).sum::<u64>()
    }

    /// Gives `read` the recording from the frame at which its garments have settled, or its last if they have not.
    #[doc(hidden)]
    pub fn without_dressing<T>(&mut self, read: impl FnOnce(&Self) -> T) -> T {
        self.left_out = (self.scene.dressing_frames() as usize).min(self.frames.saturating_sub(1));
        let outcome = read(self);
        self.left_out = 0;
        outcome
    }

    /// m/s, or NaN where it is not known.
    pub(super) fn solver_error(&self, frame: usize) -> f32 {
        self.solver_errors[self.left_out + frame]
    }

    /// The scene that was run.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// How many frames it holds, the start included.
    pub fn len(&self) -> usize {
        self.frames - self.left_out
    }

    /// Whether it holds no frame yet.
    pub fn is_empty(&self) -> bool {
        self.frames == 0
    }

    /// The time of a frame, s.
    pub fn time(&self, frame: usize) -> io::Result<f64> {
        let mut bytes = [0; size_of::<f64>()];
        self.read(frame, 0, &mut bytes).map(|()| f64::from_le_bytes(bytes))
    }

    /// A cloth's positions in a frame, m.
    pub fn positions(&self, frame: usize, cloth: ClothId) -> io::Result<Vec<[f32; 3]>> {
        let track =
            self.scene.cloth_index(cloth).map_err(|error| io::Error::new(io::ErrorKind::InvalidInput, error))?;
        self.track(frame, track)
    }

    /// The centres of all balls and walkers in a frame, in the scene's order, m.
    pub fn centers(&self, frame: usize) -> io::Result<Vec<[f32; 3]>> {
        self.points(frame, self.offsets[self.scene.cloths().len()], self.frame_bytes())
    }

    pub(super) fn track(&self, frame: usize, track: usize) -> io::Result<Vec<[f32; 3]>> {
        self.points(frame, self.offsets[track], self.offsets[track + 1])
    }

    fn points(&self, frame: usize, start: u64, end: u64) -> io::Result<Vec<[f32; 3]>> {
        let mut points = vec![[[0; 4]; 3]; ((end - start) / POINT_BYTES) as usize];
        self.read(frame, start, points.as_flattened_mut().as_flattened_mut())?;
        Ok(points.into_iter().map(|point| point.map(f32::from_le_bytes)).collect())
    }

    pub(super) fn statistics(&self, frame: usize) -> io::Result<Statistics> {
        let mut words = [[0; size_of::<f64>()]; statistics::NAMES.len()];
        self.read(frame, size_of::<f64>() as u64, words.as_flattened_mut()).map(|()| words.map(f64::from_le_bytes))
    }

    pub(super) fn checksum(&self) -> u32 {
        self.checksum
    }

    /// Copies the frames to `file`, in `folder`, and records there from now on.
    pub(super) fn move_to(&mut self, mut file: File, folder: &Path) -> io::Result<()> {
        self.store.copy_to(&mut file, self.frame_start(self.frames))?;
        self.store = Store::in_file(file, folder);
        Ok(())
    }

    /// Waits until the frames would outlast a power cut.
    pub(super) fn sync(&self) -> io::Result<()> {
        self.store.sync()
    }

    fn frame_bytes(&self) -> u64 {
        self.offsets[self.offsets.len() - 1]
    }

    fn read(&self, frame: usize, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        if frame >= self.len() {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, format!("frame {frame} was not recorded")));
        }
        self.store.read(self.frame_start(self.left_out + frame) + offset, bytes)
    }

    fn frame_start(&self, frame: usize) -> u64 {
        frame as u64 * self.frame_bytes()
    }
}

fn extend_checksum(checksum: u32, bytes: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(checksum);
    hasher.update(bytes);
    hasher.finalize()
}
