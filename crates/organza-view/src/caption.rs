//! Writes text on a picture.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use crate::Image;

const INK: [u8; 3] = [24, 26, 30];
const PAPER: [u8; 3] = [250; 3];
const PAPER_OPACITY: u8 = 190;
const PADDING: usize = 5;

impl Image {
    /// Writes lines of Latin-1 `text` on a pale label in the top left corner. What does not fit is cut off.
    pub fn caption(&mut self, text: &str) {
        let columns = text.lines().map(|line| line.chars().count()).max().unwrap_or(0);
        let advance = |size| get_raster_width(FontWeight::Regular, size);
        let suits = |&size: &RasterHeight| {
            size.val() * 18 <= self.height as usize && columns * advance(size) + 4 * PADDING <= self.width as usize
        };
        let size = [RasterHeight::Size32, RasterHeight::Size20].into_iter().find(suits).unwrap_or(RasterHeight::Size16);
        if columns == 0 {
            return;
        }
        for y in 0..text.lines().count() * size.val() + 2 * PADDING {
            for x in 0..columns * advance(size) + 2 * PADDING {
                self.blend(PADDING + x, PADDING + y, PAPER, PAPER_OPACITY);
            }
        }
        for (row, line) in text.lines().enumerate() {
            for (column, letter) in line.chars().enumerate() {
                let glyph = [letter, '?'].into_iter().find_map(|letter| get_raster(letter, FontWeight::Regular, size));
                let (left, top) = (2 * PADDING + column * advance(size), 2 * PADDING + row * size.val());
                for (y, coverages) in glyph.iter().flat_map(|glyph| glyph.rows()).enumerate() {
                    for (x, &coverage) in coverages.iter().enumerate() {
                        self.blend(left + x, top + y, INK, coverage);
                    }
                }
            }
        }
    }

    fn blend(&mut self, x: usize, y: usize, color: [u8; 3], opacity: u8) {
        if x < self.width as usize && y < self.height as usize {
            for (under, over) in self.pixels[y * self.width as usize + x].iter_mut().zip(color) {
                let mixed = u16::from(*under) * u16::from(255 - opacity) + u16::from(over) * u16::from(opacity);
                *under = (mixed / 255) as u8;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_caption_inks_its_corner_and_is_cut_off_at_the_edge() {
        let mut image = Image { width: 60, height: 60, pixels: vec![[128; 3]; 3600] };
        image.caption("Far too long to fit \u{1f9f5}");
        let (top, bottom) = image.pixels.split_at(60 * 35);
        assert!(top.iter().any(|pixel| pixel[0] < 80) && top.iter().any(|pixel| pixel[0] > 200));
        assert!(bottom.iter().all(|&pixel| pixel == [128; 3]));
    }
}
