//! Motion bounds that know about time.

use glam::DVec3;

use super::{Fit, ROUNDING, Sphere, Volume};

/// The bound of a motion as one volume for each of `N` equal spans of time.
///
/// Two motions overlap only if they do so in the same span, so things that cross one place at different times are
/// kept apart. With `N` = 1 it is the plain bound of the whole motion.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sliced<V, const N: usize>([V; N]);

impl<V: Fit, const N: usize> Sliced<V, N> {
    /// Bounds all within `margin` of a shape whose `corners` each move straight from a first place to a second.
    pub fn of_motion<const CORNERS: usize>(corners: [[[f64; 3]; 2]; CORNERS], margin: f64) -> Self {
        const { assert!(N > 0 && CORNERS > 0, "a motion needs a slice and a corner") };
        // Only the places between the ends are rounded.
        let largest = corners.as_flattened().as_flattened().iter().fold(0.0, |largest, x| x.abs().max(largest));
        let margin = if N == 1 { margin } else { margin + ROUNDING * largest };
        Self(std::array::from_fn(|slice| {
            let times = [slice, slice + 1].map(|boundary| boundary as f64 / N as f64);
            let places = corners.map(|ends| {
                let [start, end] = ends.map(DVec3::from);
                times.map(|time| (start * (1.0 - time) + end * time).to_array())
            });
            V::fit(places.as_flattened(), margin)
        }))
    }

    /// The volumes, from the earliest to the latest.
    pub fn slices(&self) -> &[V; N] {
        &self.0
    }
}

impl<V: Volume, const N: usize> Volume for Sliced<V, N> {
    fn union(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|slice| self.0[slice].union(&other.0[slice])))
    }

    #[inline]
    fn overlaps(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(ours, theirs)| ours.overlaps(theirs))
    }

    fn center(&self) -> [f64; 3] {
        (self.0.iter().map(|slice| DVec3::from(slice.center())).sum::<DVec3>() / N as f64).into()
    }

    fn sphere(&self) -> Sphere {
        Sphere::centered(self.center().into(), self.0.iter().map(V::sphere))
    }

    fn of_branch([first, second]: [&Self; 2], leaves: impl Iterator<Item = Self> + Clone) -> Self {
        Self(std::array::from_fn(|slice| {
            V::of_branch([&first.0[slice], &second.0[slice]], leaves.clone().map(|leaf| leaf.0[slice]))
        }))
    }
}
