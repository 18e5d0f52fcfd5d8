//! A scene with its frames, and what the window is given of them.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use glam::{DVec3, Quat, Vec3};
use organza::{Form, Scene};
use organza_view::window::{Cast, Detection, Overlays, Shot};

use super::history::{Frame, History};
use super::inspection;
use super::replay::Replay;
use crate::commands::compare::Judge;
use crate::failure::Result;
use crate::pictures::cast::{self, Moment};
use crate::pictures::framing;

/// The camera is fitted to this many frames of a replay.
const FRAMED: usize = 12;

pub struct Show {
    pub scene: Arc<Scene>,
    pub reel: Reel,
    /// Made when crossings are first asked for, since it mends every mesh.
    judge: OnceLock<Judge<Arc<Scene>>>,
}

pub enum Reel {
    Simulated(History),
    Replayed(Replay),
}

impl Show {
    pub fn new(scene: Arc<Scene>, reel: Reel) -> Self {
        Self { scene, reel, judge: OnceLock::new() }
    }

    pub fn is_replay(&self) -> bool {
        matches!(self.reel, Reel::Replayed(_))
    }

    /// Whether the simulation goes on from this frame.
    pub fn is_live(&self, frame: usize) -> bool {
        !self.is_replay() && frame == *self.span().end()
    }

    pub fn span(&self) -> RangeInclusive<usize> {
        match &self.reel {
            Reel::Simulated(history) => history.span(),
            Reel::Replayed(replay) => 0..=replay.frames() - 1,
        }
    }

    pub fn period(&self) -> Duration {
        Duration::from_secs_f64(1.0 / self.scene.fps())
    }

    pub fn detection(&self) -> Detection {
        let is = |detection| self.scene.solver().detection(detection) == self.scene.solver();
        let modes = [(organza::Detection::Dcd, Detection::Dcd), (organza::Detection::None, Detection::None)];
        modes.into_iter().find(|&(mode, _)| is(mode)).map_or(Detection::Ccd, |(_, shown)| shown)
    }

    pub fn frame(&self, number: usize) -> Result<Cow<'_, Frame>> {
        Ok(match &self.reel {
            Reel::Simulated(history) => Cow::Borrowed(history.get(number)),
            Reel::Replayed(replay) => Cow::Owned(replay.moment(number)?.into()),
        })
    }

    pub fn cast(&self, keeps_camera: bool) -> Result<Cast> {
        let (scene, last) = (&*self.scene, *self.span().end());
        let outline = if self.is_replay() {
            framing::action(scene, 0..FRAMED, |sample| Ok(self.frame(sample * last / (FRAMED - 1))?.moment.clone()))?
        } else {
            let start = &self.frame(0)?.moment;
            framing::action(scene, 0..2, |sample| Ok(if sample == 0 { start.clone() } else { fallen(scene, start) }))?
        };
        let before_balls = scene.cloths().len() + scene.colliders().len();
        Ok(Cast {
            objects: cast::objects(scene)?,
            walker: scene.balls().position(|ball| ball.walks).map(|ball| before_balls + ball),
            outline: outline.into_iter().map(Into::into).collect(),
            direction: framing::direction(scene.camera()),
            keeps_camera,
        })
    }

    pub fn shot(&self, frame: &Frame, overlays: Overlays) -> Shot {
        let judge = || self.judge.get_or_init(|| Judge::new(self.scene.clone()));
        Shot {
            poses: frame.moment.clone().poses(&self.scene),
            strains: overlays.strain.then(|| inspection::strains(&self.scene, &frame.moment)),
            crossings: overlays.crossings.then(|| inspection::crossings(judge(), &frame.moment)),
            contacts: frame.contacts.as_ref().filter(|_| overlays.contacts).cloned(),
            cells: frame.cells.as_ref().filter(|_| overlays.cells).cloned(),
        }
    }
}

/// A guess at where the action goes: everything dropped straight on to the floor, if there is one.
fn fallen(scene: &Scene, start: &Moment) -> Moment {
    let down = DVec3::from(scene.gravity()).normalize_or_zero().as_vec3();
    let floor = scene.colliders().find_map(|collider| {
        let (Form::Plane { normal }, (turn, point)) = (collider.form, collider.pose(0.0)) else { return None };
        let normal = Quat::from_array(turn) * DVec3::from(normal).as_vec3();
        (normal.dot(down) < -0.5).then_some((Vec3::from(point), normal))
    });
    let mut moment = start.clone();
    if let Some((floor, normal)) = floor {
        for point in moment.cloths.iter_mut().flatten().chain(&mut moment.centers) {
            let above = Vec3::from(*point);
            *point = (above + down * normal.dot(floor - above) / normal.dot(down)).into();
        }
    }
    moment
}
