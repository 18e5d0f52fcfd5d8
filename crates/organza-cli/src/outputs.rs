//! What `--out` asks for: checked before a run, and written after it.

use std::path::{Path, PathBuf};

use organza::Scene;
use organza::results::{Destination, Ending, Format, Recording};

use crate::failure::{Failure, Result};
use crate::pictures::{Picture, Studio};
use crate::{console, interrupt};

#[derive(Clone, Copy)]
enum Kind {
    Geometry(Format),
    Picture(Picture),
}

impl Kind {
    fn all() -> impl Iterator<Item = Self> {
        Format::ALL.iter().copied().map(Self::Geometry).chain(Picture::ALL.map(Self::Picture))
    }

    fn extension(self) -> &'static str {
        match self {
            Self::Geometry(format) => format.extension(),
            Self::Picture(picture) => picture.extension(),
        }
    }

    fn holds_one_frame(self) -> bool {
        match self {
            Self::Geometry(format) => format.holds_one_frame(),
            Self::Picture(picture) => picture == Picture::Png,
        }
    }

    fn companion(self, destination: &Destination) -> Option<Destination> {
        match self {
            Self::Geometry(format) => format.companion(destination),
            Self::Picture(_) => None,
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
        Err(Failure::Input(format!("cannot write {path}: {problem}")))
    }
}

pub struct Outputs(Vec<(Kind, Destination)>);

/// The results that were written, and the first reason why one was not.
#[derive(Default)]
pub struct Saved {
    pub paths: Vec<PathBuf>,
    pub failure: Option<Failure>,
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
                return Err(Failure::Input(format!("cannot write {path}: {problem}")));
            }
            taken.push(companion.path().to_owned());
        }
        // Geometry is quick to write and is what the run was for, so it is safe before drawing begins.
        outputs.sort_by_key(|(kind, _)| matches!(kind, Kind::Picture(_)));
        Ok(Self(outputs))
    }

    /// Makes missing folders, and proves each place writable and each format able to hold a run of `scene`.
    /// None may replace the scene's files, or the checkpoint that is `resumed`.
    pub fn prepare(&self, scene: &Scene, resumed: Option<&Path>) -> Result {
        let inputs: Vec<_> = scene.files().iter().cloned().chain(resumed.map(Path::to_owned)).collect();
        for (kind, destination) in &self.0 {
            match kind {
                Kind::Geometry(format) => format.prepare_sparing(scene, destination, &inputs)?,
                Kind::Picture(_) => destination.prepare_sparing(&inputs)?,
            }
        }
        Ok(())
    }

    /// Deletes the partial results that a whole run of this many `frames` has made needless.
    pub fn remove_partial(&self, frames: usize) {
        for destination in self.0.iter().flat_map(|(kind, it)| kind.companion(it).into_iter().chain([it.clone()])) {
            if let Err(cause) = destination.remove_partial(frames) {
                let path = destination.path_after(Ending::Partial);
                console::warn(format_args!("cannot remove {}: {cause}", path.display()));
            }
        }
    }

    /// Writes as many results as it can: a failure of one does not cost the others.
    pub fn save(&self, recording: &Recording, ending: Ending, studio: &mut Studio) -> Saved {
        let mut saved = Saved::default();
        for (kind, destination) in &self.0 {
            let written = match *kind {
                Kind::Geometry(format) => format.write(recording, destination, ending).map_err(Failure::from),
                Kind::Picture(_) if matches!(saved.failure, Some(Failure::Interrupted)) => continue,
                Kind::Picture(picture) => {
                    let mut stop = || interrupt::check().map_err(|failure| saved.failure = Some(failure)).is_err();
                    studio.write(picture, recording, destination, ending, &mut stop)
                }
            };
            match written {
                Ok(path) => {
                    warn_of_stale_frames(destination, &path, recording.len());
                    saved.paths.push(path);
                    saved.paths.extend(kind.companion(destination).map(|companion| companion.path_after(ending)));
                }
                Err(failure) if saved.failure.is_some() => console::warn(failure),
                Err(failure) => saved.failure = Some(failure),
            }
        }
        saved
    }
}

/// A player would run on into the frames of an earlier, longer run.
fn warn_of_stale_frames(destination: &Destination, written: &Path, frames: usize) {
    let next = destination.file(frames);
    if destination.is_numbered() && written == destination.path() && next.exists() {
        console::warn(format_args!("{} and the frames after it are left from an earlier run", next.display()));
    }
}
