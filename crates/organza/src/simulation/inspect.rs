//! What a simulation shows of its inner state.

use std::collections::BTreeSet;

use glam::{DVec3, Vec3};

use super::{Simulation, Totals};
use crate::Result;
use crate::gpu::layout::{self, Contact, Link, Motion, Span, Status, TIE, USUAL_LEVEL, Vertex, unpack_pair};

impl Simulation {
    /// The mass, energy and momentum of the cloth and the balls now.
    ///
    /// # Errors
    /// If the device fails.
    pub fn totals(&mut self) -> Result<Totals> {
        let cloth = self.outline.first_ball as usize;
        let vertices = self.workspace.read::<Vertex>("vertices", cloth)?;
        let motions = self.workspace.read::<Motion>("motions", cloth)?;
        let cloth = vertices.iter().zip(motions).map(|(vertex, motion)| {
            (f64::from(vertex.mass), vertex.start.as_dvec3() + self.outline.origin, motion.velocity.as_dvec3())
        });
        let balls = self.scene.balls.iter().zip(&self.balls.states).filter(|(ball, _)| ball.route.is_none());
        let (mut totals, mut momentum) = (Totals::default(), DVec3::ZERO);
        for (mass, place, velocity) in cloth.chain(balls.map(|(ball, state)| (ball.mass, state.center, state.velocity)))
        {
            totals.mass += mass;
            totals.kinetic_energy += 0.5 * mass * velocity.length_squared();
            totals.gravitational_energy -= mass * self.scene.gravity.dot(place);
            momentum += mass * velocity;
        }
        Ok(Totals { momentum: momentum.to_array(), ..totals })
    }

    /// The last substep's contacts, with the links and spans that find them.
    pub(super) fn committed_contacts(&mut self) -> Result<(Vec<Contact>, Vec<Link>, Vec<Span>)> {
        let [contacts, links, spans] = self.collisions.committed_buffers();
        let spans = self.read_all::<Span>(spans)?;
        let links = self.workspace.read::<Link>(links, spans.iter().map(|span| span.count as usize).sum())?;
        let count = links.iter().map(|link| link.corner as usize / 4 + 1).max().unwrap_or(0);
        Ok((self.workspace.read(contacts, count)?, links, spans))
    }

    /// Where the last substep's contacts are in world space, m, in no set order.
    ///
    /// # Errors
    /// If the device fails.
    pub fn contact_points(&mut self) -> Result<Vec<[f32; 3]>> {
        let (contacts, vertices) = (self.committed_contacts()?.0, self.read_all::<Vertex>("vertices")?);
        let point = |contact: &Contact| {
            let (kind, corners) = unpack_pair(contact.pair);
            let on_first = corners
                .iter()
                .zip(contact.weights)
                .map(|(&corner, weight)| vertices[corner as usize].start * weight.max(0.0));
            let surface = match kind {
                layout::VERTEX_PLANE => vertices[corners[0] as usize].start,
                _ => on_first.sum::<Vec3>(),
            } - contact.normal * vertices[corners[0] as usize].core;
            (kind != TIE).then(|| (surface.as_dvec3() + self.outline.origin).as_vec3().into())
        };
        Ok(contacts.iter().filter_map(point).collect())
    }

    /// The low and high corners of the Morton cells that hold cloth or a ball in the present cell lists, m.
    ///
    /// # Errors
    /// If the device fails.
    pub fn occupied_cells(&mut self) -> Result<Vec<[[f32; 3]; 2]>> {
        let Status { cell_scale: scale, drift, tube_age, tube_span, .. } = self.workspace.read_one("status")?;
        // The cells move with the cloth's drift.
        let origin = self.outline.origin + (drift * (tube_age / tube_span).min(1.0)).as_dvec3();
        let boxes =
            self.workspace.read::<layout::Box>("boxes", if scale > 0.0 { self.collisions.free_faces() } else { 0 })?;
        let size = |level: u32| (level as f32 - USUAL_LEVEL as f32).exp2();
        let cells = boxes.iter().flat_map(|own| {
            let [low, high] = [own.low, own.high].map(|corner| (corner / size(own.level)).floor().as_ivec3());
            (0..8).map(move |corner| {
                (own.level, [0, 1, 2].map(|axis| if corner >> axis & 1 == 0 { low[axis] } else { high[axis] }))
            })
        });
        let corners = |(level, cell): (u32, [i32; 3])| {
            let place = |side: f64| (glam::IVec3::from(cell).as_dvec3() + side) * f64::from(size(level) / scale);
            [0.0, 1.0].map(|side| (place(side) + origin).as_vec3().into())
        };
        Ok(cells.collect::<BTreeSet<_>>().into_iter().map(corners).collect())
    }
}
