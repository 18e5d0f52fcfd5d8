//! Marks as SVG.

use std::io::{self, Write};

use super::layout::{Color, INK, Mark, SIZE};

pub fn write(marks: &[Mark], file: &mut impl Write) -> io::Result<()> {
    let [width, height] = SIZE;
    writeln!(
        file,
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' viewBox='0 0 {width} {height}' \
         font-family='monospace' font-size='15' fill='{}' stroke-linejoin='round'>\n\
         <rect width='100%' height='100%' fill='white'/>",
        hex(INK)
    )?;
    marks.iter().try_for_each(|mark| writeln!(file, "{}", element(mark)))?;
    writeln!(file, "</svg>")
}

fn element(mark: &Mark) -> String {
    match mark {
        Mark::Stroke { points, width, color } => {
            let points: Vec<_> = points.iter().map(|point| format!("{:.1},{:.1}", point.x, point.y)).collect();
            let (points, color) = (points.join(" "), hex(*color));
            format!("<polyline points='{points}' fill='none' stroke='{color}' stroke-width='{width}'/>")
        }
        Mark::Dot { center, radius, color } => {
            format!("<circle cx='{:.1}' cy='{:.1}' r='{radius}' fill='{}'/>", center.x, center.y, hex(*color))
        }
        Mark::Text { text, at, anchor } => {
            let anchor = ["start", "middle", "end"][(2.0 * anchor) as usize];
            let text = text.replace('&', "&amp;").replace('<', "&lt;").replace(char::is_control, " ");
            format!("<text x='{:.1}' y='{:.1}' dy='0.35em' text-anchor='{anchor}'>{text}</text>", at.x, at.y)
        }
    }
}

fn hex([red, green, blue]: Color) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
