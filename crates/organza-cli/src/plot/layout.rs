//! Turns a plot into strokes, dots and text, which both formats draw alike. Lengths are in pixels from the top left.

use glam::{Vec2, vec2};

use super::axis::tick_label;
use super::{Plot, Style};

pub type Color = [u8; 3];

pub const SIZE: [u32; 2] = [1000, 620];
/// Of the monospaced font.
pub const LETTER_HEIGHT: f32 = 20.0;
const LETTER_WIDTH: f32 = 9.0;
pub const INK: Color = [24, 26, 30];
const GRID: Color = [222, 224, 228];
pub const COLORS: [Color; 8] = [
    [204, 64, 52],
    [36, 104, 176],
    [56, 146, 96],
    [224, 158, 36],
    [134, 84, 156],
    [40, 164, 184],
    [140, 96, 64],
    [96, 100, 108],
];
const MARGIN: f32 = 16.0;
const ROW: f32 = 26.0;
/// The length of a line's sample in the legend.
const SAMPLE: f32 = 32.0;

pub enum Mark {
    Stroke {
        points: Vec<Vec2>,
        width: f32,
        color: Color,
    },
    Dot {
        center: Vec2,
        radius: f32,
        color: Color,
    },
    /// The point `anchor` of the way along the text, halfway up, is `at`.
    Text {
        text: String,
        at: Vec2,
        anchor: f32,
    },
}

pub fn marks(plot: &Plot) -> Vec<Mark> {
    let can_show = |&[x, y]: &[f64; 2]| plot.x.can_show(x) && plot.y.can_show(y);
    let shown = plot.series.iter().flat_map(|series| &series.points).copied().filter(can_show);
    let (x, y) = (plot.x.fit(shown.clone().map(|[x, _]| x)), plot.y.fit(shown.map(|[_, y]| y)));
    let [width, height] = SIZE.map(|length| length as f32);
    let left = 2.0 * MARGIN + y.ticks.iter().map(|&tick| text_width(&tick_label(tick))).fold(0.0, f32::max);
    let right = width - 2.5 * MARGIN;

    let mut marks = vec![text(&plot.title, vec2(width / 2.0, ROW), 0.5)];
    let below_legend = legend(plot, vec2(left, 2.2 * ROW), right, &mut marks);
    let (top, bottom) = ((below_legend + 1.2 * ROW).round() + 0.5, height - 2.5 * ROW + 0.5);
    marks.push(text(&plot.y.label, vec2(MARGIN, top - ROW), 0.0));
    marks.push(text(&plot.x.label, vec2(left.midpoint(right), height - 0.8 * ROW), 0.5));

    let across = |value| left + (right - left) * x.share(value);
    let up = |value| bottom + (top - bottom) * y.share(value);
    let rule = |points: &[Vec2], color| Mark::Stroke { points: points.to_vec(), width: 1.0, color };
    for &tick in &x.ticks {
        let at = across(tick).floor() + 0.5;
        marks.push(rule(&[vec2(at, top), vec2(at, bottom)], GRID));
        marks.push(text(&tick_label(tick), vec2(at, bottom + 0.7 * ROW), 0.5));
    }
    for &tick in &y.ticks {
        let at = up(tick).floor() + 0.5;
        marks.push(rule(&[vec2(left, at), vec2(right, at)], GRID));
        marks.push(text(&tick_label(tick), vec2(left - MARGIN / 2.0, at), 1.0));
    }
    marks.push(rule(&[vec2(left + 0.5, top), vec2(left + 0.5, bottom), vec2(right, bottom)], INK));

    for (index, series) in plot.series.iter().enumerate() {
        for run in series.points.split(|point| !can_show(point)) {
            let points: Vec<_> = run.iter().map(|&[x, y]| vec2(across(x), up(y))).collect();
            trace(index, series.style, &points, &points, &mut marks);
        }
    }
    marks
}

/// Lays the names out in rows, and returns the height of the row below them.
fn legend(plot: &Plot, start: Vec2, right: f32, marks: &mut Vec<Mark>) -> f32 {
    let mut at = start;
    for (index, series) in plot.series.iter().enumerate() {
        let length = SAMPLE + MARGIN / 2.0 + text_width(&series.name);
        if at.x > start.x && at.x + length > right {
            at = vec2(start.x, at.y + ROW);
        }
        let along = |distance: f32| at + vec2(distance, 0.0);
        trace(index, series.style, &[at, along(SAMPLE)], &[along(SAMPLE / 2.0)], marks);
        marks.push(text(&series.name, along(SAMPLE + MARGIN / 2.0), 0.0));
        at.x += length + 2.0 * MARGIN;
    }
    at.y + ROW
}

fn trace(series: usize, style: Style, line: &[Vec2], dots: &[Vec2], marks: &mut Vec<Mark>) {
    let color = COLORS[series % COLORS.len()];
    // Later dots are smaller, so that those they cover still show.
    let radius = (6.5 - 1.5 * series as f32).max(3.5);
    if style != Style::Dots && line.len() > 1 {
        marks.push(Mark::Stroke { points: line.to_vec(), width: 2.5, color });
    }
    if style != Style::Line {
        marks.extend(dots.iter().map(|&center| Mark::Dot { center, radius, color }));
    }
}

fn text(text: &str, at: Vec2, anchor: f32) -> Mark {
    Mark::Text { text: text.to_owned(), at, anchor }
}

fn text_width(text: &str) -> f32 {
    text.chars().count() as f32 * LETTER_WIDTH
}
