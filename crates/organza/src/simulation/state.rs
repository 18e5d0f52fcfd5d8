//! Reads a simulation's state off the GPU, and puts one back.

use glam::{DVec3, Vec3};

use super::newton::CgBudget;
use super::snapshot::{Header, Point};
use super::untangling::Schedule;
use super::{Simulation, Snapshot, Totals};
use crate::collide::Collisions;
use crate::gpu::layout::{Contact, Link, Motion, NONE, Span, Vertex};
use crate::model::Source;
use crate::{Error, Result};

/// Changes whenever the solver's sections, or the order of the model's vertices or hinges, do.
const SOLVER_LAYOUT: u64 = 1;
/// Stored whole, after the pace and before the contacts.
const SOLVER_BUFFERS: [&str; 4] = ["vertices", "motions", "splits", "restraints"];

/// What the host has learnt from earlier steps.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Pace {
    halvings: u32,
    pinched: u32,
    cg_budget: [u32; 2],
    untangling: Schedule,
}

impl Simulation {
    pub(super) fn read_all<T: bytemuck::Pod>(&mut self, name: &str) -> Result<Vec<T>> {
        self.workspace.read(name, self.workspace.capacity::<T>(name))
    }

    /// The mass, energy and momentum of the cloth now.
    ///
    /// # Errors
    /// If the device fails.
    pub fn totals(&mut self) -> Result<Totals> {
        let (vertices, motions) = (self.read_all::<Vertex>("vertices")?, self.read_all::<Motion>("motions")?);
        let (mut totals, mut momentum) = (Totals::default(), DVec3::ZERO);
        for (vertex, motion) in vertices.iter().zip(motions) {
            let (mass, velocity) = (f64::from(vertex.mass), motion.velocity.as_dvec3());
            totals.mass += mass;
            totals.kinetic_energy += 0.5 * mass * velocity.length_squared();
            totals.gravitational_energy -=
                mass * self.constants.gravity.as_dvec3().dot(vertex.start.as_dvec3() + self.outline.origin);
            momentum += mass * velocity;
        }
        Ok(Totals { momentum: momentum.to_array(), ..totals })
    }

    /// The state now. Taking it changes nothing.
    ///
    /// # Errors
    /// If the device fails.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        let (vertices, motions) = (self.read_all::<Vertex>("vertices")?, self.read_all::<Motion>("motions")?);
        let points = self.outline.sources.iter().flatten().map(|source| match *source {
            Source::Vertex(vertex) => {
                Point { position: vertices[vertex as usize].start, velocity: motions[vertex as usize].velocity }
            }
            Source::Unused(_) => Point { position: Vec3::ZERO, velocity: Vec3::ZERO },
        });
        let points = points.collect();
        let pace = Pace {
            halvings: self.halvings,
            pinched: self.pinched.into(),
            cg_budget: self.cg_budget.0,
            untangling: self.untangling,
        };
        let mut solver = vec![bytemuck::bytes_of(&pace).to_vec()];
        for name in SOLVER_BUFFERS {
            solver.push(self.read_all(name)?);
        }
        let [contacts, links, spans] = self.collisions.committed_buffers();
        let spans = self.read_all::<Span>(spans)?;
        let link_count = spans.iter().map(|span| span.count as usize).sum();
        let links = self.workspace.read::<Link>(links, link_count)?;
        let contact_count = links.iter().map(|link| link.corner as usize / 4 + 1).max().unwrap_or(0);
        solver.push(self.workspace.read(contacts, contact_count * size_of::<Contact>())?);
        solver.push(bytemuck::cast_slice(&links).to_vec());
        solver.push(bytemuck::cast_slice(&spans).to_vec());
        let origin = self.outline.origin.to_array();
        let header = Header { time: self.time, origin, fingerprint: self.fingerprint, solver_layout: SOLVER_LAYOUT };
        Ok(Snapshot { header, points, solver })
    }

    /// Goes back or on to a snapshot of the same scene. Later steps then give the same bits as they did or would have
    /// after it was taken, on the same adapter, driver and version.
    ///
    /// # Errors
    /// If the snapshot is of another scene, or the device fails.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.check_cloth(snapshot)?;
        if snapshot.header.fingerprint != self.fingerprint {
            return Err(Error::Invalid(
                "the snapshot is from another scene: its fabrics, pins, colliders, forces or solver differ".into(),
            ));
        }
        if snapshot.header.solver_layout == SOLVER_LAYOUT {
            self.restore_solver(snapshot)
        } else {
            self.adopt(snapshot)
        }
    }

    /// Takes over the time and the cloth's positions and velocities from a snapshot of a scene with the same cloth
    /// meshes. Everything else may differ: this is how to change the fabric, the wind or the solver in mid-run.
    ///
    /// # Errors
    /// If the cloth meshes differ, or the device fails.
    pub fn adopt(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.check_cloth(snapshot)?;
        let (mut vertices, mut motions) = (self.read_all::<Vertex>("vertices")?, self.read_all::<Motion>("motions")?);
        let drivers = self.outline.drivers_at(snapshot.header.time);
        for (vertex, motion) in vertices.iter_mut().zip(&motions).filter(|(_, motion)| motion.driver != NONE) {
            vertex.start = drivers[motion.driver as usize].transform_point3(vertex.rest);
        }
        let offset = DVec3::from(snapshot.header.origin) - self.outline.origin;
        for (source, point) in self.outline.sources.iter().flatten().zip(&snapshot.points) {
            if let Source::Vertex(vertex) = *source {
                vertices[vertex as usize].start = (point.position.as_dvec3() + offset).as_vec3();
                motions[vertex as usize].velocity = point.velocity;
                motions[vertex as usize].falling = 0.0;
            }
        }
        vertices.iter_mut().for_each(|vertex| (vertex.end, vertex.shift) = (vertex.start, Vec3::ZERO));
        self.workspace.write("vertices", 0, &vertices)?;
        self.workspace.write("motions", 0, &motions)?;
        for name in ["splits", "restraints", self.collisions.committed_buffers()[2]] {
            self.workspace.clear(name)?;
        }
        self.resume_at(snapshot.header.time)
    }

    fn check_cloth(&self, snapshot: &Snapshot) -> Result<()> {
        let count: usize = self.outline.sources.iter().map(Vec::len).sum();
        if snapshot.header.fingerprint.cloth == self.fingerprint.cloth && snapshot.points.len() == count {
            return Ok(());
        }
        Err(Error::Invalid("the snapshot is from another scene: its cloth meshes or their places differ".into()))
    }

    fn restore_solver(&mut self, snapshot: &Snapshot) -> Result<()> {
        let damaged = || Error::Invalid("the snapshot's solver state does not fit its scene".into());
        let [pace, whole @ .., contacts, links, spans] = &snapshot.solver[..] else { return Err(damaged()) };
        let Pace { halvings, pinched, cg_budget, untangling } =
            bytemuck::try_pod_read_unaligned(pace).map_err(|_| damaged())?;
        let names = self.collisions.committed_buffers();
        let fits = |(name, bytes): (&&str, &Vec<u8>)| self.workspace.capacity::<u8>(name) == bytes.len();
        if whole.len() != SOLVER_BUFFERS.len()
            || !SOLVER_BUFFERS.iter().zip(whole).chain([(&names[2], spans)]).all(fits)
            || halvings > super::MOST_HALVINGS
        {
            return Err(damaged());
        }
        Collisions::hold_contacts(&mut self.workspace, contacts.len() / size_of::<Contact>())?;
        for (name, bytes) in
            SOLVER_BUFFERS.into_iter().zip(whole).chain(names.into_iter().zip([contacts, links, spans]))
        {
            self.workspace.write(name, 0, bytes)?;
        }
        (self.halvings, self.pinched, self.cg_budget) = (halvings, pinched != 0, CgBudget(cg_budget));
        self.untangling = untangling;
        self.resume_at(snapshot.header.time)
    }

    fn resume_at(&mut self, time: f64) -> Result<()> {
        self.time = time;
        self.positions = None;
        self.forget_attempt()
    }
}
