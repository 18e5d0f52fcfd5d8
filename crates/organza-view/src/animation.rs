//! Streams pictures into an animated GIF.

use std::io::{self, Write};

use crate::Image;
use crate::palette::{Palette, TRANSPARENT, distance_squared};

/// Browsers slow a GIF down when a frame lasts less than 2 centiseconds.
const FASTEST_FPS: f64 = 50.0;
/// The squared error, in sRGB levels, that a pixel may gain for a smaller file while it changes fast.
const MOVING_TOLERANCE: u32 = 100;
/// The same for a pixel at rest, which is lower so that motion leaves no trail.
const RESTING_TOLERANCE: u32 = 1;
/// A palette is kept, so that colours do not flicker, until its error has grown by this factor.
const STALE_PALETTE: f32 = 1.3;
/// An ordered dither, in sRGB levels. It stays put between frames, so it neither crawls nor costs bytes at rest.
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
            let dither = DITHER[i / usize::from(width) % 4][i % usize::from(width) % 4];
            let wanted = pixel.map(|channel| channel.saturating_add_signed(dither));
            let previous = self.previous.get(i);
            let mut index = palette.index(wanted);
            let error = |index: u8| match index {
                TRANSPARENT => previous.map_or(u32::MAX, |_| distance_squared(*shown, wanted)),
                _ => distance_squared(palette.colors[usize::from(index)], wanted),
            };
            let motion = previous.map_or(0, |&previous| distance_squared(previous, pixel));
            let allowed = error(index) + (RESTING_TOLERANCE + motion / 2).min(MOVING_TOLERANCE);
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
