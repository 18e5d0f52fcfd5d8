//! Names the places where pairs were exempt from the guarantee.

use std::collections::BTreeMap;

use glam::DVec3;

use super::{Cause, Simulation, StepReport, Unprotected};
use crate::Result;
use crate::gpu::layout::{CONTACT_HIT, CONTACT_TOUCHING, Contact, Status, Vertex, unpack_pair};

impl Simulation {
    /// Adds the latest search's exempt pairs to the report, unless it already has some with the same cause.
    pub(super) fn report_unprotected(&mut self, status: &Status, report: &mut StepReport) -> Result<()> {
        let causes = [(Cause::Touching, CONTACT_TOUCHING, status.touching), (Cause::Pinched, CONTACT_HIT, status.hits)];
        for (cause, flag, count) in causes {
            if count == 0 || report.unprotected.iter().any(|place| place.cause == cause) {
                continue;
            }
            let contacts = self.workspace.read::<Contact>("contacts", status.contacts as usize)?;
            let vertices = self.read_all::<Vertex>("vertices")?;
            // For each two objects, the number of pairs and the lowest cloth vertex in any.
            let mut places = BTreeMap::new();
            for contact in contacts.iter().filter(|contact| contact.flags & flag != 0) {
                let (_, [first, .., last]) = unpack_pair(contact.pair);
                let ends = [first.min(last), first.max(last)];
                let place = places.entry(ends.map(|end| vertices[end as usize].object)).or_insert((0, ends[0]));
                *place = (place.0 + 1, place.1.min(ends[0]));
            }
            let place = |(objects, (pairs, vertex)): ([u32; 2], (u32, u32))| {
                self.place(cause, objects, pairs, vertices[vertex as usize].start.as_dvec3())
            };
            report.unprotected.extend(places.into_iter().map(place));
        }
        Ok(())
    }

    /// `point` is in the kernels' coordinates.
    pub(super) fn place(&self, cause: Cause, objects: [u32; 2], pairs: u32, point: DVec3) -> Unprotected {
        let objects = objects.map(|object| self.outline.names[object as usize].clone());
        Unprotected {
            cause,
            objects,
            pairs,
            position: (point + self.outline.origin).as_vec3().to_array(),
            time: self.time,
        }
    }
}
