//! The line or parabola that a sphere's centre follows between two events.

use glam::DVec3;

use crate::bounds::Ray;

#[derive(Clone, Copy, Debug)]
pub struct Path {
    pub start: DVec3,
    pub velocity: DVec3,
    pub acceleration: DVec3,
}

impl Path {
    /// The path that makes `motion` in a time of 1.
    pub fn straight(start: DVec3, motion: DVec3) -> Self {
        Self { start, velocity: motion, acceleration: DVec3::ZERO }
    }

    pub fn at(&self, time: f64) -> DVec3 {
        self.start + self.mean_velocity(time) * time
    }

    pub fn velocity_at(&self, time: f64) -> DVec3 {
        self.velocity + self.acceleration * time
    }

    fn mean_velocity(&self, duration: f64) -> DVec3 {
        self.velocity_at(duration / 2.0)
    }

    /// When the motion along `direction` turns round, if it does between 0 and `duration`.
    pub fn turning_time(&self, direction: DVec3, duration: f64) -> Option<f64> {
        Some(-self.velocity.dot(direction) / self.acceleration.dot(direction)).filter(|&t| t > 0.0 && t < duration)
    }

    /// A box that moves along the chord, and at each time up to `duration` holds a sphere of `radius` on the path.
    pub fn bound(&self, radius: f64, duration: f64) -> Ray {
        let half_sag = self.acceleration * (duration * duration / 16.0);
        Ray::new(self.start - half_sag, half_sag.abs() + radius, self.mean_velocity(duration))
    }
}

/// When a `height` of 0 or more first falls to 0, given its first and second derivatives.
pub fn landing_time(height: f64, rate: f64, acceleration: f64) -> Option<f64> {
    let discriminant = rate * rate - 2.0 * acceleration * height;
    if rate < 0.0 {
        (discriminant >= 0.0).then(|| 2.0 * height / (discriminant.sqrt() - rate))
    } else {
        (acceleration < 0.0).then(|| (rate + discriminant.sqrt()) / -acceleration)
    }
}
