//! Marks as a PNG.

use std::io::{self, Write};

use glam::{IVec2, UVec2, Vec2, ivec2, vec2};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use super::layout::{Color, INK, LETTER_HEIGHT, Mark, SIZE};

const FONT: RasterHeight = RasterHeight::Size20;

struct Canvas(Vec<Color>);

pub fn write_png(marks: &[Mark], file: &mut impl Write) -> io::Result<()> {
    let mut canvas = Canvas(vec![[255; 3]; (SIZE[0] * SIZE[1]) as usize]);
    for mark in marks {
        match mark {
            Mark::Stroke { points, width, color } => {
                points.array_windows().for_each(|&ends| canvas.capsule(ends, width / 2.0, *color));
            }
            Mark::Dot { center, radius, color } => canvas.capsule([*center; 2], *radius, *color),
            Mark::Text { text, at, anchor } => canvas.text(text, *at, *anchor),
        }
    }
    let mut encoder = png::Encoder::new(file, SIZE[0], SIZE[1]);
    encoder.set_color(png::ColorType::Rgb);
    let mut png = encoder.write_header()?;
    png.write_image_data(canvas.0.as_flattened())?;
    Ok(png.finish()?)
}

impl Canvas {
    /// Paints all within `radius` of a segment.
    fn capsule(&mut self, [from, to]: [Vec2; 2], radius: f32, color: Color) {
        let (low, high) = ((from.min(to) - radius - 1.0).as_ivec2(), (from.max(to) + radius + 1.0).as_ivec2());
        let along = to - from;
        for pixel in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| ivec2(x, y))) {
            let offset = pixel.as_vec2() + 0.5 - from;
            let share = (offset.dot(along) / along.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
            self.blend(pixel, color, radius + 0.5 - offset.distance(along * share));
        }
    }

    fn text(&mut self, text: &str, at: Vec2, anchor: f32) {
        let advance = get_raster_width(FontWeight::Regular, FONT);
        let corner = (at - vec2(anchor * (advance * text.chars().count()) as f32, LETTER_HEIGHT / 2.0)).as_ivec2();
        for (column, letter) in text.chars().enumerate() {
            let glyph = [letter, '?'].into_iter().find_map(|letter| get_raster(letter, FontWeight::Regular, FONT));
            for (y, row) in glyph.iter().flat_map(|glyph| glyph.rows()).enumerate() {
                for (x, &coverage) in row.iter().enumerate() {
                    let pixel = corner + ivec2((column * advance + x) as i32, y as i32);
                    self.blend(pixel, INK, f32::from(coverage) / 255.0);
                }
            }
        }
    }

    fn blend(&mut self, pixel: IVec2, color: Color, opacity: f32) {
        if opacity > 0.0 && pixel.min_element() >= 0 && pixel.as_uvec2().cmplt(UVec2::from(SIZE)).all() {
            for (under, over) in self.0[pixel.y as usize * SIZE[0] as usize + pixel.x as usize].iter_mut().zip(color) {
                *under = (f32::from(*under) + (f32::from(over) - f32::from(*under)) * opacity.min(1.0)).round() as u8;
            }
        }
    }
}
