//! Finds vertices that stand at the same place.

use std::collections::HashMap;

use glam::DVec3;

/// The distance within which two vertices differ only by rounding, as the two sides of a computed seam do.
pub fn tolerance(points: &[[f64; 3]], triangles: &[[u32; 3]]) -> f64 {
    let (mut low, mut high) = (DVec3::INFINITY, DVec3::NEG_INFINITY);
    let mut lengths = Vec::with_capacity(3 * triangles.len());
    for corners in triangles {
        let [a, b, c] = corners.map(|vertex| DVec3::from(points[vertex as usize]));
        (low, high) = (low.min(a).min(b).min(c), high.max(a).max(b).max(c));
        lengths.extend([a.distance(b), b.distance(c), c.distance(a)].into_iter().filter(|&length| length > 0.0));
    }
    if lengths.is_empty() {
        return 0.0;
    }
    let middle = lengths.len() / 2;
    let median = *lengths.select_nth_unstable_by(middle, f64::total_cmp).1;
    (1e-6 * (high - low).max_element()).min(1e-4 * median)
}

/// For each vertex, the first one within `tolerance` of it on every axis, which is often itself.
pub fn first_at_same_place(points: &[[f64; 3]], tolerance: f64) -> Vec<u32> {
    // Cells are wide and centred on round numbers, so that few searches reach into a second one.
    let cell_size = (16.0 * tolerance).max(f64::MIN_POSITIVE);
    let cell = |point: DVec3| (point / cell_size + 0.5).floor().to_array().map(f64::to_bits);
    let mut cells: HashMap<[u64; 3], Vec<u32>> = HashMap::with_capacity(points.len());
    let mut firsts = Vec::with_capacity(points.len());
    for (vertex, point) in (0..).zip(points.iter().copied().map(DVec3::from)) {
        let (low, high) = (cell(point - tolerance), cell(point + tolerance));
        let reach = |axis: usize| [low[axis], high[axis]].into_iter().take(1 + usize::from(low[axis] != high[axis]));
        let near = reach(0).flat_map(|x| reach(1).flat_map(move |y| reach(2).map(move |z| [x, y, z])));
        let first = near
            .filter_map(|key| cells.get(&key))
            .flatten()
            .copied()
            .filter(|&other| point.abs_diff_eq(points[other as usize].into(), tolerance))
            .min();
        if first.is_none() {
            cells.entry(cell(point)).or_default().push(vertex);
        }
        firsts.push(first.unwrap_or(vertex));
    }
    firsts
}
