//! Reduces a picture to a GIF's colours.

use std::collections::HashMap;

use color_quant::NeuQuant;

/// The one index that is no colour: it leaves the earlier frame showing.
pub(crate) const TRANSPARENT: u8 = 255;
/// How many pixels train a palette or test it.
const SAMPLES: usize = 40_000;

pub(crate) struct Palette {
    pub colors: Vec<[u8; 3]>,
    /// For each 24-bit colour, 1 more than its nearest index, or 0 until it is asked for.
    nearest: Vec<u8>,
}

impl Palette {
    pub fn new(pixels: &[[u8; 3]]) -> Self {
        let mut counts: HashMap<[u8; 3], f32> = HashMap::new();
        let mut training = Vec::new();
        for &[red, green, blue] in sample(pixels) {
            // A shade trains by the root of its count, or the backdrop would starve small things of colours.
            let count = counts.entry([red / 2, green / 2, blue / 2]).or_default();
            *count += 1.0;
            if count.sqrt().fract() == 0.0 {
                training.extend([red, green, blue, 255]);
            }
        }
        // The network settles only after many samples.
        let training = training.repeat((4 * SAMPLES).div_ceil(training.len()));
        let colors = NeuQuant::new(1, TRANSPARENT.into(), &training).color_map_rgb().as_chunks().0.to_vec();
        Self { colors, nearest: vec![0; 1 << 24] }
    }

    pub fn index(&mut self, color: [u8; 3]) -> u8 {
        let known = &mut self.nearest[u32::from_be_bytes([0, color[0], color[1], color[2]]) as usize];
        if *known == 0 {
            let ranked = self
                .colors
                .iter()
                .zip(1..=u8::MAX)
                .map(|(&entry, i)| distance_squared(entry, color) << 8 | u32::from(i));
            *known = ranked.min().map_or(1, |best| best as u8);
        }
        *known - 1
    }

    /// The mean squared error with which it shows `pixels`.
    pub fn error(&mut self, pixels: &[[u8; 3]]) -> f32 {
        let squared = |&pixel| {
            let index = self.index(pixel);
            distance_squared(self.colors[usize::from(index)], pixel) as f32
        };
        sample(pixels).map(squared).sum::<f32>() / sample(pixels).len() as f32
    }
}

fn sample(pixels: &[[u8; 3]]) -> impl ExactSizeIterator<Item = &[u8; 3]> {
    // An odd step does not fall into the columns of an even width.
    pixels.iter().step_by((pixels.len() / SAMPLES) | 1)
}

pub(crate) fn distance_squared(a: [u8; 3], b: [u8; 3]) -> u32 {
    (0..3).map(|channel| u32::from(a[channel].abs_diff(b[channel])).pow(2)).sum()
}
