//! Orders a cloth's vertices into aggregates: compact, connected patches of one workgroup each.

use glam::DVec3;
use organza_shaders::GROUP_SIZE;

const AGGREGATE: usize = GROUP_SIZE as usize;

/// The vertices of each connected piece, in an order in which every run of `GROUP_SIZE` lies close together.
pub(super) fn pieces(points: &[DVec3], triangles: &[[u32; 3]]) -> Vec<Vec<u32>> {
    let mut parents: Vec<u32> = (0..points.len() as u32).collect();
    let mut valences = vec![0u32; points.len()];
    for triangle in triangles {
        for &corner in triangle {
            let (a, b) = (root(&mut parents, triangle[0]), root(&mut parents, corner));
            parents[a.max(b) as usize] = a.min(b);
            valences[corner as usize] += 1;
        }
    }
    let mut vertices: Vec<(u32, u32)> =
        (0..points.len() as u32).map(|vertex| (root(&mut parents, vertex), vertex)).collect();
    vertices.sort_unstable();
    let in_order = |piece: &[(u32, u32)]| {
        let mut members: Vec<u32> = piece.iter().map(|&(_, vertex)| vertex).collect();
        bisect(&mut members, points);
        // Neighbouring threads then loop equally long.
        for aggregate in members.chunks_mut(AGGREGATE) {
            aggregate.sort_unstable_by_key(|&vertex| (valences[vertex as usize], vertex));
        }
        members
    };
    vertices.chunk_by(|a, b| a.0 == b.0).map(in_order).collect()
}

fn root(parents: &mut [u32], mut vertex: u32) -> u32 {
    while parents[vertex as usize] != vertex {
        parents[vertex as usize] = parents[parents[vertex as usize] as usize];
        vertex = parents[vertex as usize];
    }
    vertex
}

/// Halves the vertices across their longest extent, again and again, at whole aggregates.
fn bisect(members: &mut [u32], points: &[DVec3]) {
    if members.len() <= AGGREGATE {
        return;
    }
    let place = |vertex: u32| points[vertex as usize];
    let (low, high) = super::bounds(members.iter().map(|&vertex| place(vertex)));
    let axis = (high - low).max_position();
    let middle = members.len().div_ceil(AGGREGATE) / 2 * AGGREGATE;
    members.select_nth_unstable_by(middle, |&a, &b| place(a)[axis].total_cmp(&place(b)[axis]).then(a.cmp(&b)));
    let (first, second) = members.split_at_mut(middle);
    bisect(first, points);
    bisect(second, points);
}
