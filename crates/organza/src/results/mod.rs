//! Result files.
//!
//! A run streams its frames to a [`Recording`] on disk, so memory does not grow with their number. Each [`Format`] is
//! then written from the recording to a [`Destination`], which gives a file its name only once it is complete.
//! A [`Checkpoint`] lets the recording and the simulation outlive the process.

mod checkpoint;
mod destination;
mod figures;
mod glb;
mod inputs;
mod npz;
mod obj;
mod object;
mod pc2;
mod ply;
mod recording;
mod shapes;
#[cfg(test)]
mod tests;
mod usd;
mod vtk;

use std::path::PathBuf;

pub use checkpoint::{Checkpoint, Resumed};
pub use destination::{Destination, Draft, Ending};
pub use recording::Recording;

use crate::{Error, Result, Scene};

/// A file format for the results of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Every frame in one archive of NumPy arrays.
    Npz,
    /// Every frame in Universal Scene Description's text format.
    Usda,
    /// Every frame in binary glTF.
    Glb,
    /// Every frame of the cloths in a point cache, with `NAME.base.obj` beside it.
    Pc2,
    /// A Wavefront OBJ for each frame, or for the last if the name is not numbered.
    Obj,
    /// Likewise a PLY of the cloths.
    Ply,
    /// Likewise a VTK grid with strain and velocity. Numbered frames have a `.pvd` beside them.
    Vtu,
    /// A row for each frame with the step's report, the energy and the momentum.
    Csv,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Npz, Self::Usda, Self::Glb, Self::Pc2, Self::Obj, Self::Ply, Self::Vtu, Self::Csv];

    /// The extension that chooses it, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Npz => "npz",
            Self::Usda => "usda",
            Self::Glb => "glb",
            Self::Pc2 => "pc2",
            Self::Obj => "obj",
            Self::Ply => "ply",
            Self::Vtu => "vtu",
            Self::Csv => "csv",
        }
    }

    /// Whether a file holds one frame, so that its name may be numbered.
    pub fn holds_one_frame(self) -> bool {
        matches!(self, Self::Obj | Self::Ply | Self::Vtu)
    }

    /// The file that is written beside `destination`, if the format has one.
    #[doc(hidden)]
    pub fn companion(self, destination: &Destination) -> Option<Destination> {
        match self {
            Self::Pc2 => Some(destination.beside(".base", "obj")),
            Self::Vtu if destination.is_numbered() => Some(destination.beside("", "pvd")),
            _ => None,
        }
    }

    /// Proves that the format can hold a whole run of `scene`, and that its files can be written and are none of
    /// [`Scene::files`].
    pub fn prepare(self, scene: &Scene, destination: &Destination) -> Result<()> {
        self.prepare_sparing(scene, destination, scene.files())
    }

    /// Does as [`Format::prepare`], with `inputs` in place of the scene's files.
    #[doc(hidden)]
    pub fn prepare_sparing(self, scene: &Scene, destination: &Destination, inputs: &[PathBuf]) -> Result<()> {
        let problem = match self {
            Self::Glb => glb::check(scene).err(),
            Self::Pc2 | Self::Ply if scene.cloths().len() == 0 => {
                Some("the format holds only cloth, and the scene has none; use .npz, .usda, .glb or .obj")
            }
            _ => None,
        };
        if let Some(problem) = problem {
            return Err(Error::Invalid(format!("cannot write {}: {problem}", destination.path().display())));
        }
        destination.prepare_sparing(inputs)?;
        self.companion(destination).map_or(Ok(()), |companion| companion.prepare_sparing(inputs))
    }

    /// Writes `recording` to `destination` and its companion, and returns the name that the former took.
    pub fn write(self, recording: &Recording, destination: &Destination, ending: Ending) -> Result<PathBuf> {
        if recording.is_empty() {
            return Err(Error::Invalid(format!("cannot write {}: there is no frame", destination.path().display())));
        }
        let (mut draft, mut frames) = (destination.draft()?, destination.frames_of(recording));
        match self {
            Self::Npz => draft.write(0, |file| npz::write(recording, file)),
            Self::Usda => draft.write(0, |file| usd::write(recording, file)),
            Self::Glb => draft.write(0, |file| glb::write(recording, file)),
            Self::Pc2 => draft.write(0, |file| pc2::write(recording, file)),
            Self::Csv => draft.write(0, |file| figures::write_csv(recording, file)),
            Self::Ply => frames.try_for_each(|frame| draft.write(frame, |file| ply::write(recording, frame, file))),
            Self::Obj => {
                let writer = obj::Writer::new(recording).map_err(|cause| destination.error(cause))?;
                frames.try_for_each(|frame| draft.write(frame, |file| writer.write(frame, file)))
            }
            Self::Vtu => {
                let writer = vtk::Writer::new(recording).map_err(|cause| destination.error(cause))?;
                frames.try_for_each(|frame| draft.write(frame, |file| writer.write(frame, file)))
            }
        }?;
        let Some(companion) = self.companion(destination) else { return draft.publish(ending) };

        // Both are complete before either takes its name, so that a full disk cannot leave a pair from two runs.
        let mut second = companion.draft()?;
        second.write(0, |file| match self {
            Self::Pc2 => obj::write_base(recording, file),
            _ => vtk::write_series(recording, |frame| destination.name(Some(frame), ending), file),
        })?;
        let path = draft.publish(ending)?;
        second.publish(ending).map(|_| path)
    }
}
