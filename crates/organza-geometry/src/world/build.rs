//! From a description to a world.

use std::collections::HashMap;

use glam::DVec3;

use super::error::{positive, require};
use super::rooms::{Portal, Room};
use super::surface::{pieces, points};
use super::tolerance::Tolerance;
use super::{Surface, World, WorldError};
use crate::bounds::Aabb;

/// How far a portal's corners may be from one plane, relative to its size. It allows for single-precision files.
const FLATNESS: f64 = 1e-4;

/// Gathers the parts of a [`World`].
#[derive(Clone, Debug)]
#[must_use]
pub struct WorldBuilder {
    surfaces: Vec<Surface>,
    openings: Vec<Opening>,
    tolerance: f64,
}

#[derive(Clone, Debug)]
struct Opening {
    name: String,
    rooms: [String; 2],
    outline: Vec<[f64; 3]>,
}

impl World {
    /// Begins an empty world.
    pub fn builder() -> WorldBuilder {
        WorldBuilder { surfaces: Vec::new(), openings: Vec::new(), tolerance: 1e-6 }
    }
}

impl WorldBuilder {
    /// Adds a surface. Surfaces are numbered from 0 in the order in which they are added.
    pub fn surface(mut self, surface: Surface) -> Self {
        self.surfaces.push(surface);
        self
    }

    /// Joins two rooms by a flat polygon, wound either way, that covers the opening between them.
    ///
    /// A sphere meets another room's surfaces only through portals. So each way out of a room needs one, and a thin
    /// wall between two rooms belongs in both.
    pub fn portal(mut self, name: impl Into<String>, rooms: [&str; 2], outline: &[[f64; 3]]) -> Self {
        self.openings.push(Opening { name: name.into(), rooms: rooms.map(String::from), outline: outline.to_vec() });
        self
    }

    /// The most by which a sphere may overlap a surface: 10⁻⁶ m by default.
    ///
    /// Radii must be at least 100 times this, and coordinates at most 10¹² times.
    pub fn tolerance(self, metres: f64) -> Self {
        Self { tolerance: metres, ..self }
    }

    /// Checks all parts and builds each room's tree.
    pub fn build(self) -> Result<World, WorldError> {
        let tolerance = Tolerance(positive("the tolerance", self.tolerance)?);
        let (mut common, mut contents, mut room_numbers) = (Vec::new(), Vec::new(), HashMap::new());
        for (number, surface) in self.surfaces.iter().enumerate() {
            let obstacles = surface.obstacles(number, tolerance)?;
            let Some(name) = &surface.room else {
                common.extend(obstacles);
                continue;
            };
            let room = *room_numbers.entry(name.clone()).or_insert_with(|| {
                contents.push((name.clone(), Vec::new(), Vec::new()));
                contents.len() - 1
            });
            contents[room].1.extend(obstacles);
        }
        let mut portals = Vec::new();
        for opening in self.openings {
            let portal = opening.into_portal(&room_numbers, tolerance)?;
            portal.rooms.iter().for_each(|&room| contents[room].2.push(portals.len()));
            portals.push(portal);
        }
        let rooms =
            contents.into_iter().map(|(name, obstacles, own)| Room::new(name, obstacles, own, &portals)).collect();
        Ok(World { common: Room::new(String::new(), common, Vec::new(), &[]), rooms, room_numbers, portals, tolerance })
    }
}

impl Opening {
    fn into_portal(self, room_numbers: &HashMap<String, usize>, tolerance: Tolerance) -> Result<Portal, WorldError> {
        let owner = format!("portal `{}`", self.name);
        let number = |room: &String| {
            room_numbers
                .get(room)
                .copied()
                .ok_or_else(|| WorldError::UnknownRoom { user: owner.clone(), room: room.clone() })
        };
        let rooms = [number(&self.rooms[0])?, number(&self.rooms[1])?];
        require(rooms[0] != rooms[1], || format!("{owner} must join two rooms, not `{}` to itself", self.rooms[0]))?;

        let outline = points(&owner, &self.outline, tolerance)?;
        let point = outline.first().copied().unwrap_or_default();
        let area: DVec3 = outline.windows(2).map(|side| (side[0] - point).cross(side[1] - point)).sum();
        let normal = area.normalize_or_zero();
        require(normal != DVec3::ZERO, || format!("{owner} has no area; its outline must go round the opening"))?;
        let height = |corner: &DVec3| normal.dot(*corner - point);
        let is_flat = outline.iter().all(|corner| height(corner).abs() <= FLATNESS * area.length().sqrt());
        require(is_flat, || format!("{owner} is not flat; split it into flat portals"))?;

        let flat: Vec<_> = outline.iter().map(|corner| *corner - normal * height(corner)).collect();
        let pieces = pieces(&owner, &flat, tolerance)?;
        Ok(Portal { name: self.name, rooms, point, normal, pieces, bounds: Aabb::around(flat) })
    }
}
