//! A moving box, against which still ones are clipped.

use glam::DVec3;

use super::Aabb;

/// A box that moves at a constant velocity from time 0.
pub(crate) struct Ray {
    /// The corners that lead and that trail.
    front: DVec3,
    back: DVec3,
    slowness: DVec3,
}

impl Ray {
    pub fn new(center: DVec3, half_size: DVec3, velocity: DVec3) -> Self {
        // An infinite slowness would make 0·∞ of a box that is just touched.
        let slowness = velocity.recip().clamp(DVec3::splat(-f64::MAX), DVec3::splat(f64::MAX));
        let ahead = half_size.copysign(slowness);
        Self { front: center + ahead, back: center - ahead, slowness }
    }

    /// A low and a high side across `axis`, in the order in which it comes to them.
    #[inline]
    pub(super) fn near_and_far<T>(&self, axis: usize, [low, high]: [T; 2]) -> [T; 2] {
        if self.slowness[axis] < 0.0 { [high, low] } else { [low, high] }
    }

    /// When it reaches the `near` side across `axis`, and when it leaves the `far` one.
    #[inline]
    pub(super) fn span(&self, axis: usize, [near, far]: [f64; 2]) -> [f64; 2] {
        [(near - self.front[axis]) * self.slowness[axis], (far - self.back[axis]) * self.slowness[axis]]
    }

    /// Whether it overlaps `target` by the time `until`.
    pub fn enters(&self, target: &Aabb, until: f64) -> bool {
        let [low, high] = target.corners();
        let spans = (0..3).map(|axis| self.span(axis, self.near_and_far(axis, [low[axis], high[axis]])));
        let [entry, exit] = spans.fold([0.0, until], |[entry, exit], [from, to]| [from.max(entry), to.min(exit)]);
        entry <= exit
    }
}
