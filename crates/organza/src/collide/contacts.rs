//! The search for contacts in a substep, and the responses to hits that the solve leaves.

use bytemuck::Zeroable;
use organza_shaders::Planned;

use super::broad::{BroadPhase, CROSSING_PAIRS, PAIRS, REFIT_FLAGS, STATUS, SWEPT_BOUNDS, grown};
use super::contact_sets::{ContactSets, LATEST};
use crate::error::Result;
use crate::gpu::layout::{Broad, SWEPT_PAIRS, Search, Spring, Status, Zone};
use crate::gpu::{Buffer, Contents, Over, Stage, Workspace};
use crate::model::Model;
use crate::scene::Detection;
use crate::state::buffers::ContactSet;

const NEAR_PAIRS: Buffer<[u32; 4]> = Buffer::named("near_pairs");
const SPRINGS: Buffer<Spring> = Buffer::named("springs");
const INCIDENCE_COUNTS: Buffer<u32> = Buffer::named("incidence_counts");
const ZONES: Buffer<Zone> = Buffer::named("zones");

/// Jacobi sweeps in a round of impulses.
const IMPULSE_SWEEPS: u32 = 12;
/// A heap has up to about this many times the pairs and contacts of a drape.
const AMPLE_FACTOR: f64 = 24.0;
/// The first guess of the room for pairs of faces is at most this. A larger scene takes batches instead.
const AMPLE_FACE_PAIRS: usize = 1 << 22;

#[derive(Clone, Copy, Default)]
struct Counts {
    vertices: u32,
    cloth_vertices: u32,
    springs: u32,
    /// Springs that have not been released.
    acting_springs: u32,
    /// Whether its pair list has been discarded.
    must_rebuild: bool,
}

/// Works on the workspace's selected worlds, unless a method names one.
pub(crate) struct Collisions {
    broad: BroadPhase,
    sets: ContactSets,
    counts: Vec<Counts>,
    /// Whether the search that has been announced queues a rebuild.
    may_rebuild: bool,
}

impl Collisions {
    pub fn new(workspace: &mut Workspace) -> Self {
        let worlds = workspace.worlds();
        Self {
            broad: BroadPhase::new(worlds),
            sets: ContactSets::new(workspace),
            counts: vec![Counts::default(); worlds],
            may_rebuild: false,
        }
    }

    /// `capacity_scale` scales the first guess of the buffers' sizes.
    pub fn contents<'a>(workspace: &mut Workspace, model: &'a Model, capacity_scale: f64) -> Contents<'a> {
        let (vertices, cloth_vertices) = (model.info.vertices, model.info.cloth_vertices);
        // Small scenes can afford room for a heap, which spares replays.
        let guess = |per_vertex: f64, ample: usize| {
            let usual = per_vertex * cloth_vertices as f64;
            (capacity_scale * usual.max((ample as f64).min(AMPLE_FACTOR * usual))) as usize
        };
        let pairs = guess(4.0, 400_000).min(workspace.largest_capacity(PAIRS));
        let contacts = guess(0.25, 40_000).min(workspace.largest_capacity(LATEST.contacts) / 4);
        BroadPhase::contents(workspace, &model.faces, &model.patches, capacity_scale, AMPLE_FACE_PAIRS)
            .with_capacity(STATUS, 1)
            .with_capacity(SWEPT_BOUNDS, vertices)
            .with_capacity(REFIT_FLAGS, vertices)
            .with_capacity(ZONES, cloth_vertices)
            // One more, for the spring by which a user drags a vertex.
            .with_capacity(SPRINGS, model.info.spring_count() + 1)
            .with_zeros(INCIDENCE_COUNTS, cloth_vertices)
            .and(Self::pairs(pairs))
            .and(ContactSets::capacity_for(contacts))
            .and(ContactSets::empty(cloth_vertices))
    }

    fn pairs(length: usize) -> Contents<'static> {
        Contents::default().with_capacity(PAIRS, length).with_capacity(NEAR_PAIRS, length)
    }

    /// Registers a world whose [`Self::contents`] are in place.
    pub fn register(&mut self, world: usize, model: &Model) {
        let (vertices, cloth_vertices) = (model.info.vertices as u32, model.info.cloth_vertices as u32);
        let (thick, planes) = (u32::from(model.thick), model.planes);
        let settings = Broad { vertices, thick, first_plane_vertex: cloth_vertices, planes, ..Broad::default() };
        self.broad.settings[world] = BroadPhase::settings_for(&model.faces, &model.patches, settings);
        self.counts[world] = Counts { vertices, cloth_vertices, must_rebuild: true, ..Counts::default() };
    }

    /// Says which pairs a world needs. `tangled` is whether anything may be crossed.
    pub fn set_wanted_pairs(
        &mut self,
        workspace: &mut Workspace,
        world: usize,
        detection: Detection,
        tangled: bool,
    ) -> Result<()> {
        let wanted = match detection {
            Detection::None => 0,
            Detection::Ccd if !tangled => SWEPT_PAIRS,
            _ => SWEPT_PAIRS | CROSSING_PAIRS,
        };
        let changed = std::mem::replace(&mut self.broad.settings[world].wanted, wanted) != wanted;
        if changed { self.rewind(workspace, world) } else { Ok(()) }
    }

    pub fn set_springs(&mut self, workspace: &mut Workspace, world: usize, springs: &[Spring]) -> Result<()> {
        self.counts[world].springs = springs.len() as u32;
        self.counts[world].acting_springs = springs.iter().map(Spring::contacts).sum();
        workspace.write(SPRINGS, world, 0, springs)
    }

    /// How many of a world's contacts are springs.
    pub fn acting_springs(&self, world: usize) -> u32 {
        self.counts[world].acting_springs
    }

    pub fn free_faces(&self, world: usize) -> usize {
        self.broad.settings[world].free_faces as usize
    }

    /// Selects worlds, and binds their latest contacts.
    pub fn select(&mut self, workspace: &mut Workspace, worlds: &[usize]) -> Result<()> {
        workspace.select(worlds);
        self.sets.bind_latest(workspace)
    }

    fn over(&self, count: fn(&Counts) -> u32) -> Over {
        Over::Items(self.counts.iter().map(count).collect())
    }

    pub(super) fn over_cloth(&self) -> Over {
        self.over(|counts| counts.cloth_vertices)
    }

    fn any_wants(&self, workspace: &Workspace, pairs: u32) -> bool {
        workspace.selection().iter().any(|&world| self.broad.settings[world].wanted & pairs != 0)
    }

    /// Rounds the ends of displacements that a response has changed, so that a search can follow.
    pub fn update_ends(&self, workspace: &mut Workspace) {
        workspace.stage = Stage::Cells;
        workspace.run("update_ends", self.over(|counts| counts.vertices));
    }

    /// Describes the next search to the kernels. `searches` is how many each world must have had for it to run.
    pub fn announce_search(&mut self, workspace: &mut Workspace, searches: &[u32], may_rebuild: bool) {
        let mut must_rebuild = false;
        for &world in workspace.selection() {
            must_rebuild |= std::mem::take(&mut self.counts[world].must_rebuild);
        }
        self.may_rebuild = (may_rebuild || must_rebuild) && self.any_wants(workspace, SWEPT_PAIRS);
        let may_rebuild = u32::from(self.may_rebuild);
        let search =
            |(&number, counts): (&u32, &Counts)| Search { number, may_rebuild, springs: counts.springs, padding: 0 };
        workspace.set_each("search", searches.iter().zip(&self.counts).map(search));
    }

    /// Finds the contacts and hits of the present displacements, as announced. A world whose pair list is stale and may
    /// not be rebuilt waits for the host instead.
    pub fn search(&mut self, workspace: &mut Workspace) {
        workspace.stage = Stage::Cells;
        self.broad.upload_settings(workspace, 0);
        workspace.run("plan_search", Over::Once);
        if self.may_rebuild {
            self.rebuild_pairs(workspace);
        }
        self.sets.rotate(workspace);

        workspace.stage = Stage::Proximity;
        if self.any_wants(workspace, CROSSING_PAIRS) {
            workspace.run("mark_crossings", Planned::Pairs);
        }
        workspace.run("select_near_pairs", Planned::Pairs);
        workspace.stage = Stage::Ccd;
        workspace.run("make_contacts", Planned::NearPairs);
        workspace.stage = Stage::Response;
        if self.counts.iter().any(|counts| counts.springs > 0) {
            workspace.run("make_springs", Planned::Springs);
        }
        workspace.run("reserve_incidences", self.over(|counts| counts.cloth_vertices));
        workspace.run("scatter_incidences", Planned::Incidences);
        workspace.run("rank_incidences", Planned::Incidences);
    }

    fn rebuild_pairs(&self, workspace: &mut Workspace) {
        workspace.run("fit_swept_bounds", Planned::SweptBounds);
        self.broad.list_cells(workspace);
        for batch in 0..self.broad.batches {
            self.broad.emit_pairs(workspace, batch);
        }
    }

    pub fn apply_impulses(&self, workspace: &mut Workspace) {
        workspace.stage = Stage::Response;
        for _ in 0..IMPULSE_SWEEPS {
            workspace.run("compute_impulses", Planned::Contacts);
            workspace.run("apply_impulses", self.over(|counts| counts.cloth_vertices));
        }
    }

    /// Records a world's status, after it has run `searches` of those queued since it was selected. Returns whether a
    /// buffer overflowed, which makes its search incomplete.
    pub fn observe(&mut self, workspace: &Workspace, world: usize, searches: u32, status: &Status) -> bool {
        self.sets.observe(world, searches, status);
        BroadPhase::overflowed(workspace, status)
            || status.pair_demand as usize > workspace.capacity(PAIRS)
            || status.contact_demand as usize > workspace.capacity(LATEST.contacts)
    }

    /// Grows the first buffer that is too small for a status, since the later demands were counted from incomplete
    /// input.
    pub fn grow(&mut self, workspace: &mut Workspace, status: &Status) -> Result<()> {
        if self.broad.grow(workspace, status)? {
            return Ok(());
        }
        let pairs = grown(workspace, PAIRS, status.pair_demand).map(Self::pairs);
        let contacts = || grown(workspace, LATEST.contacts, status.contact_demand).map(ContactSets::capacity_for);
        pairs.or_else(contacts).map_or(Ok(()), |contents| workspace.fill_one(0, contents))
    }

    /// `statuses` are the selected worlds' last.
    pub fn commit<'a>(&mut self, workspace: &mut Workspace, statuses: impl Iterator<Item = &'a Status>) -> Result<()> {
        if let Some(demand) = statuses.filter(|status| status.rebuilds > 0).map(|status| status.face_pair_demand).max()
        {
            self.broad.fit_batches(workspace, demand);
        }
        self.sets.commit(workspace)
    }

    pub fn committed(&self) -> ContactSet {
        self.sets.committed()
    }

    /// Room for this many contacts in each world.
    pub fn capacity_for(contacts: usize) -> Contents<'static> {
        ContactSets::capacity_for(contacts)
    }

    /// Takes a world back to its committed contacts, clears its faults and demands, and discards its pair list.
    pub fn rewind(&mut self, workspace: &mut Workspace, world: usize) -> Result<()> {
        self.sets.rewind(world);
        self.counts[world].must_rebuild = true;
        workspace.write(STATUS, world, 0, &[Status::zeroed()])
    }
}
