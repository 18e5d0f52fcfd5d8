//! Response: what becomes of a motion that several contacts restrain at once.
//!
//! Taking the walls of a corner in turn makes a sphere jitter between them. Here all are met together, by the allowed
//! vector nearest to the wanted one. The same rule serves for displacements, velocities and accelerations.

use glam::{DMat3, DVec3};

use super::detect::Contact;

/// A shortfall this small, relative to the vectors' size, is rounding.
const ROUNDING: f64 = 1e-12;

/// Planes at less than this angle in radians are parallel, and not a wedge that could block a sphere.
const PARALLEL: f64 = 1e-6;

/// Allows the vectors that reach at least `least` along `normal`.
#[derive(Clone, Copy)]
pub struct Limit {
    pub normal: DVec3,
    pub least: f64,
    pub friction: f64,
}

impl Contact<'_> {
    /// Forbids motion into the obstacle, for a sphere with that `friction`.
    pub fn limit(&self, friction: f64) -> Limit {
        Limit { normal: self.normal, least: 0.0, friction: (friction * self.obstacle.friction).sqrt() }
    }
}

#[derive(Default)]
pub struct Response {
    /// What is left of the wanted vector, without friction.
    pub allowed: DVec3,
    /// The most that friction can take from that: each limit's push times its coefficient.
    pub grip: f64,
    /// The normals of the limits that push.
    pub pushing: [Option<DVec3>; 3],
}

impl Response {
    /// What is left after Coulomb friction.
    pub fn with_friction(&self) -> DVec3 {
        let length = self.allowed.length();
        if length > self.grip { self.allowed * (1.0 - self.grip / length) } else { DVec3::ZERO }
    }
}

/// The response to limits that all allow standing still.
pub fn restrain(wanted: DVec3, limits: &[Limit]) -> Response {
    nearest_allowed(wanted, limits).unwrap_or_default()
}

/// The least shift that ends the overlaps of `contacts`, unless they oppose each other.
pub fn way_out(contacts: &[Contact<'_>]) -> Option<DVec3> {
    let limits: Vec<_> = contacts.iter().map(|contact| Limit { least: -contact.gap, ..contact.limit(0.0) }).collect();
    nearest_allowed(DVec3::ZERO, &limits).map(|response| response.allowed)
}

/// Takes the limits in turn. If one is broken, the answer so far lies on its plane, and is found there from the
/// earlier limits in the same way: on a plane, then a line, then a point.
fn nearest_allowed(wanted: DVec3, limits: &[Limit]) -> Option<Response> {
    let size = limits.iter().fold(wanted.length(), |size, limit| size.max(limit.least));
    let shortfall = |limit: &Limit, vector: DVec3| limit.least - limit.normal.dot(vector);
    // Meets a broken limit by moving along `way`, which is the part of its normal that earlier choices leave free.
    let meet = |limit: &Limit, now: DVec3, from: DVec3, way: DVec3| {
        let is_broken = shortfall(limit, now) > ROUNDING * size && way.length_squared() > PARALLEL * PARALLEL;
        is_broken.then(|| from + way * (shortfall(limit, from) / way.dot(limit.normal)))
    };
    let (mut allowed, mut pushing) = (wanted, [None; 3]);
    for (index, first) in limits.iter().enumerate() {
        let Some(on_plane) = meet(first, allowed, wanted, first.normal) else { continue };
        (allowed, pushing) = (on_plane, [Some(first), None, None]);
        for (index, second) in limits[..index].iter().enumerate() {
            let crease = first.normal.cross(second.normal);
            let Some(on_line) = meet(second, allowed, on_plane, crease.cross(first.normal)) else { continue };
            (allowed, pushing) = (on_line, [Some(first), Some(second), None]);
            for third in &limits[..index] {
                if let Some(at_point) = meet(third, allowed, on_line, third.normal.project_onto(crease)) {
                    (allowed, pushing[2]) = (at_point, Some(third));
                }
            }
        }
    }
    if limits.iter().any(|limit| shortfall(limit, allowed) > 2.0 * PARALLEL * size) {
        return None;
    }
    let (grip, pushing) = (grip(allowed - wanted, pushing), pushing.map(|limit| Some(limit?.normal)));
    Some(Response { allowed: if allowed.length() > ROUNDING * size { allowed } else { DVec3::ZERO }, grip, pushing })
}

/// Shares `push` out among the limits that give it, and sums their friction.
fn grip(push: DVec3, pushing: [Option<&Limit>; 3]) -> f64 {
    match pushing {
        [Some(only), None, _] => only.friction * push.length(),
        [Some(first), Some(second), third] => {
            let crease = first.normal.cross(second.normal).normalize();
            let (normal, friction) = third.map_or((crease, 0.0), |third| (third.normal, third.friction));
            let shares = DMat3::from_cols(first.normal, second.normal, normal).inverse() * push;
            shares.max(DVec3::ZERO).dot(DVec3::new(first.friction, second.friction, friction))
        }
        [None, ..] => 0.0,
    }
}
