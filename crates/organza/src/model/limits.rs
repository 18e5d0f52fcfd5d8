//! The sizes beyond which a scene is refused.

use super::arrays::Model;
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::gpu::layout::{Hinge, OVERSTRETCH_SHIFT, WEIGHT_SHIFT};
use crate::scene::Scene;

const BYTES_PER_TRIANGLE: usize = 1230;

/// Kernels pack the number of a cloth's vertex, or of a node, below a weight or a strain. Their other packed numbers
/// have more bits than that, or than a buffer of 2 GiB needs.
const MOST_NUMBERS: usize = 1 << if WEIGHT_SHIFT < OVERSTRETCH_SHIFT { WEIGHT_SHIFT } else { OVERSTRETCH_SHIFT };

/// Refuses a scene that cannot fit, before any work is spent on it.
pub(crate) fn check_triangles(scene: &Scene, gpu: &Gpu) -> Result<()> {
    let triangles: usize = scene.cloths.iter().map(|cloth| cloth.mesh.triangles().len()).sum();
    let (most, cause) = most_triangles(gpu.binding_limit());
    if triangles <= most {
        return Ok(());
    }
    Err(Error::TooLarge(format!(
        "the scene's {triangles} cloth triangles would need about {} MiB of GPU memory, and {cause} at most {most} \
         triangles; use coarser meshes",
        (triangles * BYTES_PER_TRIANGLE) >> 20
    )))
}

/// A surface has up to three hinges and about one vertex for every two triangles. Hinges fill the largest buffer.
fn most_triangles(binding_limit: usize) -> (usize, &'static str) {
    let held = binding_limit / size_of::<Hinge>() * 2 / 3;
    (held, "the buffers of this adapter hold").min((2 * MOST_NUMBERS, "a scene on any adapter has"))
}

/// Refuses a model whose numbers do not fit where they are packed.
pub(crate) fn check_numbers(model: &Model) -> Result<()> {
    check_counts(model.info.cloth_vertices, model.levels.nodes.len())
}

fn check_counts(vertices: usize, nodes: usize) -> Result<()> {
    let (count, what) = (vertices, "vertices, with each connected piece counted as a multiple of 64")
        .max((nodes, "nodes in the solver's coarse levels"));
    if count <= MOST_NUMBERS {
        return Ok(());
    }
    Err(Error::TooLarge(format!(
        "the scene's cloth has {count} {what}, and the limit is {MOST_NUMBERS}; use coarser meshes or fewer pieces"
    )))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn larger_buffers_hold_more_triangles_until_the_vertex_numbers_run_out() {
        assert!((1_100_000..1_500_000).contains(&most_triangles(128 << 20).0));
        assert!((4_400_000..6_000_000).contains(&most_triangles(512 << 20).0));
        assert_eq!(most_triangles((1 << 31) - 4096), (8_388_608, "a scene on any adapter has"));
    }

    #[test]
    fn a_number_that_would_spill_into_its_weight_is_refused() {
        assert!(check_counts(1 << 22, 1 << 22).is_ok());
        for (vertices, nodes, cause) in [(4_194_368, 9, "4194368 vertices"), (9, 4_194_305, "4194305 nodes")] {
            let error = check_counts(vertices, nodes).unwrap_err();
            assert!(error.is_bad_input() && error.to_string().contains(cause), "{error}");
        }
    }
}
