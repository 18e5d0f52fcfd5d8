//! Finds the camera that shows a recorded action, in memory that does not grow with its length.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{DVec3, Vec3};
use organza::results::Recording;
use organza::{ColliderInfo, Form};
use organza_view::Camera;

use crate::failure::Result;

const DEFAULT_YAW: f64 = 30.0;
const DEFAULT_PITCH: f64 = 25.0;
/// One point stands for all in its cell, of this many across the action: an error well within the camera's margin.
const CELLS: f32 = 64.0;
/// A collider is scenery, and may be cut off, if showing it whole would widen the view by more than this.
const SCENERY_FACTOR: f32 = 3.0;

/// The camera that shows these `frames` of all `recordings`, from the direction that the first one's scene asks for.
pub fn frame_action(recordings: &[&Recording], frames: Range<usize>, aspect: f32) -> Result<Camera> {
    let mut points = Vec::new();
    for recording in recordings {
        points.extend(action(recording, frames.start..frames.end.min(recording.len()))?);
    }
    let wish = recordings.first().map(|recording| recording.scene().camera()).unwrap_or_default();
    let (yaw, pitch) = (wish.yaw.unwrap_or(DEFAULT_YAW), wish.pitch.unwrap_or(DEFAULT_PITCH));
    Ok(Camera::framing(points.into_iter().map(Into::into), yaw as f32, pitch as f32, aspect))
}

/// Points that outline the cloths, and the colliders that belong to their action.
fn action(recording: &Recording, frames: Range<usize>) -> Result<Vec<Vec3>> {
    let scene = recording.scene();
    let mut points = thin(frames.clone(), |frame| {
        let cloths = scene.cloths().map(|cloth| recording.positions(frame, cloth.id)).collect::<Result<Vec<_>, _>>()?;
        Ok(cloths.concat())
    })?;
    let cloths = Bounds::EMPTY.with(points.iter().copied());
    for collider in scene.colliders() {
        let outline = outline(&collider);
        let count = if collider.moves() { frames.len() } else { 1 };
        let own = thin(frames.clone().take(count), |frame| Ok(collider.place(&outline, recording.time(frame)?)))?;
        if cloths.with(own.iter().copied()).diagonal() <= SCENERY_FACTOR * cloths.diagonal() {
            points.extend(own);
        }
    }
    Ok(points)
}

/// A bounded number of the points of all `frames`, which cover the same space.
fn thin(
    frames: impl Iterator<Item = usize> + Clone,
    points: impl Fn(usize) -> Result<Vec<[f32; 3]>>,
) -> Result<Vec<Vec3>> {
    let points = |frame| points(frame).map(|points| points.into_iter().map(Vec3::from));
    let bounds = frames.clone().try_fold(Bounds::EMPTY, |bounds, frame| points(frame).map(|all| bounds.with(all)))?;
    let mut cells = BTreeMap::new();
    for frame in frames {
        for point in points(frame)? {
            let cell = ((point - bounds.low) * CELLS / bounds.diagonal()).as_uvec3();
            cells.entry(cell.to_array()).or_insert(point);
        }
    }
    Ok(cells.into_values().collect())
}

/// Points on a collider's surface, in its own space. An endless plane has none.
fn outline(collider: &ColliderInfo) -> Vec<[f64; 3]> {
    let round = |radius: f64, length: f64| {
        let lattice =
            (-2..=2).flat_map(|x| (-2..=2).flat_map(move |y| (-2..=2).map(move |z| [x, y, z].map(f64::from))));
        let directions = lattice.filter_map(|point| DVec3::from(point).try_normalize());
        directions.map(|out| (out * radius + DVec3::Y * (length / 2.0).copysign(out.y)).into()).collect()
    };
    match collider.form {
        Form::Sphere { radius } => round(radius, 0.0),
        Form::Capsule { radius, length } => round(radius, length),
        Form::Mesh(mesh) => mesh.points().to_vec(),
        _ => Vec::new(),
    }
}

#[derive(Clone, Copy)]
struct Bounds {
    low: Vec3,
    high: Vec3,
}

impl Bounds {
    const EMPTY: Self = Self { low: Vec3::INFINITY, high: Vec3::NEG_INFINITY };

    fn with(self, points: impl Iterator<Item = Vec3>) -> Self {
        points.fold(self, |Self { low, high }, point| Self { low: low.min(point), high: high.max(point) })
    }

    fn diagonal(self) -> f32 {
        self.low.distance(self.high)
    }
}
