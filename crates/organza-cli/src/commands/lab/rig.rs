//! Runs specimens until their readings stand still.

use glam::{DVec3, Vec3};
use organza::{ClothId, Gpu, Scene, Simulation};

use crate::console;
use crate::failure::Result;
use crate::progress::Progress;

/// m/s², as in a new [`Scene`].
pub const GRAVITY: f64 = 9.81;
/// A reading has settled once this many in a row agree. Two could lie either side of a swing's turning point.
const AGREEING_READINGS: usize = 3;

pub struct Patience {
    pub frames_between_readings: u32,
    pub most_readings: u32,
    /// How far readings that agree may differ.
    pub tolerance: f64,
}

/// How one cloth came to rest.
#[derive(Default)]
pub struct Settling {
    pub points: Vec<DVec3>,
    /// Pairs of time and reading, from time 0.
    pub history: Vec<[f64; 2]>,
    pub settled: bool,
}

impl Settling {
    pub fn reading(&self) -> f64 {
        self.history.last().map_or(f64::NAN, |&[_, reading]| reading)
    }

    fn add(&mut self, time: f64, reading: f64, tolerance: f64) {
        self.history.push([time, reading]);
        let latest = self.history.last_chunk::<AGREEING_READINGS>();
        self.settled =
            latest.is_some_and(|latest| latest.iter().all(|[_, other]| (other - reading).abs() <= tolerance));
    }
}

/// Simulates `scene` until `read` gives steady values for every cloth, or patience ends. `read` takes a cloth's index.
pub fn settle(
    gpu: &Gpu,
    scene: &Scene,
    activity: &str,
    patience: &Patience,
    read: impl Fn(usize, &[DVec3]) -> f64,
) -> Result<Vec<Settling>> {
    let mut simulation = start(gpu, scene)?;
    let mut cloths: Vec<_> = scene.cloths().map(|_| Settling::default()).collect();
    let mut progress = Progress::new(activity, (patience.most_readings * patience.frames_between_readings).into());
    for reading in 0.. {
        for (index, (cloth, settling)) in scene.cloths().zip(&mut cloths).enumerate() {
            settling.points = points(&mut simulation, cloth.id)?;
            settling.add(simulation.time(), read(index, &settling.points), patience.tolerance);
        }
        if reading == patience.most_readings || cloths.iter().all(|cloth| cloth.settled) {
            break;
        }
        for _ in 0..patience.frames_between_readings {
            simulation.step(1.0 / scene.fps())?;
            progress.advance();
        }
    }
    Ok(cloths)
}

pub fn start(gpu: &Gpu, scene: &Scene) -> Result<Simulation> {
    let simulation = Simulation::new(gpu, scene)?;
    scene.warnings().iter().chain(simulation.warnings()).for_each(console::warn);
    Ok(simulation)
}

pub fn points(simulation: &mut Simulation, cloth: ClothId) -> Result<Vec<DVec3>> {
    Ok(simulation.positions(cloth)?.into_iter().map(|point| Vec3::from(point).as_dvec3()).collect())
}

pub fn centre(points: &[DVec3]) -> DVec3 {
    points.iter().sum::<DVec3>() / points.len() as f64
}
