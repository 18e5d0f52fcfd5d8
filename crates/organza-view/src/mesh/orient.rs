//! Makes neighbouring triangles agree on which side is the front, so that their normals do not cancel.

use std::collections::HashMap;

/// The triangles to flip: in each connected piece, those wound against the majority.
pub(super) fn backward_triangles(triangles: &[[u32; 3]], welded: &[u32]) -> Vec<usize> {
    let mut neighbours: Vec<Vec<(usize, bool)>> = vec![Vec::new(); triangles.len()];
    let mut unpaired = HashMap::new();
    for (index, triangle) in triangles.iter().enumerate() {
        for corner in 0..3 {
            let [from, to] = [corner, (corner + 1) % 3].map(|corner| welded[triangle[corner] as usize]);
            let edge = (from.min(to), from.max(to));
            if let Some((other, other_from)) = unpaired.remove(&edge) {
                let disagree = other_from == from;
                neighbours[index].push((other, disagree));
                neighbours[other].push((index, disagree));
            } else {
                unpaired.insert(edge, (index, from));
            }
        }
    }

    let mut visited = vec![false; triangles.len()];
    let mut backward = Vec::new();
    for seed in 0..triangles.len() {
        let mut sides = [Vec::new(), Vec::new()];
        let mut pending = vec![(seed, false)];
        while let Some((index, flipped)) = pending.pop() {
            if !std::mem::replace(&mut visited[index], true) {
                sides[usize::from(flipped)].push(index);
                pending.extend(neighbours[index].iter().map(|&(other, disagree)| (other, flipped != disagree)));
            }
        }
        let [like_seed, unlike_seed] = sides;
        backward.extend(if like_seed.len() < unlike_seed.len() { like_seed } else { unlike_seed });
    }
    backward
}
