//! Sweep, stop, respond with the motion that is left, and sweep again.

use glam::DVec3;

use super::detect::Contact;
use super::error::{not_negative, vector};
use super::path::Path;
use super::respond::{Limit, restrain};
use super::{Body, World, WorldError};

/// A move that meets more surfaces than this, one after another, ends at the last of them.
const MOST_DEFLECTIONS: usize = 1024;

impl World {
    /// Moves `body` by as much of `motion` as the surfaces allow, sliding along those that it meets.
    ///
    /// With a `friction` above 0 it loses length by Coulomb's law, and sticks where it presses steeply enough.
    pub fn slide(&self, body: &mut Body, motion: [f64; 3], friction: f64) -> Result<(), WorldError> {
        self.check_owns(body)?;
        let (motion, friction) = (vector("the motion", motion)?, not_negative("the friction", friction)?);
        self.slide_by(body, motion, |contact, limits| limits.push(contact.limit(friction)));
        Ok(())
    }

    /// Slides with the limits that `add_limits` makes of each contact. Returns what the last ones left of `motion`.
    pub(super) fn slide_by(
        &self,
        body: &mut Body,
        motion: DVec3,
        add_limits: impl Fn(&Contact<'_>, &mut Vec<Limit>),
    ) -> DVec3 {
        let (mut contacts, mut limits, mut left) = (Vec::new(), Vec::new(), 1.0);
        for _ in 0..MOST_DEFLECTIONS {
            self.settle(body, &mut contacts);
            limits.clear();
            contacts.iter().for_each(|contact| add_limits(contact, &mut limits));
            // Starting from the wanted motion each time, and not the deflected one, it never turns back.
            let allowed = restrain(motion, &limits).with_friction();
            if allowed == DVec3::ZERO {
                break;
            }
            let path = Path::straight(body.center, allowed);
            let stop = self.stopping_time(body, path, left);
            self.travel(body, &path, stop.unwrap_or(left));
            match stop {
                Some(time) => left -= time,
                None => return allowed,
            }
        }
        DVec3::ZERO
    }
}
