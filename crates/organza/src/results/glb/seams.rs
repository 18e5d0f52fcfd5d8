//! glTF gives a vertex one UV, so a vertex on a seam is repeated. The repeats come last, and the rest keep their numbers.

use std::collections::HashMap;

use crate::Mesh;

pub(super) struct SplitMesh {
    /// The mesh's vertex that each one stands for.
    sources: Vec<u32>,
    pub indices: Vec<u32>,
    /// With V pointing down, as glTF has it.
    pub uvs: Option<Vec<[f32; 2]>>,
}

impl SplitMesh {
    pub fn new(mesh: &Mesh) -> Self {
        let mut sources: Vec<u32> = (0..mesh.points().len() as u32).collect();
        let mut indices = mesh.triangles().as_flattened().to_vec();
        let Some(corner_uvs) = mesh.uvs() else { return Self { sources, indices, uvs: None } };

        let mut uvs = vec![None; sources.len()];
        let mut repeats = HashMap::new();
        for (index, &[u, v]) in indices.iter_mut().zip(corner_uvs.as_flattened()) {
            let uv = [u, 1.0 - v];
            if *uvs[*index as usize].get_or_insert(uv) != uv {
                *index = *repeats.entry((*index, uv.map(f32::to_bits))).or_insert_with(|| {
                    sources.push(*index);
                    uvs.push(Some(uv));
                    sources.len() as u32 - 1
                });
            }
        }
        Self { sources, indices, uvs: Some(uvs.into_iter().map(Option::unwrap_or_default).collect()) }
    }

    pub fn len(&self) -> usize {
        self.sources.len()
    }

    /// From a value for each of the mesh's vertices to one for each of these.
    pub fn spread(&self, values: &[[f32; 3]]) -> Vec<[f32; 3]> {
        self.sources.iter().map(|&source| values[source as usize]).collect()
    }
}
