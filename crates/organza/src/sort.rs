//! A stable radix sort of (key, value) entries on the GPU.

use organza_shaders::{GROUP_SIZE, Planned};

use crate::gpu::Workspace;
use crate::gpu::layout::SortPass;
use crate::{Result, scan};

/// (key, value).
pub(crate) type Entry = [u32; 2];

const DIGIT_BITS: u32 = GROUP_SIZE.ilog2();
const BUFFERS: [&str; 2] = ["first_entries", "second_entries"];

/// Makes room for `length` entries in the binding `entries`.
pub(crate) fn reserve(workspace: &mut Workspace, length: usize) -> Result<()> {
    for name in BUFFERS {
        workspace.allocate::<Entry>(name, length)?;
    }
    workspace.bind("entries", BUFFERS[0]);
    let counts = length.div_ceil(workspace.tile_size()) * GROUP_SIZE as usize;
    workspace.allocate::<u32>("digit_counts", counts)?;
    scan::reserve(workspace, counts)
}

/// Sorts `entries` by keys of `key_bits`, over the launches `EntryTiles` and `DigitTiles`.
pub(crate) fn sort(workspace: &mut Workspace, key_bits: u32) {
    // An even number of passes ends in the buffer where they began.
    let passes = key_bits.div_ceil(DIGIT_BITS).next_multiple_of(2);
    for pass in 0..passes {
        workspace.set("sort_pass", &SortPass { shift: pass * DIGIT_BITS });
        workspace.bind("entries", BUFFERS[pass as usize % 2]);
        workspace.bind("spare_entries", BUFFERS[1 - pass as usize % 2]);
        workspace.run("count_digits", Planned::EntryTiles);
        scan::scan(workspace, "digit_counts", Planned::DigitTiles);
        workspace.run("scatter_digits", Planned::EntryTiles);
    }
    workspace.bind("entries", BUFFERS[0]);
}

/// Fills `entries` and plans their sort from the host.
#[cfg(any(test, feature = "stages"))]
pub(crate) fn load(workspace: &mut Workspace, entries: &[Entry]) -> Result<()> {
    let tile = workspace.tile_size();
    workspace.write("entries", 0, entries)?;
    workspace.plan(Planned::EntryTiles, entries.len(), tile)?;
    workspace.plan(Planned::DigitTiles, entries.len().div_ceil(tile) * GROUP_SIZE as usize, tile)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Gpu;

    #[test]
    fn equals_a_stable_sort() {
        let mut random = fastrand::Rng::with_seed(2);
        for (length, key_bits, mask) in
            [(1, 32, !0), (2049, 23, 0x7f_ffff), (70_001, 32, !0), (9000, 32, 0x8001_0041), (5000, 12, 0)]
        {
            let mut entries: Vec<Entry> = (0..length).map(|index| [random.u32(..) & mask, index]).collect();
            let mut workspace = Workspace::new(&Gpu::shared());
            reserve(&mut workspace, entries.len() + 100).unwrap();
            load(&mut workspace, &entries).unwrap();
            sort(&mut workspace, key_bits);
            entries.sort_by_key(|entry| entry[0]);
            assert!(workspace.read::<Entry>("entries", entries.len()).unwrap() == entries, "length {length}");
        }
    }
}
