//! Implicit Euler by Newton's method, with preconditioned conjugate gradients.

mod levels;
mod wind;

use glam::{Mat4, Vec4};
use organza_shaders::{GROUP_SIZE, Planned};

pub(crate) use wind::Wind;

use crate::Result;
use crate::gpu::layout::{
    Aggregate, BallOutcome, CornerForce, Iteration, Load, Restraint, Skinned, Split, Tangent, Unknown,
};
use crate::gpu::{Over, Stage, Workspace};
use crate::model::{Drive, Model};
use levels::CoarseLevels;

type Block = [f32; 9];

pub(crate) struct Dynamics {
    vertices: Over,
    cloth_vertices: Over,
    triangles: Over,
    hinges: Over,
    edges: Over,
    pieces: u32,
    skinned: u32,
    followers: u32,
    has_strain_limit: bool,
    levels: CoarseLevels,
}

impl Dynamics {
    pub fn new(workspace: &mut Workspace, model: &Model) -> Result<Self> {
        let (elements, matrix) = (&model.elements, &model.matrix);
        workspace.upload("vertices", &model.vertices)?;
        workspace.upload("motions", &model.motions)?;
        workspace.upload("triangles", &elements.triangles)?;
        workspace.upload("hinges", &elements.hinges)?;
        workspace.upload("edges", &matrix.edges)?;
        workspace.upload("sides", &matrix.sides)?;
        workspace.upload("rows", &matrix.rows)?;
        workspace.upload("neighbors", &matrix.neighbors)?;
        workspace.upload("fans", &matrix.fans)?;
        workspace.upload("pieces", &model.pieces)?;
        workspace.upload("skinned", &model.rigging.skinned)?;
        workspace.upload("morphs", &model.rigging.morphs)?;
        workspace.upload("followers", &model.rigging.followers)?;
        workspace.allocate::<Mat4>("drivers", model.outline.drivers.count)?;
        workspace.allocate::<f32>("morph_weights", model.outline.drivers.morph_weights)?;
        workspace.allocate::<BallOutcome>("ball_outcomes", model.cloth_vertices - model.outline.first_ball as usize)?;
        let aggregate_pieces: Vec<u32> = (model.pieces.iter().zip(0..))
            .flat_map(|(piece, number)| (piece.first_aggregate..piece.end_aggregate).map(move |_| number))
            .collect();
        workspace.upload("aggregate_pieces", &aggregate_pieces)?;

        let (triangles, hinges) = (elements.triangles.len(), elements.hinges.len());
        workspace.allocate::<Split>("splits", hinges)?;
        workspace.allocate::<f32>("tilts", 2 * hinges)?;
        workspace.allocate::<f32>("moments", hinges)?;
        let has_strain_limit = elements.triangles.iter().any(|triangle| triangle.strain_limit > 0.0);
        workspace.allocate::<Restraint>("restraints", triangles)?;
        workspace.allocate::<Tangent>("tangents", triangles)?;
        workspace.allocate::<CornerForce>("corner_forces", 3 * triangles)?;
        workspace.allocate::<Block>("blocks", matrix.blocks)?;
        workspace.allocate::<Load>("loads", model.cloth_vertices)?;
        workspace.allocate::<Unknown>("unknowns", model.cloth_vertices)?;
        workspace.allocate::<Vec4>("guesses", model.vertices.len())?;
        workspace.allocate::<Vec4>("positions", model.cloth_vertices)?;
        workspace.allocate::<Aggregate>("aggregates", aggregate_pieces.len())?;
        workspace.allocate::<Iteration>("iteration", 1)?;
        let items = |length: usize| Over::Items(length as u32);
        Ok(Self {
            vertices: items(model.vertices.len()),
            cloth_vertices: items(model.cloth_vertices),
            triangles: items(triangles),
            hinges: items(hinges),
            edges: items(matrix.edges.len()),
            pieces: model.pieces.len() as u32,
            skinned: model.rigging.skinned.len() as u32,
            followers: model.rigging.followers.len() as u32,
            has_strain_limit,
            levels: CoarseLevels::new(workspace, &model.levels)?,
        })
    }

    pub fn coarse_levels(&self) -> u32 {
        self.levels.count()
    }

    /// Says where the next substep is to take all that is led.
    pub fn drive(workspace: &mut Workspace, drive: &Drive) -> Result<()> {
        workspace.write("drivers", 0, &drive.transforms)?;
        workspace.write("morph_weights", 0, &drive.morph_weights)?;
        drive.frames.iter().try_for_each(|(first, run)| workspace.write("skinned", first * size_of::<Skinned>(), run))
    }

    pub fn predict(&self, workspace: &mut Workspace) {
        workspace.stage = Stage::Solve;
        workspace.run("predict", self.vertices);
        for (kernel, count) in [("skin_vertices", self.skinned), ("follow_surfaces", self.followers)] {
            if count > 0 {
                workspace.run(kernel, Over::Items(count));
            }
        }
    }

    /// Forms the forces and the matrix at the present shifts and contacts, and measures the error.
    pub fn linearise(&self, workspace: &mut Workspace) {
        workspace.stage = Stage::Solve;
        workspace.run("measure_hinges", self.hinges);
        workspace.run("relax_hinges", self.hinges);
        workspace.run("stress_triangles", self.triangles);
        workspace.run("assemble_edges", self.edges);
        workspace.run("gather_elements", self.cloth_vertices);
        workspace.run("gather_contacts", self.cloth_vertices);
        self.levels.weigh(workspace);
        workspace.run("measure_error", Over::Once);
    }

    /// Solves the last linearisation in at most `iterations`. Those left over at convergence are empty dispatches.
    pub fn newton_step(&self, workspace: &mut Workspace, iterations: u32) {
        workspace.stage = Stage::Solve;
        workspace.run("descend", Planned::CgVertices);
        for _ in 0..iterations {
            self.levels.precondition(workspace);
            workspace.run("press_contacts", Planned::CgContacts);
            workspace.run("multiply", Planned::CgVertices);
            workspace.run("choose_step", Over::Once);
            workspace.run("descend", Planned::CgVertices);
        }
        workspace.run("balance_pieces", Over::Items(self.pieces * GROUP_SIZE));
        if self.pieces > 1 {
            workspace.run("balance_touching_pieces", Over::Once);
        }
        workspace.run("take_newton_step", self.cloth_vertices);
        if self.has_strain_limit {
            workspace.run("settle_restraints", self.triangles);
        }
    }

    pub fn commit(&self, workspace: &mut Workspace) {
        workspace.stage = Stage::Solve;
        workspace.run("commit", self.vertices);
        workspace.run("commit_hinges", self.hinges);
        if self.has_strain_limit {
            workspace.run("commit_restraints", self.triangles);
        }
    }
}
