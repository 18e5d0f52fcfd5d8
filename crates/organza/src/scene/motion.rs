//! Where an object is placed, and how keyframes move it from there.

use glam::{DAffine3, DMat3, DVec3};

use super::check::{ANGLE, COORDINATE, Checked, Fault, Span};

/// A moment in the motion of a pin or collider: a turn about its pivot, then a shift, of what was placed.
///
/// Each number is interpolated linearly, so 720 degrees are two turns. The last keyframe holds. If the first comes
/// after time 0, the motion starts from where the object was placed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Keyframe {
    time: f64,
    pose: Pose,
}

impl Keyframe {
    /// The object as it was placed, at `time` seconds.
    pub fn at(time: f64) -> Self {
        Self { time, pose: Pose::default() }
    }

    /// The shift from where it was placed, m.
    pub fn position(mut self, position: [f64; 3]) -> Self {
        self.pose.position = position.into();
        self
    }

    /// The turn about X, then Y, then Z, degrees.
    pub fn rotation(mut self, rotation: [f64; 3]) -> Self {
        self.pose.rotation = rotation.into();
        self
    }
}

/// A turn in degrees about the fixed X, Y and Z axes in that order, and then a shift.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Pose {
    pub position: DVec3,
    pub rotation: DVec3,
}

impl Pose {
    pub fn transform(&self) -> DAffine3 {
        let [x, y, z] = self.rotation.to_array().map(f64::to_radians);
        let turn = DMat3::from_rotation_z(z) * DMat3::from_rotation_y(y) * DMat3::from_rotation_x(x);
        DAffine3::from_mat3_translation(turn, self.position)
    }

    pub fn check(&self) -> Checked {
        COORDINATE.check_each("position", self.position.to_array())?;
        ANGLE.check_each("rotation", self.rotation.to_array())
    }
}

/// Keyframes as the user gave them, before the pivot is known.
#[derive(Clone, Debug, Default)]
pub(super) struct Track {
    pub keys: Vec<Keyframe>,
    pub pivot: Option<DVec3>,
}

impl Track {
    pub fn check(&self) -> Checked {
        COORDINATE.check_each("pivot", self.pivot.unwrap_or_default().to_array())?;
        for (index, key) in self.keys.iter().enumerate() {
            let under = |fault: Fault| fault.under(&format!("keys.{index}"));
            Span(0.0, 1e9, "s").check("time", key.time).and(key.pose.check()).map_err(under)?;
            if let Some(before) = self.keys[..index].last().filter(|before| before.time >= key.time) {
                let message = format!("must be later than the key before it ({} s), but is {}", before.time, key.time);
                return Err(under(Fault::new("time", message)));
            }
        }
        Ok(())
    }

    /// The motion of an object placed at `position`.
    pub fn motion(&self, position: DVec3) -> Motion {
        if self.keys.iter().all(|key| key.pose == Pose::default()) {
            return Motion::default();
        }
        let start = (self.keys[0].time > 0.0).then(|| Keyframe::at(0.0));
        Motion { keys: start.iter().chain(&self.keys).copied().collect(), pivot: self.pivot.unwrap_or(position) }
    }
}

/// A rigid motion in world space. The default stays still.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Motion {
    keys: Vec<Keyframe>,
    pivot: DVec3,
}

impl Motion {
    /// The transform to apply at `time` to what was placed.
    pub fn at(&self, time: f64) -> DAffine3 {
        let (past, coming) = self.keys.split_at(self.keys.partition_point(|key| key.time <= time));
        let pose = match (past.last(), coming.first()) {
            (Some(from), Some(to)) => {
                let share = (time - from.time) / (to.time - from.time);
                let between = |a: DVec3, b: DVec3| a + (b - a) * share;
                Pose {
                    position: between(from.pose.position, to.pose.position),
                    rotation: between(from.pose.rotation, to.pose.rotation),
                }
            }
            (Some(only), None) | (None, Some(only)) => only.pose,
            (None, None) => return DAffine3::IDENTITY,
        };
        DAffine3::from_translation(self.pivot) * pose.transform() * DAffine3::from_translation(-self.pivot)
    }

    /// Whether [`Motion::at`] is the identity at all times.
    pub fn is_still(&self) -> bool {
        self.keys.is_empty()
    }

    /// The times at which the velocity may change, in rising order.
    pub fn key_times(&self) -> impl Iterator<Item = f64> + '_ {
        self.keys.iter().map(|key| key.time)
    }

    /// Whether the first key already differs from the placement.
    pub(super) fn starts_displaced(&self) -> bool {
        !self.at(0.0).abs_diff_eq(DAffine3::IDENTITY, 1e-9)
    }
}
