//! The results of a run: checked before it, and written after it.

use std::path::{Path, PathBuf};

use organza::Scene;
use organza::results::{Destination, Ending, Format, Recording};

use super::space;
use crate::error::{Error, Result};
use crate::observer::Observer;

/// Draws the `.png` and `.gif` results.
pub trait PictureWriter {
    /// Returns the path that the result took. It is partial if `stop` returns true between two frames.
    fn write(
        &mut self,
        recording: &Recording,
        destination: &Destination,
        ending: Ending,
        stop: &mut dyn FnMut() -> bool,
    ) -> organza::Result<PathBuf>;
}

#[derive(Clone, Copy)]
enum Kind {
    Geometry(Format),
    Png,
    Gif,
}

impl Kind {
    fn all() -> impl Iterator<Item = Self> {
        Format::ALL.iter().copied().map(Self::Geometry).chain([Self::Png, Self::Gif])
    }

    fn extension(self) -> &'static str {
        match self {
            Self::Geometry(format) => format.extension(),
            Self::Png => "png",
            Self::Gif => "gif",
        }
    }

    fn holds_one_frame(self) -> bool {
        match self {
            Self::Geometry(format) => format.holds_one_frame(),
            Self::Png => true,
            Self::Gif => false,
        }
    }

    fn companion(self, destination: &Destination) -> Option<Destination> {
        match self {
            Self::Geometry(format) => format.companion(destination),
            Self::Png | Self::Gif => None,
        }
    }

    fn of(destination: &Destination) -> Result<Self> {
        let (path, extension) = (destination.path().display(), destination.extension());
        let problem = match Self::all().find(|kind| kind.extension() == extension) {
            Some(kind) if kind.holds_one_frame() || !destination.is_numbered() => return Ok(kind),
            Some(_) => format!("one .{extension} holds every frame, so leave the #s out of its name"),
            None => {
                let known: Vec<_> = Self::all().map(Self::extension).collect();
                format!(".{extension} is not a known format; use .{}", known.join(", ."))
            }
        };
        Err(Error::Input(format!("cannot write {path}: {problem}")))
    }
}

/// The files that a run is to write.
pub struct Outputs {
    /// Geometry first, and then pictures.
    files: Vec<(Kind, Destination)>,
    /// As the caller listed them.
    first: Option<PathBuf>,
    /// Whether they begin once the garments have settled.
    pub(super) skips_dressing: bool,
}

/// The results that were written, and the first reason why one was not.
#[derive(Default)]
pub(super) struct Saved {
    pub paths: Vec<PathBuf>,
    pub failure: Option<Error>,
}

impl Outputs {
    /// Finds each path's format, without touching the disk.
    pub fn new(paths: &[PathBuf]) -> Result<Self> {
        let mut outputs = Vec::new();
        for path in paths {
            let destination = Destination::new(path)?;
            if !outputs.iter().any(|(_, earlier)| *earlier == destination) {
                outputs.push((Kind::of(&destination)?, destination));
            }
        }
        let mut taken: Vec<_> = outputs.iter().map(|(_, destination)| destination.path().to_owned()).collect();
        for (kind, destination) in &outputs {
            let Some(companion) = kind.companion(destination) else { continue };
            if taken.iter().any(|path| path == companion.path()) {
                let (path, companion) = (destination.path().display(), companion.path().display());
                let problem = format!("it comes with {companion}, which another --out writes too; rename one");
                return Err(Error::Input(format!("cannot write {path}: {problem}")));
            }
            taken.push(companion.path().to_owned());
        }
        // Geometry is quick to write and matters most, so it is saved before drawing begins.
        outputs.sort_by_key(|(kind, _)| matches!(kind, Kind::Png | Kind::Gif));
        Ok(Self { files: outputs, first: paths.first().cloned(), skips_dressing: false })
    }

    /// Leaves out the frames in which garments are sewn and settle.
    #[must_use]
    pub fn skipping_dressing(self, skips_dressing: bool) -> Self {
        Self { skips_dressing, ..self }
    }

    fn skipped_frames(&self, scene: &Scene) -> u32 {
        if self.skips_dressing { scene.dressing_frames() } else { 0 }
    }

    pub(super) fn first(&self) -> Option<&Path> {
        self.first.as_deref()
    }

    /// Makes missing folders, and checks that each path is writable and each format can hold a run of `scene`.
    /// None may replace the scene's files, or the checkpoint that is `resumed`.
    pub fn prepare(&self, scene: &Scene, resumed: Option<&Path>) -> Result {
        let (dressed, frames) = (self.skipped_frames(scene), scene.frames());
        if frames < dressed {
            return Err(Error::Input(format!(
                "dressing takes {dressed} frames and the run has {frames}, so none would be left; raise `frames`"
            )));
        }
        let inputs: Vec<_> = scene.files().iter().cloned().chain(resumed.map(Path::to_owned)).collect();
        for (kind, destination) in &self.files {
            match kind {
                Kind::Geometry(format) => format.prepare_sparing(scene, destination, &inputs)?,
                Kind::Png | Kind::Gif => destination.prepare_sparing(&inputs)?,
            }
        }
        Ok(())
    }

    /// Writes a recording that a program has made, and returns the paths of the files.
    pub fn write(
        &self,
        recording: &Recording,
        pictures: &mut dyn PictureWriter,
        observer: &dyn Observer,
    ) -> Result<Vec<PathBuf>> {
        let Saved { paths, failure } = self.save(recording, Ending::Whole, pictures, observer);
        failure.map_or(Ok(paths), Err)
    }

    /// The folder of each result but the pictures, and the fewest bytes that a whole run of `scene` writes there.
    pub(super) fn sizes<'a>(&'a self, scene: &'a Scene) -> impl Iterator<Item = (&'a Path, u64)> {
        self.files.iter().filter_map(|(kind, destination)| {
            let Kind::Geometry(format) = *kind else { return None };
            let is_last_only = format.holds_one_frame() && !destination.is_numbered();
            let frames =
                if is_last_only { 1 } else { u64::from(scene.frames().saturating_sub(self.skipped_frames(scene))) + 1 };
            Some((destination.folder(), frames.saturating_mul(space::least_frame_bytes(format, scene))))
        })
    }

    /// Deletes the partial results that a whole run of this many `frames` has made needless.
    pub(super) fn remove_partial(&self, frames: usize, observer: &dyn Observer) {
        for destination in self.files.iter().flat_map(|(kind, it)| kind.companion(it).into_iter().chain([it.clone()])) {
            if let Err(cause) = destination.remove_partial(frames) {
                let path = destination.path_after(Ending::Partial);
                observer.warn(&format!("cannot remove {}: {cause}", path.display()));
            }
        }
    }

    /// Writes as many results as it can: one that fails does not stop the others.
    pub(super) fn save(
        &self,
        recording: &Recording,
        ending: Ending,
        pictures: &mut dyn PictureWriter,
        observer: &dyn Observer,
    ) -> Saved {
        let mut saved = Saved::default();
        for (kind, destination) in &self.files {
            let written = match *kind {
                Kind::Geometry(format) => format.write(recording, destination, ending),
                Kind::Png | Kind::Gif if matches!(saved.failure, Some(Error::Interrupted)) => continue,
                Kind::Png | Kind::Gif => {
                    let mut stop = || {
                        let stops = observer.should_stop();
                        if stops {
                            saved.failure = Some(Error::Interrupted);
                        }
                        stops
                    };
                    pictures.write(recording, destination, ending, &mut stop)
                }
            };
            match written {
                Ok(path) => {
                    warn_of_stale_frames(destination, &path, recording.len(), observer);
                    saved.paths.push(path);
                    saved.paths.extend(kind.companion(destination).map(|companion| companion.path_after(ending)));
                }
                Err(failure) if saved.failure.is_some() => observer.warn(&failure.to_string()),
                Err(failure) => saved.failure = Some(failure.into()),
            }
        }
        saved
    }
}

/// A player would run on into the frames of an earlier, longer run.
fn warn_of_stale_frames(destination: &Destination, written: &Path, frames: usize, observer: &dyn Observer) {
    let next = destination.file(frames);
    if destination.is_numbered() && written == destination.path() && next.exists() {
        observer.warn(&format!("{} and the frames after it are left from an earlier run", next.display()));
    }
}
