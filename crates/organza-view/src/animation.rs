//! Streams pictures into an animated GIF.

use std::io::{self, Write};

use crate::Image;
use crate::palette::{Palette, TRANSPARENT, distance_squared};

/// Browsers slow a GIF down when a frame lasts less than 2 centiseconds.
const FASTEST_FPS: f64 = 50.0;
/// The squared error, in sRGB levels, that a pixel may gain for a smaller file while it changes fast.
const MOVING_TOLERANCE: u32 = 48;
/// The same for a pixel at rest, which is lower so that motion leaves no trail.
const RESTING_TOLERANCE: u32 = 1;
/// A palette is kept, so that colours do not flicker, until its error has grown by this factor.
const STALE_PALETTE: f32 = 1.3;
/// An ordered dither, in sRGB levels. Only pixels at rest get it, so it neither crawls nor costs bytes again.
const DITHER: [[i8; 4]; 4] = [[-2, 0, -1, 1], [1, -1, 2, 0], [-1, 1, -2, 0], [2, 0, 1, -1]];

/// Writes a looping GIF frame by frame, in constant memory.
///
/// Above 50 frames a second it keeps every second frame (or third, and so on), and still plays at the true speed.
pub struct GifEncoder<W: Write> {
    encoder: gif::Encoder<W>,
    size: [u16; 2],
    fps: f64,
    stride: u64,
    frame: u64,
    /// The palette in use, and its error when it was made.
    palette: Option<(Palette, f32)>,
    /// The last picture as it was given, and as the GIF shows it. Both are empty at first.
    previous: Vec<[u8; 3]>,
    shown: Vec<[u8; 3]>,
}

impl<W: Write> GifEncoder<W> {
    /// Begins a GIF of pictures of `size` pixels that come at `fps` frames a second.
    pub fn new(writer: W, size: [u32; 2], fps: f64) -> io::Result<Self> {
        let [Ok(width @ 1..), Ok(height @ 1..)] = size.map(u16::try_from) else {
            return Err(invalid(format!("a GIF cannot be {}x{} pixels; give sides from 1 to 65535", size[0], size[1])));
        };
        if !(fps.is_finite() && fps > 0.0) {
            return Err(invalid(format!("a GIF cannot play at {fps} frames a second; give a rate above 0")));
        }
        let mut encoder = gif::Encoder::new(writer, width, height, &[]).map_err(io_error)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io_error)?;
        let (size, stride) = ([width, height], (fps / FASTEST_FPS).ceil() as u64);
        Ok(Self { encoder, size, fps, stride, frame: 0, palette: None, previous: Vec::new(), shown: Vec::new() })
    }

    /// Whether the next frame will be kept. If not, [`skip`](Self::skip) saves drawing it.
    pub fn wants_frame(&self) -> bool {
        self.frame.is_multiple_of(self.stride)
    }

    /// Passes over the next frame.
    pub fn skip(&mut self) {
        self.frame += 1;
    }

    /// Adds the next frame.
    pub fn push(&mut self, image: &Image) -> io::Result<()> {
        if image.size() != self.size.map(u32::from) {
            return Err(invalid(format!(
                "a picture of {:?} pixels does not fit a GIF of {:?}",
                image.size(),
                self.size
            )));
        }
        if self.wants_frame() {
            // Rounding the times, not the delays, keeps the error from adding up.
            let centiseconds = |frame: u64| (frame as f64 * 100.0 / self.fps).round();
            let delay = (centiseconds(self.frame.saturating_add(self.stride)) - centiseconds(self.frame)) as u16;
            let frame = gif::Frame { delay, ..self.changes(image) };
            self.encoder.write_frame(&frame).map_err(io_error)?;
        }
        self.skip();
        Ok(())
    }

    /// Ends the file and gives the writer back, flushed.
    pub fn finish(self) -> io::Result<W> {
        let mut writer = self.encoder.into_inner().map_err(io_error)?;
        writer.flush()?;
        Ok(writer)
    }

    /// A frame that repaints the pixels that are worth it and is transparent elsewhere.
    fn changes(&mut self, image: &Image) -> gif::Frame<'static> {
        self.palette.take_if(|(palette, error)| palette.error(&image.pixels) > STALE_PALETTE * *error + 0.5);
        let (palette, _) = self.palette.get_or_insert_with(|| {
            let mut palette = Palette::new(&image.pixels);
            let error = palette.error(&image.pixels);
            (palette, error)
        });
        let [width, height] = self.size;
        let mut indices = vec![TRANSPARENT; image.pixels.len()];
        let mut last = TRANSPARENT;
        self.shown.resize(image.pixels.len(), [0; 3]);
        for (i, (&pixel, shown)) in image.pixels.iter().zip(&mut self.shown).enumerate() {
            let previous = self.previous.get(i);
            let motion = previous.map_or(0, |&previous| distance_squared(previous, pixel));
            let dither = if motion == 0 { DITHER[i / usize::from(width) % 4][i % usize::from(width) % 4] } else { 0 };
            let wanted = pixel.map(|channel| channel.saturating_add_signed(dither));
            let mut index = palette.index(wanted);
            let error = |index: u8| match index {
                TRANSPARENT => previous.map_or(u32::MAX, |_| distance_squared(*shown, wanted)),
                _ => distance_squared(palette.colors[usize::from(index)], wanted),
            };
            let allowed = error(index) + (RESTING_TOLERANCE + motion / 4).min(MOVING_TOLERANCE);
            // Runs of one index and unpainted areas are what compresses.
            index = [last, TRANSPARENT].into_iter().find(|&cheap| error(cheap) <= allowed).unwrap_or(index);
            if index != TRANSPARENT {
                (indices[i], *shown) = (index, palette.colors[usize::from(index)]);
            }
            last = index;
        }
        self.previous.clone_from(&image.pixels);
        gif::Frame {
            width,
            height,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(TRANSPARENT),
            palette: Some(palette.colors.as_flattened().to_vec()),
            buffer: indices.into(),
            ..Default::default()
        }
    }
}

impl<W: Write> std::fmt::Debug for GifEncoder<W> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("GifEncoder").field("size", &self.size).field("fps", &self.fps).finish_non_exhaustive()
    }
}

fn invalid(message: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, message)
}

fn io_error(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A grey ramp, with a bar of `color` that begins at column `left`.
    fn picture(left: u32, color: [u8; 3]) -> Image {
        let pixel = |x: u32| if (left..left + 8).contains(&x) { color } else { [100 + x as u8; 3] };
        Image { width: 96, height: 40, pixels: (0..96 * 40).map(|i| pixel(i % 96)).collect() }
    }

    fn encode(pictures: &[Image], fps: f64) -> Vec<u8> {
        let mut gif = GifEncoder::new(Vec::new(), pictures[0].size(), fps).unwrap();
        pictures.iter().for_each(|picture| gif.push(picture).unwrap());
        gif.finish().unwrap()
    }

    /// Each frame's delay, and the picture as a viewer then shows it.
    fn play(file: &[u8]) -> Vec<(u16, Vec<[u8; 3]>)> {
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let mut canvas = vec![[0; 3]; 96 * 40];
        let paint = |frame: Result<gif::Frame, _>| {
            let frame = frame.unwrap();
            for (shown, &[red, green, blue, alpha]) in canvas.iter_mut().zip(frame.buffer.as_chunks().0) {
                *shown = if alpha == 0 { *shown } else { [red, green, blue] };
            }
            (frame.delay, canvas.clone())
        };
        options.read_info(file).unwrap().into_iter().map(paint).collect()
    }

    #[test]
    fn it_plays_at_the_true_speed_with_delays_that_browsers_honour() {
        for fps in [24, 50, 60, 240] {
            let frames = play(&encode(&vec![picture(0, [0; 3]); fps], fps as f64));
            assert_eq!(frames.iter().map(|(delay, _)| delay).sum::<u16>(), 100, "{fps} fps");
            assert!(frames.iter().all(|&(delay, _)| delay >= 2), "{fps} fps");
        }
    }

    #[test]
    fn colours_that_come_late_are_right_and_motion_leaves_no_trail() {
        let colors = [[200, 30, 30], [200, 30, 30], [20, 60, 220], [20, 200, 40]];
        let pictures: Vec<_> = colors.into_iter().zip(0..).map(|(color, i)| picture(20 * i, color)).collect();
        for ((_, shown), picture) in play(&encode(&pictures, 25.0)).iter().zip(&pictures) {
            let worst = shown.iter().zip(&picture.pixels).map(|(&a, &b)| distance_squared(a, b)).max().unwrap();
            assert!(worst <= 3 * 6 * 6, "a squared error of {worst}");
        }
    }

    #[test]
    fn a_still_picture_does_not_flicker() {
        let frames = play(&encode(&vec![picture(5, [200, 30, 30]); 4], 25.0));
        assert!(frames.len() == 4 && frames.iter().all(|(_, shown)| *shown == frames[0].1));
    }

    #[test]
    fn wrong_arguments_and_a_full_disk_are_errors() {
        assert!(GifEncoder::new(Vec::new(), [70_000, 1], 30.0).is_err());
        assert!(GifEncoder::new(Vec::new(), [1, 1], f64::NAN).is_err());
        assert!(GifEncoder::new(Vec::new(), [1, 1], 30.0).unwrap().push(&picture(0, [0; 3])).is_err());
        let mut disk = [0; 100];
        let error = GifEncoder::new(&mut disk[..], [96, 40], 30.0).unwrap().push(&picture(0, [0; 3])).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::WriteZero);
    }
}
