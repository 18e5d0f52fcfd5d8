//! Worlds for the tests of swept spheres, and an independent measure of distance in them.

use fastrand::Rng;
use glam::DVec3;
use organza_geometry::Mesh;
use organza_geometry::world::{Body, Surface, World, WorldBuilder};

pub const GRAVITY: [f64; 3] = [0.0, -9.81, 0.0];
pub const FRAME: f64 = 1.0 / 60.0;
pub const TOLERANCE: f64 = 1e-6;

pub const TETRAHEDRON: [[f64; 3]; 4] = [[1.0, 1.0, 1.0], [1.0, -1.0, -1.0], [-1.0, 1.0, -1.0], [-1.0, -1.0, 1.0]];

pub fn world(surfaces: impl IntoIterator<Item = Surface>) -> World {
    surfaces.into_iter().fold(World::builder(), WorldBuilder::surface).build().unwrap()
}

pub fn center(body: &Body) -> DVec3 {
    body.center().into()
}

pub fn in_cube(rng: &mut Rng) -> DVec3 {
    DVec3::from_array([(); 3].map(|()| 2.0 * rng.f64() - 1.0))
}

pub fn cage() -> Mesh {
    Mesh::new(TETRAHEDRON.to_vec(), vec![[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]).unwrap()
}

/// A 20 m square through the origin that falls along X, with its points rounded to single precision as in a file.
pub fn ramp(slope: f64) -> Surface {
    let tilt =
        |[x, _, z]: [f64; 3]| [x / slope.hypot(1.0), -x * slope / slope.hypot(1.0), z].map(|x| f64::from(x as f32));
    Surface::mesh(&Mesh::grid([20.0, 20.0], [41, 41]).unwrap().map_points(tilt))
}

/// The rectangle across `axis` that has these opposite corners, facing along that axis.
pub fn rectangle(axis: usize, low: [f64; 3], high: [f64; 3]) -> [[f64; 3]; 4] {
    let corner = |raised: usize| std::array::from_fn(|each| if each == raised % 3 { high[each] } else { low[each] });
    [low, corner(axis + 1), high, corner(axis + 2)]
}

/// A closed, lumpy surface around the origin, all of which is seen from there.
pub fn cave(rng: &mut Rng, lumpiness: f64) -> Mesh {
    let (mut points, mut triangles) = (vec![[0.0, 1.0, 0.0], [0.0, -1.0, 0.0]], Vec::new());
    let (rings, sectors) = (5, 9);
    let vertex = |ring: u32, sector: u32| match ring {
        0 => 0,
        _ if ring > rings => 1,
        _ => 2 + (ring - 1) * sectors + sector % sectors,
    };
    for ring in 1..=rings + 1 {
        for sector in 0..sectors {
            let polar = std::f64::consts::PI * f64::from(ring) / f64::from(rings + 1);
            let (sine, cosine) = (std::f64::consts::TAU * f64::from(sector) / f64::from(sectors)).sin_cos();
            let direction = DVec3::new(polar.sin() * cosine, polar.cos(), polar.sin() * sine);
            points.push((direction * (1.0 + lumpiness * rng.f64())).into());
            let [a, b, c, d] = [(1, 0), (1, 1), (0, 1), (0, 0)].map(|(up, on)| vertex(ring - up, sector + on));
            triangles.extend([[a, b, c], [a, c, d]]);
        }
    }
    Mesh::new(points, triangles).unwrap()
}

pub fn corners(mesh: &Mesh) -> Vec<[DVec3; 3]> {
    mesh.triangles().iter().map(|triangle| triangle.map(|vertex| mesh.points()[vertex as usize].into())).collect()
}

pub fn distance(point: DVec3, [a, b, c]: [DVec3; 3]) -> f64 {
    let normal = (b - a).cross(c - a);
    let sides = [[a, b], [b, c], [c, a]];
    if sides.iter().all(|&[from, to]| (from - point).cross(to - point).dot(normal) > 0.0) && normal != DVec3::ZERO {
        return normal.normalize().dot(point - a).abs();
    }
    let to_side = |[from, to]: [DVec3; 2]| {
        let share = (point - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE);
        from.lerp(to, share.clamp(0.0, 1.0)).distance_squared(point)
    };
    sides.map(to_side).into_iter().fold(f64::INFINITY, f64::min).sqrt()
}
