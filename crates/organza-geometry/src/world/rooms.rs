//! Which obstacles a sphere can reach, and which room it is in.

use glam::DVec3;

use super::obstacle::Obstacle;
use super::path::{Path, landing_time};
use super::shape::Shape;
use super::{Body, World};
use crate::bounds::{Aabb, Ray, Tree};

#[derive(Clone, Debug)]
pub struct Room {
    pub name: String,
    bounded: Vec<Obstacle>,
    tree: Tree<Aabb>,
    endless: Vec<Obstacle>,
    portals: Vec<usize>,
    portal_tree: Tree<Aabb>,
}

#[derive(Clone, Debug)]
pub struct Portal {
    pub name: String,
    pub rooms: [usize; 2],
    pub point: DVec3,
    pub normal: DVec3,
    pub pieces: Vec<Shape>,
    pub bounds: Aabb,
}

impl Room {
    /// `portals` are the room's own, as indices into `all_portals`.
    pub fn new(name: String, obstacles: Vec<Obstacle>, portals: Vec<usize>, all_portals: &[Portal]) -> Self {
        let boxes: Vec<_> = obstacles.iter().filter_map(|obstacle| obstacle.shape.bounds()).collect();
        let (bounded, endless) = obstacles.into_iter().partition(|obstacle| obstacle.shape.bounds().is_some());
        let portal_boxes: Vec<_> = portals.iter().map(|&portal| all_portals[portal].bounds).collect();
        Self { name, bounded, tree: Tree::new(&boxes), endless, portals, portal_tree: Tree::new(&portal_boxes) }
    }

    fn search<'w>(&'w self, bound: &Ray, until: &mut f64, visit: &mut impl FnMut(&'w Obstacle, &mut f64)) {
        self.endless.iter().for_each(|obstacle| visit(obstacle, until));
        self.tree.along(bound, until, |item, until| visit(&self.bounded[item], until));
    }

    pub fn portals_reached(&self, bound: &Ray, mut until: f64, mut visit: impl FnMut(usize)) {
        self.portal_tree.along(bound, &mut until, |item, _| visit(self.portals[item]));
    }
}

impl Portal {
    fn beyond(&self, room: usize) -> usize {
        self.rooms[usize::from(self.rooms[0] == room)]
    }

    pub fn is_within(&self, distance: f64, of: DVec3) -> bool {
        self.pieces.iter().any(|piece| piece.separation(of).distance <= distance)
    }

    /// When `path` changes sides of the portal's plane, which a parabola can do twice.
    ///
    /// The sides are judged at the very points where moves begin and end, so no crossing is lost or counted twice.
    fn crossing_times(&self, path: &Path, duration: f64) -> impl Iterator<Item = f64> {
        let height = |time: f64| self.normal.dot(path.at(time) - self.point);
        let turn = path.turning_time(self.normal, duration).unwrap_or(duration);
        let crosses = move |&[from, to]: &[f64; 2]| (height(from) < 0.0) != (height(to) < 0.0);
        [[0.0, turn], [turn, duration]].into_iter().filter(crosses).map(move |[from, to]| {
            let away = if height(from) < 0.0 { -self.normal } else { self.normal };
            let wait = landing_time(height(from).abs(), away.dot(path.velocity_at(from)), away.dot(path.acceleration));
            wait.map_or(to, |wait| (from + wait).min(to))
        })
    }
}

impl World {
    /// Visits the obstacles whose boxes `bound` enters by the time `until`, which a visit may lower. It looks in
    /// `room`, and in those that the bound reaches from there through portals.
    pub(super) fn search<'w>(
        &'w self,
        room: Option<usize>,
        bound: &Ray,
        mut until: f64,
        mut visit: impl FnMut(&'w Obstacle, &mut f64),
    ) {
        self.common.search(bound, &mut until, &mut visit);
        let (mut next, mut reached, mut searched) = (room, Vec::new(), 0);
        while let Some(current) = next {
            self.rooms[current].search(bound, &mut until, &mut visit);
            self.rooms[current].portals_reached(bound, until, |portal| {
                let beyond = self.portals[portal].beyond(current);
                if Some(beyond) != room && !reached.contains(&beyond) {
                    reached.push(beyond);
                }
            });
            next = reached.get(searched).copied();
            searched += 1;
        }
    }

    /// Moves a body along a path that is known to be free, and through each portal that its centre crosses.
    pub(super) fn travel(&self, body: &mut Body, path: &Path, duration: f64) {
        body.center = path.at(duration);
        let Some(room) = &mut body.room else { return };
        let (bound, instant) = (path.bound(2.0 * self.tolerance.0, duration), duration * 1e-9);
        let mut passed: Vec<Passing> = Vec::new();
        loop {
            let mut next: Option<Passing> = None;
            self.rooms[*room].portals_reached(&bound, duration, |number| {
                let portal = &self.portals[number];
                for (turn, time) in portal.crossing_times(path, duration).enumerate() {
                    // Where two portals between the same rooms adjoin, their seam is one way through and not two.
                    let follows = |last: &Passing| {
                        let is_twin = last.portal != number && last.from == portal.beyond(*room);
                        time >= last.time + if is_twin { instant } else { -instant }
                    };
                    if next.is_none_or(|next| time < next.time)
                        && passed.last().is_none_or(follows)
                        && !passed.iter().any(|old| (old.portal, old.turn) == (number, turn))
                        && portal.is_within(2.0 * self.tolerance.0, path.at(time))
                    {
                        next = Some(Passing { time, portal: number, turn, from: *room });
                    }
                }
            });
            let Some(next) = next else { return };
            *room = self.portals[next.portal].beyond(*room);
            passed.push(next);
        }
    }
}

#[derive(Clone, Copy)]
struct Passing {
    time: f64,
    portal: usize,
    /// Which of the path's crossings of that portal's plane it is.
    turn: usize,
    from: usize,
}
