//! The modes side by side, with the places marked where cloth crosses or has just passed through.

use std::io;
use std::path::{Path, PathBuf};

use glam::DVec3;
use organza::results::{Destination, Ending, Recording};
use organza::{Adapter, Scene};
use organza_view::{GifEncoder, Image};

use super::trial::Setting;
use crate::failure::Result;
use crate::interrupt;
use crate::pictures::{Stage, frame_action};
use crate::progress::Progress;

/// A shorter run is shown in slow motion, s.
const SHORTEST_SHOWING: f64 = 2.5;
/// More would hide the cloth.
const MOST_MARKS: usize = 400;

/// One run's frames.
pub struct Film {
    setting: Setting,
    recording: Recording,
    notes: Vec<Note>,
}

struct Note {
    marks: Vec<[f32; 3]>,
    passed_through: usize,
}

impl Film {
    pub fn new(scene: &Scene, setting: Setting, folder: &Path) -> Result<Self> {
        Ok(Self { setting, recording: Recording::new(scene, folder)?, notes: Vec::new() })
    }

    pub fn add(&mut self, time: f64, tracks: &[Vec<[f32; 3]>], marks: &[DVec3], passed_through: usize) -> Result {
        self.recording.push(time, tracks)?;
        let marks = marks.iter().step_by(marks.len().div_ceil(MOST_MARKS).max(1));
        self.notes.push(Note { marks: marks.map(|mark| mark.as_vec3().into()).collect(), passed_through });
        Ok(())
    }

    fn caption(&self, frame: usize) -> Result<String> {
        let mode = self.setting.mode.to_string().to_uppercase();
        let speed = if self.setting.speed > 0.0 { format!(" at {} m/s", self.setting.speed) } else { String::new() };
        let (time, passed) = (self.recording.time(frame)?, self.notes[frame].passed_through);
        Ok(format!("{mode}{speed}, {time:.2} s\n{passed} passed through"))
    }
}

/// Writes films of one scene as a GIF, each `size` pixels large. One that broke off stands still.
pub fn save(films: &[Film], adapter: &Adapter, size: [u32; 2], destination: &Destination) -> Result<PathBuf> {
    let recordings: Vec<_> = films.iter().map(|film| &film.recording).collect();
    let (scene, frames) = (recordings[0].scene(), films.iter().map(|film| film.notes.len()).max().unwrap_or(1));
    let mut stage = Stage::new(scene, adapter, size)?;
    let camera = frame_action(&recordings, 0..frames, stage.aspect())?;
    let mut draw = |frame: usize| -> Result<Image> {
        interrupt::check()?;
        let panels = films.iter().map(|film| {
            let frame = frame.min(film.notes.len() - 1);
            stage.mark(&film.notes[frame].marks)?;
            let mut image = stage.draw(&film.recording, frame, &camera)?;
            image.caption(&film.caption(frame)?);
            Ok(image)
        });
        Ok(Image::side_by_side(&panels.collect::<Result<Vec<_>>>()?))
    };

    let (first, fps) = (draw(0)?, scene.fps().min(frames as f64 / SHORTEST_SHOWING));
    let (mut draft, mut progress) = (destination.draft()?, Progress::new("Drawing", frames as u64 - 1));
    draft.write(0, |file| -> io::Result<Result> {
        let mut gif = GifEncoder::new(file, first.size(), fps)?;
        gif.push(&first)?;
        for frame in 1..frames {
            match gif.wants_frame().then(|| draw(frame)) {
                Some(Ok(image)) => gif.push(&image)?,
                Some(Err(failure)) => return Ok(Err(failure)),
                None => gif.skip(),
            }
            progress.advance();
        }
        gif.finish().map(|_| Ok(()))
    })??;
    Ok(draft.publish(Ending::Whole)?)
}
