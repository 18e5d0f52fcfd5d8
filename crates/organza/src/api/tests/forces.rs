//! The kernels' forces and matrix against finite differences.

use bytemuck::Zeroable;
use fastrand::Rng;
use glam::{DVec3, Vec4};
use organza_shaders::{GROUP_SIZE, Planned};

use super::energy::{SHEAR, STRETCH, bending_energy, descent, membrane_energy};

use super::{read_all, vertex_numbers};
use crate::collide::STATUS;
use crate::gpu::layout::{Edge, Gusts, Load, Node, Status, Step};
use crate::gpu::{Buffer, Over};
use crate::state::buffers::VERTICES;
use crate::step::Engine;
use crate::{Cloth, Fabric, Gpu, Mesh, Scene, Simulation};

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
        let Engine { workspace, dynamics, .. } = &mut simulation.0.engine;
        let step = Step { tolerance: 1.0, first_ball: 64, cloth_vertices: 64, ..Step::default() };
        dynamics.prepare(0, step, Gusts::default(), 1e3, 0.0);
        dynamics.upload_uniforms(workspace);
        let info = &simulation.0.worlds[0].info;
        let workspace = &mut simulation.0.engine.workspace;
        let lengths = [
            (Planned::Hinges, info.hinges),
            (Planned::Triangles, info.triangles),
            (Planned::ClothVertices, 64),
            (Planned::Components, 64),
        ];
        let edges = (Planned::Edges, workspace.capacity(Buffer::<Edge>::named("edges")));
        let nodes = (Planned::Nodes, workspace.capacity(Buffer::<Node>::named("nodes")));
        for (launch, length) in lengths.into_iter().chain([edges, nodes]) {
            workspace.plan(launch, length, GROUP_SIZE as usize).unwrap();
        }
        Self { numbers: vertex_numbers(&simulation), simulation }
    }

    /// The `field`-th vector of each vertex's item in a buffer.
    fn read<T: bytemuck::Pod>(&mut self, name: &'static str, field: usize) -> Vec<DVec3> {
        let items = read_all(&mut self.simulation, Buffer::<T>::named(name));
        let vector = |&number: &usize| Vec4::from_slice(&bytemuck::cast_slice(&items[number..])[4 * field..]);
        self.numbers.iter().map(vector).map(|vector| vector.truncate().as_dvec3()).collect()
    }

    fn forces(&mut self, points: &[DVec3]) -> Vec<DVec3> {
        let mut vertices = read_all(&mut self.simulation, VERTICES);
        let hinges = Over::Items(vec![self.simulation.0.worlds[0].info.hinges as u32]);
        let Engine { workspace, dynamics, .. } = &mut self.simulation.0.engine;
        self.numbers.iter().zip(points).for_each(|(&number, point)| vertices[number].start = point.as_vec3());
        workspace.write(VERTICES, 0, 0, &vertices).unwrap();
        workspace.write(STATUS, 0, 0, &[Status { searches: 1, ..Status::zeroed() }]).unwrap();
        for _ in 0..200 {
            workspace.run("commit_hinges", hinges.clone());
            dynamics.linearise(workspace);
        }
        self.read::<Load>("loads", 0)
    }
}

fn assert_close(found: &[DVec3], due: &[DVec3], share: f64) {
    let size = due.iter().map(|vector| vector.length()).fold(0.0, f64::max);
    assert!(size > 0.0);
    for (found, due) in found.iter().zip(due) {
        assert!(found.distance(*due) <= share * size, "{found} is not {due}");
    }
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
fn the_elastic_energy_is_that_of_the_shape_that_is_set() {
    let mut random = Rng::with_seed(3);
    let mesh = curved_patch(&mut random);
    let points = stretched(&mesh, &mut random);
    let rounded: Vec<_> = points.iter().map(|point| point.as_vec3().to_array()).collect();
    for bend in [[1e-12; 2], [30.0, 10.0]] {
        let mut scene = Scene::new();
        let fabric = Fabric::cotton().stretch(STRETCH).shear(SHEAR).bend(bend);
        let cloth = scene.add_cloth(Cloth::new(mesh.clone()).fabric(fabric)).unwrap();
        let mut simulation = Simulation::new(&Gpu::shared(), &scene).unwrap();
        simulation.set_state(cloth, &rounded, None).unwrap();
        let found = simulation.elastic_energy(cloth).unwrap();
        let due = membrane_energy(&mesh, &points) + bending_energy(&mesh, bend, &points);
        assert!((found / due - 1.0).abs() < 2e-3, "{found} J is not {due}");
    }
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
    let mut preconditioned = [Vec4::ZERO; 64];
    bench
        .numbers
        .iter()
        .zip(&motion)
        .for_each(|(&number, motion)| preconditioned[number] = motion.as_vec3().extend(0.0));
    bench.simulation.0.engine.workspace.write(Buffer::named("preconditioned"), 0, 0, &preconditioned).unwrap();
    bench.simulation.0.engine.workspace.run("matvec", Over::Items(vec![64]));
    let due: Vec<_> = before.iter().zip(after).map(|(before, after)| before - after).collect();
    assert_close(&bench.read::<Vec4>("products", 0), &due, 5e-3);
}
