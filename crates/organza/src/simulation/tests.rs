//! The kernels' forces and matrix against finite differences, and results against buffer sizes.

use std::collections::BTreeMap;

use bytemuck::Zeroable;
use fastrand::Rng;
use glam::{DMat2, DVec2, DVec3, Vec3, Vec4};

use super::Simulation;
use crate::gpu::layout::{Status, Step, Vertex};
use crate::gpu::{Over, Workspace};
use crate::{Cloth, Collider, Fabric, Gpu, Mesh, Scene};

const STRETCH: [f64; 2] = [700.0, 300.0];
const SHEAR: f64 = 40.0;

/// An irregular patch of a cylinder, whose triangles' grain follows the grid's.
fn curved_patch(random: &mut Rng) -> Mesh {
    let grid = Mesh::grid([0.2, 0.15], [5, 4]).unwrap();
    let flat: Vec<[f64; 2]> =
        grid.points().iter().map(|p| [p[0] + 0.02 * random.f64(), p[2] + 0.02 * random.f64()]).collect();
    let uvs = grid
        .triangles()
        .iter()
        .map(|corners| corners.map(|corner| flat[corner as usize].map(|value| value as f32)))
        .collect();
    let points = flat.iter().map(|&[u, v]| [0.3 * (u / 0.3).sin(), 0.3 * (u / 0.3).cos(), v]).collect();
    Mesh::new(points, grid.triangles().to_vec()).unwrap().with_uvs(uvs).unwrap()
}

/// A triangle's corners in the plane of its warp and weft.
fn flattened(mesh: &Mesh, triangle: usize) -> [DVec2; 3] {
    let [a, b, c] = mesh.triangles()[triangle].map(|corner| DVec3::from(mesh.points()[corner as usize]));
    let [p, q, r] = mesh.uvs().unwrap()[triangle].map(|[u, v]| DVec2::new(u.into(), v.into()));
    let along_u = DMat2::from_cols(q - p, r - p).inverse() * DVec2::X;
    let warp = ((b - a) * along_u.x + (c - a) * along_u.y).normalize();
    let weft = (b - a).cross(c - a).cross(warp).normalize();
    [a, b, c].map(|corner| DVec2::new((corner - a).dot(warp), (corner - a).dot(weft)))
}

/// Holds for cloth in tension.
fn membrane_energy(mesh: &Mesh, points: &[DVec3]) -> f64 {
    let of_triangle = |(index, corners): (usize, &[u32; 3])| {
        let ([_, q, r], [a, b, c]) = (flattened(mesh, index), corners.map(|corner| points[corner as usize]));
        let inverse = DMat2::from_cols(q, r).inverse();
        let [warp, weft] = [inverse.x_axis, inverse.y_axis].map(|weights| (b - a) * weights.x + (c - a) * weights.y);
        let (strains, shear) = ([warp.length() - 1.0, weft.length() - 1.0], warp.dot(weft));
        assert!(strains[0] > 0.0 && strains[1] > 0.0);
        let jamming = shear.powi(4) / (2.0 * 0.36);
        q.perp_dot(r) / 4.0
            * (STRETCH[0] * strains[0].powi(2) + STRETCH[1] * strains[1].powi(2) + SHEAR * (shear * shear + jamming))
    };
    mesh.triangles().iter().enumerate().map(of_triangle).sum()
}

/// Morley's energy, least over the free turn of each edge's normal.
fn bending_energy(mesh: &Mesh, bend: [f64; 2], points: &[DVec3]) -> f64 {
    let triangles = mesh.triangles();
    let sides = || (0..triangles.len()).flat_map(|triangle| (0..3).map(move |side| (triangle, side)));
    let ends = |(triangle, side): (usize, usize)| (triangles[triangle][side], triangles[triangle][(side + 1) % 3]);
    let owners: BTreeMap<_, _> = sides().map(|side| (ends(side), side.0)).collect();
    let angle = |points: &[DVec3], (a, b): (u32, u32)| {
        let normal = |triangle: usize| {
            let [p, q, r] = triangles[triangle].map(|corner| points[corner as usize]);
            (q - p).cross(r - p).normalize()
        };
        let along = (points[b as usize] - points[a as usize]).normalize();
        owners.get(&(b, a)).map_or(0.0, |&other| normal(owners[&(a, b)]).cross(normal(other)).dot(along).asin())
    };
    let rest: Vec<DVec3> = mesh.points().iter().map(|&point| point.into()).collect();
    let mut tilts: BTreeMap<_, _> =
        owners.keys().map(|&edge| (edge, (angle(points, edge) - angle(&rest, edge)) / 2.0)).collect();
    let flat: Vec<_> = (0..triangles.len()).map(|triangle| flattened(mesh, triangle)).collect();
    let energy = |tilts: &BTreeMap<(u32, u32), f64>, triangle: usize| {
        let corners = flat[triangle];
        let area = corners[1].perp_dot(corners[2]) / 2.0;
        let curvature = (0..3).map(|side| {
            let edge = corners[(side + 1) % 3] - corners[side];
            DVec3::new(edge.y * edge.y, edge.x * edge.x, -edge.x * edge.y) * tilts[&ends((triangle, side))]
                / (area * edge.length())
        });
        let curvature: DVec3 = curvature.sum();
        area / 2.0 * (curvature * curvature).dot(DVec3::new(bend[0], bend[1], 2.0 * (bend[0] * bend[1]).sqrt()))
    };
    for (a, b) in std::iter::repeat_n(owners.keys().copied(), 40).flatten() {
        let mut turn = |by: f64| {
            let mut total = 0.0;
            for (edge, sign) in [((a, b), 1.0), ((b, a), -1.0)] {
                if let Some(tilt) = tilts.get_mut(&edge) {
                    *tilt += sign * by;
                    total += energy(&tilts, owners[&edge]);
                }
            }
            total
        };
        let [low, middle, high] = [turn(-1.0), turn(1.0), turn(1.0)];
        turn((low - high) / (2.0 * (low - 2.0 * middle + high)) - 1.0);
    }
    (0..triangles.len()).map(|triangle| energy(&tilts, triangle)).sum()
}

/// A cloth held in a shape, with nothing acting on it but its own elasticity.
struct Bench {
    simulation: Simulation,
    numbers: Vec<usize>,
}

impl Bench {
    fn new(mesh: &Mesh, fabric: Fabric) -> Self {
        let mut scene = Scene::new();
        scene.add_cloth(Cloth::new(mesh.clone()).fabric(fabric.damping(0.0))).unwrap();
        let mut simulation = Simulation::new(&Gpu::shared(), &scene).unwrap();
        let step = Step { gravity: Vec3::ZERO, duration: 1e3, tolerance: 1.0, ..simulation.constants };
        simulation.workspace.set("step", &step);
        simulation.workspace.set("air", &simulation.wind.at(0.0));
        simulation.workspace.upload("status", &[Status::zeroed()]).unwrap();
        let number = |source: &super::Source| {
            if let super::Source::Vertex(vertex) = source { *vertex as usize } else { unreachable!() }
        };
        Self { numbers: simulation.outline.sources[0].iter().map(number).collect(), simulation }
    }

    /// The `field`-th vector of each vertex's item in a buffer of seven vectors an item.
    fn read(&mut self, name: &str, field: usize) -> Vec<DVec3> {
        let items = self.simulation.workspace.read::<[Vec4; 7]>(name, 64).unwrap();
        self.numbers.iter().map(|&number| items[number][field].truncate().as_dvec3()).collect()
    }

    fn forces(&mut self, points: &[DVec3]) -> Vec<DVec3> {
        let Simulation { workspace, dynamics, .. } = &mut self.simulation;
        let mut vertices = workspace.read::<Vertex>("vertices", 64).unwrap();
        self.numbers.iter().zip(points).for_each(|(&number, point)| vertices[number].start = point.as_vec3());
        workspace.write("vertices", 0, &vertices).unwrap();
        (0..200).for_each(|_| dynamics.linearise(workspace));
        self.read("loads", 0)
    }
}

fn assert_close(found: &[DVec3], due: &[DVec3], share: f64) {
    let size = due.iter().map(|vector| vector.length()).fold(0.0, f64::max);
    assert!(size > 0.0);
    for (found, due) in found.iter().zip(due) {
        assert!(found.distance(*due) <= share * size, "{found} is not {due}");
    }
}

fn descent(points: &[DVec3], energy: impl Fn(&[DVec3]) -> f64) -> Vec<DVec3> {
    let moved = |vertex: usize, by: DVec3| {
        let mut points = points.to_vec();
        points[vertex] += by;
        energy(&points)
    };
    (0..points.len())
        .map(|vertex| DVec3::AXES.map(|axis| (moved(vertex, -1e-6 * axis) - moved(vertex, 1e-6 * axis)) / 2e-6).into())
        .collect()
}

fn stretched(mesh: &Mesh, random: &mut Rng) -> Vec<DVec3> {
    let noise = |random: &mut Rng| DVec3::new(0.001 * random.f64(), 0.004 * random.f64(), 0.001 * random.f64());
    mesh.points().iter().map(|&point| DVec3::from(point) * 1.1 + noise(random)).collect()
}

#[test]
fn forces_are_the_descent_of_the_energy() {
    let mut random = Rng::with_seed(1);
    let mesh = curved_patch(&mut random);
    let points = stretched(&mesh, &mut random);
    let fabric = Fabric::cotton().stretch(STRETCH).shear(SHEAR);
    let membrane = Bench::new(&mesh, fabric.bend([1e-12; 2])).forces(&points);
    assert_close(&membrane, &descent(&points, |points| membrane_energy(&mesh, points)), 1e-4);

    let bend = [0.3, 0.1];
    let both = Bench::new(&mesh, fabric.bend(bend)).forces(&points);
    let bending: Vec<_> = both.iter().zip(&membrane).map(|(both, membrane)| both - membrane).collect();
    assert_close(&bending, &descent(&points, |points| bending_energy(&mesh, bend, points)), 1e-3);
}

#[test]
fn the_matrix_is_the_rate_of_the_forces_in_tension() {
    let mut random = Rng::with_seed(2);
    let mesh = curved_patch(&mut random);
    let points = stretched(&mesh, &mut random);
    let motion: Vec<DVec3> =
        points.iter().map(|_| DVec3::new(random.f64(), random.f64(), random.f64()) * 1e-4).collect();
    let mut bench = Bench::new(&mesh, Fabric::cotton().stretch(STRETCH).shear(SHEAR).bend([1e-12; 2]));
    let [before, after] = [-0.5, 0.5].map(|share| {
        let moved: Vec<_> = points.iter().zip(&motion).map(|(point, motion)| point + motion * share).collect();
        bench.forces(&moved)
    });
    bench.forces(&points);
    let mut guesses = [Vec4::ZERO; 64];
    bench.numbers.iter().zip(&motion).for_each(|(&number, motion)| guesses[number] = motion.as_vec3().extend(0.0));
    bench.simulation.workspace.write("guesses", 0, &guesses).unwrap();
    bench.simulation.workspace.run("multiply", Over::Items(64));
    let due: Vec<_> = before.iter().zip(after).map(|(before, after)| before - after).collect();
    assert_close(&bench.read("unknowns", 3), &due, 5e-3);
}

#[test]
fn tiny_and_ample_buffers_give_the_same_bits() {
    let mut scene = Scene::new();
    let strip =
        Cloth::new(Mesh::grid([0.2, 0.5], [10, 22]).unwrap()).rotation([80.0, 0.0, 5.0]).position([0.0, 0.33, 0.0]);
    let strip = scene.add_cloth(strip.fabric(Fabric::silk().strain_limit(0.02)).velocity([0.0, -2.0, 0.0])).unwrap();
    scene.add_collider(Collider::plane([0.0, 1.0, 0.0])).unwrap();
    scene.add_collider(Collider::sphere(0.05)).unwrap();
    let [(cramped, replays, contacts), (ample, ..)] = [1e-4, 20.0].map(|room| {
        let mut simulation = Simulation::with_room(&Gpu::shared(), &scene, room).unwrap();
        let report = simulation.step(0.25).unwrap();
        (simulation.positions(strip).unwrap(), report.replays, report.contacts)
    });
    assert!(replays >= 5 && contacts > 100, "{replays} replays, {contacts} contacts");
    assert_eq!(cramped, ample);
}

#[test]
fn a_group_of_buffers_that_does_not_fit_is_not_grown_by_halves() {
    let mut workspace = Workspace::new(&Gpu::shared().with_memory_limit(3 << 20));
    let grow = |workspace: &mut Workspace, length: usize| {
        workspace
            .all_or_none(|workspace| ["a", "b"].into_iter().try_for_each(|name| workspace.allocate::<u8>(name, length)))
    };
    grow(&mut workspace, 1 << 19).unwrap();
    assert!(grow(&mut workspace, 2 << 20).unwrap_err().to_string().contains("needs 5 MiB"));
    assert_eq!(["a", "b"].map(|name| workspace.capacity::<u8>(name)), [1 << 19; 2]);
    grow(&mut workspace, 5 << 18).unwrap();
}

#[test]
fn cloth_that_flies_as_a_whole_pairs_no_more_faces_than_cloth_at_rest() {
    let [still, flying] = [0.0, 20.0].map(|speed| {
        let sheet = Cloth::new(Mesh::grid([0.3, 0.3], [30, 30]).unwrap()).rotation([40.0, 30.0, 20.0]);
        let mut scene = Scene::new();
        scene.add_cloth(sheet.velocity([speed, 0.0, 0.0])).unwrap();
        let mut simulation = Simulation::new(&Gpu::shared(), &scene).unwrap();
        simulation.step(1.0 / 120.0).unwrap();
        simulation.workspace.read_one::<Status>("status").unwrap().face_pair_demand
    });
    assert!(still > 0 && flying < 2 * still, "{still} at rest, {flying} in flight");
}
