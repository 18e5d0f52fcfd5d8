//! The kernels as they are shaped for other adapters, which a machine would otherwise never run.

use glam::Vec3;

use crate::{Cloth, Collider, Gpu, Mesh, Scene, Simulation};

fn draped_on(gpu: &Gpu) -> Vec<Vec3> {
    // More faces than a tile holds, so that the scan and the sort take several.
    let sheet = Cloth::new(Mesh::grid([0.3, 0.3], [26, 26]).unwrap()).position([0.0, 0.11, 0.0]);
    let mut scene = Scene::new();
    let cloth = scene.add_cloth(sheet.velocity([0.0, -0.5, 0.0])).unwrap();
    scene.add_collider(Collider::sphere(0.1)).unwrap();
    let mut simulation = Simulation::new(gpu, &scene).unwrap();
    let report = simulation.step(0.05).unwrap();
    assert!(report.contacts > 0 && report.unprotected.is_empty(), "{report:?}");
    simulation.positions(cloth).unwrap().into_iter().map(Vec3::from).collect()
}

#[test]
fn the_hardware_shape_simulates_as_the_adapter_s_own() {
    let [own, hardware] = [Gpu::shared(), Gpu::shaped_for_hardware()].map(|gpu| draped_on(&gpu));
    assert!(hardware.iter().all(|point| point.length() > 0.1) && hardware[0].y < 0.09);
    let difference = own.iter().zip(&hardware).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max);
    assert!(difference < 1e-4, "{difference} m");
}

#[test]
fn wide_access_to_buffers_changes_no_bit() {
    assert_eq!(draped_on(&Gpu::shared()), draped_on(&Gpu::without_wide_access()));
}
