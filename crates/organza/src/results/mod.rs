//! Result files.
//!
//! A run streams its frames to a [`Recording`] on disk, so memory does not grow with their number. Each [`Format`] is
//! then written from the recording to a [`Destination`], which gives a file its name only once it is complete.

mod destination;
mod npz;
mod obj;
mod recording;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

pub use destination::{Destination, Draft, Ending};
pub use recording::Recording;

use crate::Result;

/// A file format for the geometry of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Every frame in one archive of NumPy arrays.
    Npz,
    /// A Wavefront OBJ for each frame, or for the last if the name is not numbered.
    Obj,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Npz, Self::Obj];

    /// The extension that chooses it, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Npz => "npz",
            Self::Obj => "obj",
        }
    }

    /// Whether a file holds one frame, so that its name may be numbered.
    pub fn holds_one_frame(self) -> bool {
        self == Self::Obj
    }

    /// Writes `recording` to `destination`, and returns the name that it took.
    pub fn write(self, recording: &Recording, destination: &Destination, ending: Ending) -> Result<PathBuf> {
        let mut draft = destination.draft()?;
        match self {
            Self::Npz => draft.write(0, |file| npz::write(recording, file))?,
            Self::Obj => {
                let writer = obj::Writer::new(recording);
                for frame in destination.frames_of(recording) {
                    draft.write(frame, |file| writer.write(frame, file))?;
                }
            }
        }
        draft.publish(ending)
    }
}
