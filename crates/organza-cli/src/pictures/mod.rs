//! Pictures of a recorded run. They are drawn afterwards, so that the camera knows where the action goes.

pub mod cast;
pub mod framing;
mod stage;

use std::io;
use std::path::PathBuf;

pub use framing::frame_action;
use organza::Adapter;
use organza::results::{Destination, Ending, Recording};
use organza_view::GifEncoder;
pub use stage::Stage;

use crate::failure::Result;
use crate::progress::Progress;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Picture {
    Png,
    Gif,
}

impl Picture {
    pub const ALL: [Self; 2] = [Self::Png, Self::Gif];

    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Gif => "gif",
        }
    }
}

/// Writes the pictures of one scene. It opens the renderer only when the first is asked for.
pub struct Studio {
    adapter: Adapter,
    size: [u32; 2],
    stage: Option<Stage>,
}

impl Studio {
    pub fn new(adapter: &Adapter, size: [u32; 2]) -> Self {
        Self { adapter: adapter.clone(), size, stage: None }
    }

    /// Draws `recording` and returns the name that the result took. It is partial if `stop` says so between frames.
    pub fn write(
        &mut self,
        picture: Picture,
        recording: &Recording,
        destination: &Destination,
        mut ending: Ending,
        stop: &mut dyn FnMut() -> bool,
    ) -> Result<PathBuf> {
        let stage = match &mut self.stage {
            Some(stage) => stage,
            none => none.insert(Stage::new(recording.scene(), &self.adapter, self.size)?),
        };
        let frames = if picture == Picture::Gif { 0..recording.len() } else { destination.frames_of(recording) };
        let camera = frame_action(&[recording], frames.clone(), stage.aspect())?;
        let mut progress = Progress::new("Drawing", frames.len() as u64);
        let first = frames.start;
        let mut frames = frames.take_while(|&frame| {
            progress.advance();
            let stopped = frame > first && stop();
            ending = if stopped { Ending::Partial } else { ending };
            !stopped
        });

        let mut draft = destination.draft()?;
        match picture {
            Picture::Png => frames.try_for_each(|frame| -> Result {
                let image = stage.draw(recording, frame, &camera)?;
                Ok(draft.write(frame, |file| image.write_png(file))?)
            })?,
            Picture::Gif => draft.write(0, |file| {
                let mut gif = GifEncoder::new(file, self.size, recording.scene().fps())?;
                for frame in frames {
                    if gif.wants_frame() {
                        let image = stage.draw(recording, frame, &camera);
                        gif.push(&image.map_err(|failure| io::Error::other(failure.to_string()))?)?;
                    } else {
                        gif.skip();
                    }
                }
                gif.finish().map(drop)
            })?,
        }
        Ok(draft.publish(ending)?)
    }
}
