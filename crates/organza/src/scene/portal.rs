//! Openings between rooms.

use glam::DVec3;

use super::check::{self, COORDINATE, Checked, Fault};

/// An opening through which balls and walkers pass from one room to another.
#[derive(Clone, Debug)]
#[must_use]
pub struct Portal {
    pub(crate) rooms: [String; 2],
    pub(crate) outline: Vec<[f64; 3]>,
}

impl Portal {
    /// A flat polygon in world space, m, that covers the opening between two rooms.
    pub fn new(rooms: [&str; 2], outline: impl IntoIterator<Item = [f64; 3]>) -> Self {
        Self { rooms: rooms.map(str::to_owned), outline: outline.into_iter().collect() }
    }

    /// `rooms` are the scene's.
    pub(super) fn check(&self, rooms: &[&str]) -> Checked {
        self.rooms.iter().try_for_each(|room| check::room("rooms", room, rooms))?;
        COORDINATE.check_each("outline", self.outline.iter().flatten().copied())?;
        let from_first = |corner: [f64; 3]| DVec3::from(corner) - DVec3::from(self.outline[0]);
        let area: DVec3 = self.outline.windows(2).map(|side| from_first(side[0]).cross(from_first(side[1]))).sum();
        if area == DVec3::ZERO {
            return Err(Fault::new("outline", "has no area; give three or more corners that go round the opening"));
        }
        Ok(())
    }
}
