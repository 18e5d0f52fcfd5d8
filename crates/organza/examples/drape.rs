//! Drops a sheet of cotton on a ball and prints how each tenth of a second went.
//!
//! `cargo run --release --example drape`

use organza::{Cloth, Collider, Fabric, Gpu, Mesh, Scene, Simulation};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut scene = Scene::new();
    let mesh = Mesh::grid([1.0, 1.0], [40, 40])?;
    let sheet = scene.add_cloth(Cloth::new(mesh).fabric(Fabric::cotton()).position([0.0, 0.6, 0.0]))?;
    scene.add_collider(Collider::sphere(0.25).position([0.0, 0.25, 0.0]))?;
    scene.add_collider(Collider::plane([0.0, 1.0, 0.0]))?;

    let gpu = Gpu::new()?;
    println!("{}", gpu.adapter());
    let mut simulation = Simulation::new(&gpu, &scene)?;
    for _ in 0..10 {
        let report = simulation.step(0.1)?;
        let heights = simulation.positions(sheet)?.into_iter().map(|[_, y, _]| y);
        let (low, high) = heights.fold((f32::MAX, f32::MIN), |(low, high), y| (low.min(y), high.max(y)));
        let (time, substeps, contacts) = (simulation.time(), report.substeps, report.contacts);
        println!("{time:.1} s: from {low:.3} to {high:.3} m high, {substeps} substeps, {contacts} contacts");
    }
    Ok(())
}
