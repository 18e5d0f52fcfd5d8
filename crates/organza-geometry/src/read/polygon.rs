//! Cuts a polygon into triangles, keeping every corner, so that neighbouring faces still meet edge to edge.

use glam::{DVec2, DVec3};

/// A corner that turns by less than this many radians lies on a straight side. Cutting it off would leave a
/// sliver, which mending drops, and so a slit.
const STRAIGHT: f64 = 1e-5;

/// Triangles that cover `outline` and turn the way it does, as indices into it: two fewer than it has corners.
///
/// The fan from the first corner is kept wherever it is right, since other programs cut convex faces that way.
pub fn triangulate(outline: &[DVec3]) -> Vec<[usize; 3]> {
    let mut ring: Vec<_> = (0..outline.len()).collect();
    let area = |[a, b, c]: [usize; 3]| (outline[b] - outline[a]).cross(outline[c] - outline[a]);
    let mut triangles = Vec::with_capacity(outline.len() - 2);
    if let Some(normal) = fan(&ring).map(area).sum::<DVec3>().try_normalize() {
        let x = normal.any_orthonormal_vector();
        let y = normal.cross(x);
        let flat: Vec<_> = outline.iter().map(|&p| p - outline[0]).map(|p| DVec2::new(p.dot(x), p.dot(y))).collect();
        if !fan(&ring).all(|triangle| turns_left(triangle.map(|corner| flat[corner]))) {
            clip_ears(&flat, &mut ring, &mut triangles);
        }
    }
    triangles.extend(fan(&ring));
    triangles
}

fn fan(ring: &[usize]) -> impl Iterator<Item = [usize; 3]> {
    ring[1..].windows(2).map(|side| [ring[0], side[0], side[1]])
}

fn turns_left([a, b, c]: [DVec2; 3]) -> bool {
    (b - a).perp_dot(c - b) > STRAIGHT * a.distance(b) * b.distance(c)
}

/// Cuts ears off the counter-clockwise `ring` until a triangle is left, or, if it crosses itself, no ear.
fn clip_ears(flat: &[DVec2], ring: &mut Vec<usize>, triangles: &mut Vec<[usize; 3]>) {
    let (mut tip, mut failures) = (0, 0);
    while ring.len() > 3 && failures < ring.len() {
        let ear = [ring.len() - 1, 0, 1].map(|step| ring[(tip + step) % ring.len()]);
        let [a, b, c] = ear.map(|corner| flat[corner]);
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        let slack = STRAIGHT * (high - low).max_element();
        // An outline that reaches a hole over a bridge passes the bridge's ends twice.
        let blocks = |point: DVec2| {
            let within = |from: DVec2, to: DVec2| !turns_left([to, from, point]);
            let is_near = point.cmpge(low - slack).all() && point.cmple(high + slack).all();
            is_near && within(c, a) && within(a, b) && within(b, c) && ![a, b, c].contains(&point)
        };
        if a == b || b == c || turns_left([a, b, c]) && !ring.iter().any(|&corner| blocks(flat[corner])) {
            triangles.push(ear);
            ring.remove(tip);
            failures = 0;
        } else {
            failures += 1;
        }
        tip = (tip + 1) % ring.len();
    }
}
