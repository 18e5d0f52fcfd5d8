//! The solver's buffers: the model's fixed arrays, and scratch space.

use glam::{Mat4, Vec2, Vec4};

use crate::gpu::layout::{
    Aggregate, BallOutcome, BendingEntry, Block, Component, CornerForce, Edge, Follower, Hinge, Iteration, Load, Morph,
    Node, Rebound, RigidMotion, RigidSums, Row, Side, Skinned, Tangent, Target, Triangle, Unknown,
};
use crate::gpu::{Buffer, Contents};
use crate::model::Model;
use crate::state::buffers::{HINGE_STATES, LIMIT_MULTIPLIERS, MOTIONS, REACTIONS, VERTICES};

pub(crate) const TRIANGLES: Buffer<Triangle> = Buffer::named("triangles");
pub(crate) const BALL_OUTCOMES: Buffer<BallOutcome> = Buffer::named("ball_outcomes");
pub(crate) const PACKED: Buffer<Vec4> = Buffer::named("packed");
pub(crate) const STRAIN_MEASURES: Buffer<Vec4> = Buffer::named("strain_measures");
pub(crate) const BENDING_MEASURES: Buffer<Vec2> = Buffer::named("bending_measures");
pub(super) const SKINNED: Buffer<Skinned> = Buffer::named("skinned");
pub(super) const DRIVERS: Buffer<Mat4> = Buffer::named("drivers");
pub(super) const MORPH_WEIGHTS: Buffer<f32> = Buffer::named("morph_weights");
pub(super) const TARGETS: Buffer<Target> = Buffer::named("targets");

/// Buffers that the host never touches again are named only here.
pub(super) fn contents(model: &Model) -> Contents<'_> {
    let Model { elements, matrix, levels, rigging, info, .. } = model;
    let state = Contents::default()
        .with_capacity(VERTICES, info.vertices)
        .with_capacity(MOTIONS, info.vertices)
        .with_zeros(HINGE_STATES, info.hinges)
        .with_zeros(LIMIT_MULTIPLIERS, info.triangles)
        .with_zeros(REACTIONS, info.gripper_support(0));
    let fixed = Contents::default()
        .with(TRIANGLES, &elements.triangles)
        .with(Buffer::<Hinge>::named("hinges"), &elements.hinges)
        .with(Buffer::<Edge>::named("edges"), &matrix.edges)
        .with(Buffer::<Side>::named("sides"), &matrix.sides)
        .with(Buffer::<Row>::named("rows"), &matrix.rows)
        .with(Buffer::<BendingEntry>::named("bending_entries"), &matrix.bending_entries)
        .with(Buffer::<u32>::named("fans"), &matrix.fans)
        .with(Buffer::<Component>::named("components"), &model.components)
        .with(Buffer::<Aggregate>::named("aggregates"), &model.aggregates)
        .with(Buffer::<Node>::named("nodes"), &levels.nodes)
        .with(Buffer::<u32>::named("children"), &levels.children)
        .with(Buffer::<f32>::named("elastic_shares"), &levels.elastic_shares)
        .with(Buffer::<[u32; 4]>::named("vertex_parents"), &levels.vertex_parents)
        .with(SKINNED, &rigging.skinned)
        .with(Buffer::<Morph>::named("morphs"), &rigging.morphs)
        .with(Buffer::<Follower>::named("followers"), &rigging.followers);
    let scratch = Contents::default()
        .with_zeros(Buffer::<Block>::named("blocks"), matrix.bending_entries.len())
        .with_zeros(Buffer::<Vec4>::named("preconditioned"), info.vertices)
        .with_capacity(DRIVERS, info.drivers.count)
        .with_capacity(MORPH_WEIGHTS, info.drivers.morph_weights)
        .with_capacity(BALL_OUTCOMES, info.cloth_vertices - info.first_ball as usize)
        .with_capacity(PACKED, info.cloth_vertices)
        .with_capacity(Buffer::<f32>::named("tilts"), 2 * info.hinges)
        .with_capacity(Buffer::<f32>::named("moments"), info.hinges)
        .with_capacity(Buffer::<Tangent>::named("tangents"), info.triangles)
        .with_capacity(Buffer::<CornerForce>::named("corner_forces"), 3 * info.triangles)
        .with_capacity(Buffer::<Load>::named("loads"), info.cloth_vertices)
        .with_capacity(Buffer::<Rebound>::named("rebounds"), info.cloth_vertices)
        .with_capacity(Buffer::<Unknown>::named("unknowns"), info.cloth_vertices)
        .with_capacity(Buffer::<Vec4>::named("products"), info.cloth_vertices)
        .with_capacity(Buffer::<Iteration>::named("iterations"), model.components.len())
        .with_capacity(Buffer::<RigidSums>::named("rigid_sums"), model.aggregates.len())
        .with_capacity(Buffer::<RigidMotion>::named("rigid_motions"), model.components.len());
    state.and(fixed).and(scratch)
}
