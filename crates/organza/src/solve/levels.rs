//! Runs the preconditioner's coarse levels.

use std::ops::Range;

use glam::UVec4;
use organza_shaders::Planned;

use crate::Result;
use crate::gpu::layout::{Crown, Level};
use crate::gpu::{Over, Workspace};
use crate::model::Levels;

/// A level with no more nodes than this costs less in one workgroup than in a dispatch of its own.
const CROWN_NODES: usize = 512;
const CROWN_LEVELS: usize = 3;

/// The nodes of each level, finest first.
pub(super) struct CoarseLevels(Vec<Range<u32>>);

impl CoarseLevels {
    pub fn new(workspace: &mut Workspace, levels: &Levels) -> Result<Self> {
        workspace.upload("nodes", &levels.nodes)?;
        workspace.upload("children", &levels.children)?;
        workspace.upload("strain_shares", &levels.strain_shares)?;
        workspace.upload("vertex_parents", &levels.vertex_parents)?;
        Ok(Self(levels.ranges.clone()))
    }

    pub fn count(&self) -> u32 {
        self.0.len() as u32
    }

    pub fn weigh(&self, workspace: &mut Workspace) {
        self.0.iter().for_each(|nodes| run(workspace, "weigh_nodes", nodes));
    }

    /// Adds the levels' answer to the residual to the guesses.
    pub fn precondition(&self, workspace: &mut Workspace) {
        let Some(top) = self.0.len().checked_sub(1) else { return };
        let first_candidate = self.0.len().saturating_sub(CROWN_LEVELS);
        let base = (first_candidate..top).find(|&level| self.0[level].len() <= CROWN_NODES).unwrap_or(top);
        self.0[..=base].iter().for_each(|nodes| run(workspace, "sum_residuals", nodes));
        if let [lowest, middle, ..] = &self.0[base..] {
            let bounds = UVec4::new(lowest.start, middle.start, middle.end, self.0[top].end);
            workspace.set("crown", &Crown { bounds });
            workspace.run("cross_crown", Over::Once);
        }
        self.0[..base].iter().rev().for_each(|nodes| run(workspace, "spread_to_nodes", nodes));
        workspace.run("spread_to_vertices", Planned::CgVertices);
    }
}

fn run(workspace: &mut Workspace, kernel: &'static str, nodes: &Range<u32>) {
    workspace.set("level", &Level { first_node: nodes.start });
    workspace.run(kernel, Over::Items(nodes.end - nodes.start));
}
