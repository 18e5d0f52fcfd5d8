//! The timing of a garment's dressing: its seams are drawn shut, it settles, and then the body's clip begins.

use glam::DVec3;

use super::check::MAX_DISTANCE;
use super::{Scene, Stitch};

/// Unless the scene sets a sewing time, the widest stitch closes at this mean speed, m/s, and takes at least this long, s.
const SEWING_SPEED: f64 = 0.45;
pub(crate) const LEAST_SEWING_TIME: f64 = 0.25;
/// Seams are shut after this share of the sewing time, and the cloth evens out in the rest.
const SHUT_AFTER: f64 = 0.85;
/// The time for a sewn garment to fall into place, s.
const SETTLING_TIME: f64 = 1.0;
/// A shut stitch's length over the cloth's thickness: just beyond the range of contact.
pub(crate) const STITCH_LENGTH: f64 = 1.2;
/// A garment whose stitches are all within this many times their shut length is sewn already.
const SEWN_ALREADY: f64 = 3.0;

impl Scene {
    /// The seconds in which its garments are sewn and settle, or 0 if nothing has to be sewn.
    pub fn dressing_time(&self) -> f64 {
        if self.sewing_time() > 0.0 && self.widest_stitch > 0.0 { self.sewing_time() + SETTLING_TIME } else { 0.0 }
    }

    /// The first frame at which they have.
    #[doc(hidden)]
    pub fn dressing_frames(&self) -> u32 {
        (self.dressing_time() * self.fps() - 1e-6).ceil() as u32
    }

    pub(crate) fn sewing_time(&self) -> f64 {
        let suited = (self.widest_stitch / SEWING_SPEED).max(LEAST_SEWING_TIME);
        self.sewing_time.unwrap_or(if self.widest_stitch > 0.0 { suited } else { 0.0 })
    }

    /// Whether the cloth of seams is weightless and frictionless from `time` on.
    pub(crate) fn is_sewing(&self, time: f64) -> bool {
        // A sum of steps may fall short of the exact time by a rounding error.
        !self.stitches.is_empty() && time + 1e-9 < self.sewing_time()
    }

    /// By how much stitches have shortened, m. All do so at one speed, so that panels which lie side by side are joined
    /// before they wrap round the body.
    pub(crate) fn sewn_length(&self, time: f64) -> f64 {
        let share = time / (SHUT_AFTER * self.sewing_time());
        if share < 1.0 { share * share * (3.0 - 2.0 * share) * self.widest_stitch } else { MAX_DISTANCE }
    }

    pub(super) fn add_stitches(&mut self, stitches: Vec<Stitch>) {
        for &Stitch { cloth, vertex, to, .. } in &stitches {
            let [own, other] = [cloth, to.cloth].map(|cloth| &self.cloths[cloth]);
            let [from, start, end] =
                [(own, vertex), (other, to.edge[0]), (other, to.edge[1])].map(|(cloth, vertex)| {
                    cloth.placement().transform_point3(DVec3::from(cloth.mesh.points()[vertex as usize]))
                });
            let (gap, shut) =
                (from.distance(start.lerp(end, to.along)), STITCH_LENGTH * own.thickness.midpoint(other.thickness));
            if gap > SEWN_ALREADY * shut {
                self.widest_stitch = self.widest_stitch.max(gap);
            }
        }
        if !stitches.is_empty() {
            self.stitches.extend(stitches);
            self.delay_clips();
        }
    }

    /// Makes clips wait until the garments have settled, unless they have a wait of their own.
    pub(super) fn delay_clips(&mut self) {
        let dressing_time = self.dressing_time();
        self.colliders.iter_mut().for_each(|collider| collider.delay_clip(dressing_time));
    }

    /// The scene as format 1 ran it, with clips that begin at once.
    pub(crate) fn without_waiting(&self) -> Self {
        let mut scene = self.clone();
        scene.colliders.iter_mut().for_each(|collider| _ = collider.wait.get_or_insert(0.0));
        scene.delay_clips();
        scene
    }
}
