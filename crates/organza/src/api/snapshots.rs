//! Takes a world's state as a snapshot, and puts one back.

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice};
use glam::{DVec3, Vec3};

use super::access::Access;
use crate::collide::Collisions;
use crate::error::{Error, Result};
use crate::gpu::Contents;
use crate::gpu::layout::{Contact, HingeState, Incidence, IncidenceRange, LimitMultiplier, Motion, Reaction, Vertex};
use crate::model::Model;
use crate::scene::Detection;
use crate::state::buffers::{HINGE_STATES, LIMIT_MULTIPLIERS, REACTIONS};
use crate::state::{
    Grippers, Header, History, Intersections, Point, Progress, Snapshot, State, SteeredScene, UntanglingSchedule,
    Warnings, as_format_1_ran, items,
};
use crate::step::MOST_HALVINGS;

/// Changes whenever the solver's sections, or the order of the model's vertices or hinges, do.
const SOLVER_LAYOUT: u64 = 3;

/// The solver's sections. The second is JSON.
struct SolverState {
    history: History,
    progress: Option<Progress>,
    grippers: Grippers,
    intersections: Intersections,
    warnings: Warnings,
    vertices: Vec<Vertex>,
    motions: Vec<Motion>,
    hinge_states: Vec<HingeState>,
    limit_multipliers: Vec<LimitMultiplier>,
    reactions: Vec<Reaction>,
    contacts: Vec<Contact>,
    incidences: Vec<Incidence>,
    ranges: Vec<IncidenceRange>,
}

impl SolverState {
    fn to_sections(&self) -> Result<Vec<Vec<u8>>> {
        let json = serde_json::to_vec(&(&self.progress, &self.grippers, &self.intersections, &self.warnings));
        let sections: [&[u8]; _] = [
            bytes_of(&self.history),
            &json.map_err(|error| Error::Failed(error.to_string()))?,
            cast_slice(&self.vertices),
            cast_slice(&self.motions),
            cast_slice(&self.hinge_states),
            cast_slice(&self.limit_multipliers),
            cast_slice(&self.reactions),
            cast_slice(&self.contacts),
            cast_slice(&self.incidences),
            cast_slice(&self.ranges),
        ];
        Ok(sections.map(<[u8]>::to_vec).into())
    }

    fn from_sections(sections: &[Vec<u8>]) -> Option<Self> {
        let [
            history,
            json,
            vertices,
            motions,
            hinge_states,
            limit_multipliers,
            reactions,
            contacts,
            incidences,
            ranges,
        ] = sections
        else {
            return None;
        };
        let (progress, grippers, intersections, warnings) = serde_json::from_slice(json).ok()?;
        Some(Self {
            history: bytemuck::try_pod_read_unaligned(history).ok()?,
            progress,
            grippers,
            intersections,
            warnings,
            vertices: items(vertices),
            motions: items(motions),
            hinge_states: items(hinge_states),
            limit_multipliers: items(limit_multipliers),
            reactions: items(reactions),
            contacts: items(contacts),
            incidences: items(incidences),
            ranges: items(ranges),
        })
    }
}

impl Access<'_> {
    pub async fn snapshot(mut self) -> Result<Snapshot> {
        let (contacts, incidences, ranges) = self.contact_lists().await?;
        let Self { world, engine } = self;
        let (info, state, index) = (&world.info, &world.state, world.index);
        let supports = info.gripper_support(state.grippers.slots());
        let solver = SolverState {
            history: state.history,
            progress: state.progress.clone(),
            grippers: state.grippers.clone(),
            intersections: state.intersections.clone(),
            warnings: world.warnings.clone(),
            vertices: world.read_vertices(engine).await?,
            motions: world.read_motions(engine).await?,
            hinge_states: engine.workspace.read(HINGE_STATES, index, 0..info.hinges).await?,
            limit_multipliers: engine.workspace.read(LIMIT_MULTIPLIERS, index, 0..info.triangles).await?,
            reactions: engine.workspace.read(REACTIONS, index, 0..supports).await?,
            contacts,
            incidences,
            ranges,
        };
        let point = |at: u32| Point {
            position: solver.vertices[at as usize].start,
            velocity: solver.motions[at as usize].velocity,
        };
        let vertex_map = info.cloths.iter().flat_map(|cloth| &cloth.vertex_map);
        let (time, origin, fingerprint) = (state.time, info.origin.to_array(), world.fingerprint);
        Ok(Snapshot {
            header: Header { time, origin, fingerprint, solver_layout: SOLVER_LAYOUT },
            points: vertex_map.map(|mapped| mapped.vertex().map_or(Point::zeroed(), point)).collect(),
            balls: state.balls.clone(),
            overrides: world.scene.overrides().to_vec(),
            solver: solver.to_sections()?,
        })
    }

    pub fn restore(mut self, snapshot: &Snapshot) -> Result<()> {
        self.check_cloth(snapshot)?;
        let Some(scene) = as_format_1_ran(self.world.scene.given(), snapshot.header.fingerprint) else {
            return self.restore_into_own_scene(snapshot);
        };
        let scene = std::mem::replace(&mut self.world.scene, SteeredScene::new(scene.into()));
        let fingerprint = std::mem::replace(&mut self.world.fingerprint, snapshot.header.fingerprint);
        let restored = self.restore_into_own_scene(snapshot);
        if restored.is_err() {
            (self.world.scene, self.world.fingerprint) = (scene, fingerprint);
        }
        restored
    }

    fn restore_into_own_scene(&mut self, snapshot: &Snapshot) -> Result<()> {
        if snapshot.header.fingerprint != self.world.fingerprint {
            return Err(Error::Invalid(
                "the snapshot is from another scene: its fabrics, pins, colliders, forces or solver differ".into(),
            ));
        }
        let solver = match snapshot.header.solver_layout {
            SOLVER_LAYOUT => SolverState::from_sections(&snapshot.solver).ok_or_else(damaged)?,
            1 => self.migrate_layout_1(snapshot)?,
            _ => self.cold_start(snapshot)?,
        };
        self.install(snapshot, solver)
    }

    pub fn adopt(mut self, snapshot: &Snapshot) -> Result<()> {
        self.check_cloth(snapshot)?;
        let mut solver = self.cold_start(snapshot)?;
        if snapshot.header.solver_layout == SOLVER_LAYOUT {
            solver.grippers = SolverState::from_sections(&snapshot.solver).ok_or_else(damaged)?.grippers;
            solver.reactions = vec![Reaction::zeroed(); self.world.info.gripper_support(solver.grippers.slots())];
        }
        self.install(snapshot, solver)
    }

    fn check_cloth(&self, snapshot: &Snapshot) -> Result<()> {
        let count: usize = self.world.info.cloths.iter().map(|cloth| cloth.vertex_map.len()).sum();
        if snapshot.header.fingerprint.cloth == self.world.fingerprint.cloth
            && snapshot.points.len() == count
            && snapshot.balls.len() == self.world.scene.balls.len()
        {
            return Ok(());
        }
        Err(Error::Invalid(
            "the snapshot is from another scene: its cloth meshes, their places or its balls differ".into(),
        ))
    }

    /// The solver's state from the snapshot's time, positions and velocities alone.
    fn cold_start(&self, snapshot: &Snapshot) -> Result<SolverState> {
        let scene = self.world.scene.with_only(&snapshot.overrides)?;
        let centers: Vec<_> = snapshot.balls.iter().map(|ball| ball.center).collect();
        let slice = self.engine.workspace.gpu().slice();
        let Model { mut vertices, mut motions, info, .. } = Model::new(&scene, snapshot.header.time, &centers, slice)?;
        let offset = DVec3::from(snapshot.header.origin) - info.origin;
        for (mapped, point) in info.cloths.iter().flat_map(|cloth| &cloth.vertex_map).zip(&snapshot.points) {
            if let Some(at) = mapped.vertex().map(|at| at as usize) {
                let start: Vec3 = (point.position.as_dvec3() + offset).as_vec3();
                (vertices[at].start, vertices[at].end, motions[at].velocity) = (start, start, point.velocity);
            }
        }
        let mut history = History::default();
        if scene.solver.detection == Detection::Ccd {
            // It may have been taken without the guarantee, or among other colliders.
            history.untangling = UntanglingSchedule::AT_ONCE;
        }
        Ok(SolverState {
            history,
            progress: None,
            grippers: Grippers::default(),
            intersections: Intersections::default(),
            warnings: self.world.warnings.clone(),
            vertices,
            motions,
            hinge_states: zeros(info.hinges),
            limit_multipliers: zeros(info.triangles),
            reactions: zeros(info.gripper_support(0)),
            contacts: Vec::new(),
            incidences: Vec::new(),
            ranges: zeros(info.cloth_vertices),
        })
    }

    /// Layout 1 has no history for the integrator. Its mid-edge rotations and strain-limit multipliers are kept.
    fn migrate_layout_1(&self, snapshot: &Snapshot) -> Result<SolverState> {
        let [_, _, _, edge_rotations, limit_multipliers, ..] = &snapshot.solver[..] else { return Err(damaged()) };
        let mut solver = self.cold_start(snapshot)?;
        // Where there is no cloth, it stored one item of each.
        if !solver.limit_multipliers.is_empty() {
            let state = |[edge_rotation, _]: [f32; 2]| HingeState { edge_rotation, ..HingeState::zeroed() };
            (solver.hinge_states, solver.limit_multipliers) =
                (items(edge_rotations).into_iter().map(state).collect(), items(limit_multipliers));
        }
        Ok(solver)
    }

    fn fits(&self, solver: &SolverState) -> bool {
        let SolverState { history, grippers, .. } = solver;
        let info = &self.world.info;
        [solver.vertices.len(), solver.motions.len()] == [info.vertices; 2]
            && [solver.hinge_states.len(), solver.limit_multipliers.len()] == [info.hinges, info.triangles]
            && [solver.ranges.len(), solver.reactions.len()]
                == [info.cloth_vertices, info.gripper_support(grippers.slots())]
            && solver.incidences.len() <= 4 * solver.contacts.len()
            && grippers.fits(info.first_ball)
            && solver.warnings.is_sound()
            && history.last_duration.is_finite()
            && history.halvings <= MOST_HALVINGS
    }

    fn install(&mut self, snapshot: &Snapshot, mut solver: SolverState) -> Result<()> {
        if !self.fits(&solver) {
            return Err(damaged());
        }
        let Self { world, engine } = self;
        let (scene, set) = (world.scene.with_only(&snapshot.overrides)?, engine.collisions.committed());
        let contents = Contents::default()
            .with(HINGE_STATES, &solver.hinge_states)
            .with(LIMIT_MULTIPLIERS, &solver.limit_multipliers)
            .with(REACTIONS, &solver.reactions)
            .with(set.contacts, &solver.contacts)
            .with(set.incidences, &solver.incidences)
            .with(set.ranges, &solver.ranges);
        engine.workspace.fill_one(world.index, contents.and(Collisions::capacity_for(solver.contacts.len())))?;
        world.balls.update_colliders(&scene)?;
        let SolverState { history, progress, grippers, intersections, warnings, .. } = solver;
        world.state = State {
            time: snapshot.header.time,
            history,
            progress,
            balls: snapshot.balls.clone(),
            grippers,
            intersections,
        };
        (world.scene, world.warnings) = (scene, warnings);
        world.set_drag(None);
        world.write_vertices(engine, &mut solver.vertices, &mut solver.motions)
    }
}

fn zeros<T: Pod>(count: usize) -> Vec<T> {
    vec![T::zeroed(); count]
}

fn damaged() -> Error {
    Error::Invalid("the snapshot's solver state does not fit its scene".into())
}
