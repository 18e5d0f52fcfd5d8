//! The course of sewing: how far the seams are shut, and a warning for those that would not shut.

use super::Simulation;
use crate::Result;
use crate::gpu::layout::{Tie, Vertex};

/// Seams are shut after this share of the sewing time, and the cloth settles in the rest.
const SHUT_AFTER: f64 = 0.85;

/// The share of each stitch's first gap that is still open at `time`.
pub(super) fn opening(time: f64, sewing_time: f64) -> f32 {
    let shut = (time / (SHUT_AFTER * sewing_time)).min(1.0);
    (1.0 - shut * shut * (3.0 - 2.0 * shut)) as f32
}

impl Simulation {
    pub(super) fn warn_of_open_seams(&mut self) -> Result<()> {
        let (ties, vertices) = (self.read_all::<Tie>("ties")?, self.read_all::<Vertex>("vertices")?);
        let gap = |tie: &Tie| {
            let corners = tie.corners.iter().map(|&corner| vertices[corner as usize].start);
            corners.zip(tie.weights).map(|(point, weight)| point * weight).sum::<glam::Vec3>().length()
        };
        let open: Vec<&Tie> = ties.iter().filter(|tie| tie.length > 0.0 && gap(tie) > tie.reach).collect();
        if let Some(widest) = open.iter().max_by(|a, b| gap(a).total_cmp(&gap(b))) {
            let vertex = vertices[widest.corners[0] as usize];
            let (name, place) =
                (&self.outline.names[vertex.object as usize], vertex.start.as_dvec3() + self.outline.origin);
            self.warnings.push(format!(
                "{} of the stitches are still open after sewing, the widest by {:.0} mm on `{name}` at {place:.3}; something \
                 lies between, or the garment is too small",
                open.len(),
                1000.0 * gap(widest)
            ));
        }
        Ok(())
    }
}
