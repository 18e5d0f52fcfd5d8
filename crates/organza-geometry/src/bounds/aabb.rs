//! Axis-aligned boxes.

use glam::{DMat3, DVec3};

use super::{Fit, ROUNDING, Sphere, Volume};

/// An axis-aligned box, its surface included. It is the quickest volume to fit and to refit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    low: DVec3,
    high: DVec3,
}

impl Aabb {
    pub(super) const EMPTY: Self = Self { low: DVec3::INFINITY, high: DVec3::NEG_INFINITY };

    /// The corners with the least and the greatest coordinates.
    pub fn corners(&self) -> [[f64; 3]; 2] {
        [self.low.into(), self.high.into()]
    }

    pub(crate) fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(&Self { low: point, high: point }))
    }

    pub(crate) fn padded(&self, margin: f64) -> Self {
        if margin == 0.0 {
            return *self;
        }
        let margin = margin + ROUNDING * (self.low.abs().max(self.high.abs()) + margin);
        Self { low: self.low - margin, high: self.high + margin }
    }

    pub(super) fn size(&self) -> DVec3 {
        self.high - self.low
    }

    /// One bit for each of the six sides on which `other` lies wholly beyond this box.
    #[inline]
    fn sides_clear_of(&self, other: &Self) -> u32 {
        self.high.cmplt(other.low).bitmask() | other.high.cmplt(self.low).bitmask() << 3
    }
}

impl Volume for Aabb {
    #[inline]
    fn union(&self, other: &Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    #[inline]
    fn overlaps(&self, other: &Self) -> bool {
        self.sides_clear_of(other) == 0
    }

    #[inline]
    fn center(&self) -> [f64; 3] {
        self.low.midpoint(self.high).into()
    }

    fn sphere(&self) -> Sphere {
        Sphere::rounded_up(self.center().into(), self.size().length() / 2.0)
    }
}

impl Fit for Aabb {
    fn fit(points: &[[f64; 3]], margin: f64) -> Self {
        Self::around(points.iter().map(|&point| point.into())).padded(margin)
    }

    fn contains(&self, point: [f64; 3]) -> bool {
        self.overlaps(&Self { low: point.into(), high: point.into() })
    }

    fn moved(&self, axes: [[f64; 3]; 3], shift: [f64; 3]) -> Self {
        let (turn, center) = (DMat3::from_cols_array_2d(&axes), DVec3::from(self.center()));
        let (middle, half) = (turn * center + DVec3::from(shift), turn.abs() * self.size() / 2.0);
        Self { low: middle - half, high: middle + half }.padded(ROUNDING * (center.length() + half.length()))
    }
}

/// A box whose sides move linearly from `start` to `end`.
///
/// Unlike one box around the whole motion, it keeps apart things that travel together, however fast.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MovingAabb {
    pub start: Aabb,
    pub end: Aabb,
}

impl Volume for MovingAabb {
    #[inline]
    fn union(&self, other: &Self) -> Self {
        Self { start: self.start.union(&other.start), end: self.end.union(&other.end) }
    }

    #[inline]
    fn overlaps(&self, other: &Self) -> bool {
        self.start.sides_clear_of(&other.start) & self.end.sides_clear_of(&other.end) == 0
    }

    #[inline]
    fn center(&self) -> [f64; 3] {
        DVec3::from(self.start.center()).midpoint(self.end.center().into()).into()
    }

    fn sphere(&self) -> Sphere {
        self.start.union(&self.end).sphere()
    }
}
