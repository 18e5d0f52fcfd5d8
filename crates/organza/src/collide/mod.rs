//! Collision detection and response.

mod broad;
mod contacts;
mod detector;
mod faces;
mod findings;
#[cfg(test)]
mod tests;

pub(crate) use contacts::Collisions;
pub use detector::{Detector, Test};
pub(crate) use faces::Faces;
pub use findings::{Findings, Hit, Pair};

use crate::gpu::Workspace;

/// The length to which a buffer should grow, if `demand` has overflowed it.
fn grown<T>(workspace: &Workspace, name: &str, demand: u32) -> Option<usize> {
    let demand = demand as usize;
    let most = Workspace::BINDING_LIMIT / size_of::<T>();
    (demand > workspace.capacity::<T>(name)).then(|| (2 * demand).min(most).max(demand))
}

pub(crate) const LOOP_CUT_SHORT: &str = "the driver ended a kernel's loop early, as Mesa 22 does after 65,535 rounds, \
    because too many triangles crowd one place. Use a newer driver (`scripts/with-gpu` provides one)";
