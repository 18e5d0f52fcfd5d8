//! Exclusive prefix sums on the GPU.

use organza_shaders::Planned;

use crate::Result;
use crate::gpu::Workspace;

/// Makes room to scan up to `length` values.
pub(crate) fn reserve(workspace: &mut Workspace, length: usize) -> Result<()> {
    let tiles = length.div_ceil(workspace.tile_size());
    if workspace.capacity::<u32>("scan_tiles") < tiles.max(1) {
        workspace.allocate::<u32>("scan_tiles", tiles)?;
    }
    Ok(())
}

/// Scans a buffer of `u32` in place. `tiles` is planned as one workgroup a tile.
pub(crate) fn scan(workspace: &mut Workspace, values: &'static str, tiles: Planned) {
    workspace.bind("scan_values", values);
    workspace.run("sum_tiles", tiles);
    workspace.run("scan_within_tiles", tiles);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Gpu;

    #[test]
    fn equals_a_running_sum() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in [1, 63, 1024, 2047, 2048, 2049, 300_001] {
            let values: Vec<u32> = (0..length).map(|_| random.u32(..1000)).collect();
            let mut workspace = Workspace::new(&Gpu::shared());
            workspace.upload("values", &values).unwrap();
            reserve(&mut workspace, length).unwrap();
            workspace.plan(Planned::FaceTiles, length, workspace.tile_size()).unwrap();
            scan(&mut workspace, "values", Planned::FaceTiles);
            let due: Vec<u32> =
                values.iter().scan(0, |sum, value| Some(std::mem::replace(sum, *sum + value))).collect();
            assert!(workspace.read::<u32>("values", length).unwrap() == due, "length {length}");
        }
    }
}
