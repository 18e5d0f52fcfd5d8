//! A mesh that a glTF clip moves by joints and morph targets.

pub(crate) mod clip;

use std::path::Path;

use glam::{DMat4, DQuat, DVec3};

use crate::{Mesh, MeshError};
use clip::{Channel, Property};

/// An animated glTF scene. A vertex at some time is `Σ weight · joint matrix · (bind point + Σ morph weight · shift)`.
///
/// Lengths are in the file's units and times in seconds. A part without a skin follows its node as one joint.
#[derive(Clone, Debug)]
pub struct Rig {
    pub(crate) mesh: Mesh,
    pub(crate) bind_points: Vec<[f64; 3]>,
    pub(crate) influences: Vec<Influences>,
    pub(crate) morph_targets: Vec<MorphTarget>,
    pub(crate) nodes: Vec<Node>,
    /// The nodes, each after its parent.
    pub(crate) order: Vec<usize>,
    /// Each joint's node, and what takes bind points into that node's space. Joint `n` is node `n` itself, and the
    /// skins' joints follow.
    pub(crate) joints: Vec<(usize, DMat4)>,
    pub(crate) clip_names: Vec<String>,
    pub(crate) channels: Vec<Channel>,
    pub(crate) loops: bool,
}

/// The joints that move a vertex.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Influences {
    /// Indices into [`Pose::joints`]. All are valid, also where the weight is 0.
    pub joints: [u32; 4],
    /// They add up to 1. Of a vertex with more than four joints, the heaviest four are kept.
    pub weights: [f32; 4],
}

/// A change of shape, for a run of vertices.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MorphTarget {
    /// The vertex that the first shift belongs to.
    pub first_vertex: u32,
    /// What a weight of 1 adds to the bind points.
    pub shifts: Vec<[f32; 3]>,
    /// Its weight is this one of that node's.
    pub(crate) node: usize,
    pub(crate) slot: usize,
}

/// A rig at one time.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pose {
    /// For each joint, the matrix from bind points to the scene, as four columns.
    pub joints: Vec<[[f32; 4]; 4]>,
    /// The weight of each of [`Rig::morph_targets`].
    pub morph_weights: Vec<f32>,
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub name: Option<String>,
    pub parent: Option<usize>,
    /// Its place in its parent, for as long as no channel drives it.
    pub matrix: DMat4,
    pub parts: (DVec3, DQuat, DVec3),
    pub morph_weights: Vec<f64>,
}

impl Rig {
    /// Reads a `.gltf` or `.glb` file with the named `clip`, or else its first, if it has any.
    ///
    /// A clip without a name goes by its number, from 0.
    pub fn load(path: impl AsRef<Path>, clip: Option<&str>) -> Result<Self, MeshError> {
        crate::read::rig(path.as_ref(), clip)
    }

    /// Whether the clip starts again at its end. By default its last pose holds.
    #[must_use]
    pub fn looping(self, loops: bool) -> Self {
        Self { loops, ..self }
    }

    /// The mesh before any clip plays, just as [`Mesh::load`] reads it.
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// The mesh's vertices as they are stored, before any morph target or joint applies.
    pub fn bind_points(&self) -> &[[f64; 3]] {
        &self.bind_points
    }

    /// The joints of each vertex.
    pub fn influences(&self) -> &[Influences] {
        &self.influences
    }

    /// The morph targets of all parts.
    pub fn morph_targets(&self) -> &[MorphTarget] {
        &self.morph_targets
    }

    /// The names of all the file's clips.
    pub fn clip_names(&self) -> &[String] {
        &self.clip_names
    }

    /// The time of the clip's last key.
    pub fn duration(&self) -> f64 {
        self.channels.iter().filter_map(|channel| channel.times.last().copied()).fold(0.0, f64::max)
    }

    /// The names of the bones and other nodes.
    pub fn joint_names(&self) -> Vec<&str> {
        self.nodes.iter().filter_map(|node| node.name.as_deref()).collect()
    }

    /// The joint whose matrix leads from the named bone's or node's own space to the scene.
    pub fn joint(&self, name: &str) -> Option<u32> {
        self.nodes.iter().position(|node| node.name.as_deref() == Some(name)).map(|node| node as u32)
    }

    /// The joints and morph weights at `time`.
    pub fn pose(&self, time: f64) -> Pose {
        let (joints, weights) = self.exact_pose(time);
        Pose {
            joints: joints.iter().map(|joint| joint.as_mat4().to_cols_array_2d()).collect(),
            morph_weights: weights.iter().map(|&weight| weight as f32).collect(),
        }
    }

    /// The mesh's vertices at `time`.
    pub fn points_at(&self, time: f64) -> Vec<[f64; 3]> {
        let (joints, weights) = self.exact_pose(time);
        let mut points: Vec<_> = self.bind_points.iter().copied().map(DVec3::from).collect();
        for (target, weight) in self.morph_targets.iter().zip(weights) {
            for (point, shift) in points[target.first_vertex as usize..].iter_mut().zip(&target.shifts) {
                *point += weight * DVec3::from(shift.map(f64::from));
            }
        }
        let skin = |(point, influences): (DVec3, &Influences)| {
            let weights = influences.weights.map(f64::from);
            let moved = influences.joints.map(|joint| joints[joint as usize].transform_point3(point));
            let sum: DVec3 = moved.into_iter().zip(weights).map(|(point, weight)| weight * point).sum();
            (sum / weights.iter().sum::<f64>()).to_array()
        };
        points.into_iter().zip(&self.influences).map(skin).collect()
    }

    fn exact_pose(&self, time: f64) -> (Vec<DMat4>, Vec<f64>) {
        let duration = self.duration();
        let time = if self.loops && duration > 0.0 { time.rem_euclid(duration) } else { time };
        let mut parts = vec![None; self.nodes.len()];
        let mut weights: Vec<_> = self.nodes.iter().map(|node| node.morph_weights.clone()).collect();
        for channel in &self.channels {
            let (value, parts) = (channel.at(time), &mut parts[channel.node]);
            let rest = self.nodes[channel.node].parts;
            match channel.property {
                Property::Scale => parts.get_or_insert(rest).0 = DVec3::from_slice(&value),
                Property::Rotation => parts.get_or_insert(rest).1 = clip::turn(&value),
                Property::Translation => parts.get_or_insert(rest).2 = DVec3::from_slice(&value),
                Property::MorphWeights => weights[channel.node] = value,
            }
        }
        let mut placed = vec![DMat4::IDENTITY; self.nodes.len()];
        for &index in &self.order {
            let node = &self.nodes[index];
            let local = parts[index]
                .map_or(node.matrix, |(scale, turn, shift)| DMat4::from_scale_rotation_translation(scale, turn, shift));
            placed[index] = node.parent.map_or(local, |parent| placed[parent] * local);
        }
        let weight = |target: &MorphTarget| weights[target.node].get(target.slot).copied().unwrap_or(0.0);
        (
            self.joints.iter().map(|&(node, unbind)| placed[node] * unbind).collect(),
            self.morph_targets.iter().map(weight).collect(),
        )
    }
}
