//! A sphere that goes where it is told, as far as the world lets it.

use glam::DVec3;

use super::detect::Contact;
use super::error::{not_negative, up_to, vector};
use super::path::Path;
use super::respond::{Limit, restrain};
use super::{Body, World, WorldError};

/// A sphere that walks: one sweep makes the wanted move, and a second lets it fall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Walker {
    body: Body,
    step_height: f64,
    friction: f64,
    can_skid: bool,
    /// The velocities of its own walking, and of what gravity does to it.
    pace: DVec3,
    drift: DVec3,
    /// The friction of the ground's contact, if it stands.
    footing: Option<f64>,
}

impl Walker {
    /// A walker with a step height of half its radius and a friction of 1.
    pub fn new(body: Body) -> Self {
        let (pace, drift) = (DVec3::ZERO, DVec3::ZERO);
        Self { body, step_height: body.radius / 2.0, friction: 1.0, can_skid: false, pace, drift, footing: None }
    }

    /// Sets how far above its lowest point a contact may be for it to climb there: up to 0.9 of its radius.
    ///
    /// That limits ramps too: half the radius allows 60°.
    pub fn with_step_height(self, height: f64) -> Result<Self, WorldError> {
        Ok(Self { step_height: up_to("a walker's step height", height, 0.9 * self.body.radius)?, ..self })
    }

    /// Sets Coulomb's coefficient, which holds it on slopes. Walls do not slow its wanted move.
    pub fn with_friction(self, friction: f64) -> Result<Self, WorldError> {
        Ok(Self { friction: not_negative("a walker's friction", friction)?, ..self })
    }

    /// Lets its pace change only as fast as the ground's friction allows, so that it skids on ice.
    pub fn with_skidding(self) -> Self {
        Self { can_skid: true, ..self }
    }

    /// Where it is.
    pub fn body(&self) -> &Body {
        &self.body
    }

    /// Its motion, as numbers to store.
    #[doc(hidden)]
    pub fn motion(&self) -> [f64; 7] {
        let ([a, b, c], [d, e, f]) = (self.pace.to_array(), self.drift.to_array());
        [a, b, c, d, e, f, self.footing.unwrap_or(-1.0)]
    }

    /// Takes up what [`Walker::motion`] gave.
    #[doc(hidden)]
    pub fn with_motion(self, [a, b, c, d, e, f, footing]: [f64; 7]) -> Result<Self, WorldError> {
        let (pace, drift) = (vector("a walker's pace", [a, b, c])?, vector("a walker's drift", [d, e, f])?);
        let footing = if footing < 0.0 { None } else { Some(not_negative("a walker's footing", footing)?) };
        Ok(Self { pace, drift, footing, ..self })
    }

    /// Whether its last step ended on ground that is not too steep to climb.
    pub fn is_grounded(&self) -> bool {
        self.footing.is_some()
    }

    /// Makes the level part of the `wanted` move, falls for `seconds` under `gravity`, and returns the new centre.
    pub fn step(
        &mut self,
        world: &World,
        wanted: [f64; 3],
        gravity: [f64; 3],
        seconds: f64,
    ) -> Result<[f64; 3], WorldError> {
        world.check_owns(&self.body)?;
        let (wanted, gravity) = (vector("a walker's move", wanted)?, vector("gravity", gravity)?);
        let (seconds, up) = (not_negative("the time step", seconds)?, -gravity.normalize_or_zero());
        let mut stride = wanted.reject_from_normalized(up);
        if self.can_skid && up != DVec3::ZERO {
            let most_change = self.footing.unwrap_or(0.0) * gravity.length() * seconds * seconds;
            stride = (self.pace * seconds).move_towards(stride, most_change);
        }
        let start = self.body.center;
        self.walk(world, stride, up);
        if self.is_grounded() {
            self.keep_to_ground(world, stride.length(), up);
        }
        if up.dot(self.body.center - start) > world.tolerance.0 {
            // A step's edge is too steep to stand on, and would throw it back if the sliding built up.
            self.drift = DVec3::ZERO;
        }
        if seconds > 0.0 {
            let (fall, friction) = ((self.drift + gravity * seconds) * seconds, self.friction);
            self.drift =
                world.slide_by(&mut self.body, fall, |contact, limits| limits.push(contact.limit(friction))) / seconds;
        }
        let mut contacts = Vec::new();
        world.contacts(&self.body, &mut contacts);
        if seconds > 0.0 {
            // Walls take from its pace, but what it can climb does not.
            let mut walls = Vec::new();
            let steep = contacts.iter().filter(|contact| contact.normal.dot(up) < self.least_rise());
            steep.for_each(|contact| add_limits(contact, up, self.least_rise(), &mut walls));
            self.pace = restrain(stride, &walls).allowed.reject_from_normalized(up) / seconds;
        }
        let ground = contacts.iter().filter(|contact| contact.normal.dot(up) >= self.least_rise());
        self.footing = ground.map(|contact| contact.limit(self.friction).friction).reduce(f64::max);
        Ok(self.body.center())
    }

    /// The cosine of the steepest slope that it climbs.
    fn least_rise(&self) -> f64 {
        1.0 - (self.step_height / self.body.radius + 1e-9)
    }

    fn walk(&mut self, world: &World, stride: DVec3, up: DVec3) {
        let least_rise = self.least_rise();
        world.slide_by(&mut self.body, stride, |contact, limits| add_limits(contact, up, least_rise, limits));
    }

    /// Follows ground that falls away no more steeply than it could climb, instead of hopping down it.
    fn keep_to_ground(&mut self, world: &World, stride: f64, up: DVec3) {
        let slope = (self.least_rise().powi(-2) - 1.0).max(0.0).sqrt();
        let path = Path::straight(self.body.center, up * -(stride * slope).min(self.step_height));
        let first =
            world.earliest(&self.body, path, 1.0, |obstacle, sweep, until| Some(obstacle.meet(sweep, until)?.touch));
        if let Some((time, ground)) = first
            && ground.shape.separation(path.at(time)).normal.dot(up) >= self.least_rise()
        {
            world.travel(&mut self.body, &path, time);
        }
    }
}

fn add_limits(contact: &Contact<'_>, up: DVec3, least_rise: f64, limits: &mut Vec<Limit>) {
    let (limit, rise) = (contact.limit(0.0), contact.normal.dot(up));
    limits.push(limit);
    if rise > 0.0 && rise < least_rise {
        // What is too steep to climb acts as an upright wall as well.
        limits.push(Limit { normal: (contact.normal - up * rise).normalize(), ..limit });
    }
}
