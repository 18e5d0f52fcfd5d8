//! Results against the sizes of buffers and the age of the pair list.

use std::sync::Arc;

use super::read_all;
use crate::api::simulation::Simulation;
use crate::collide::STATUS;
use crate::step::Stepper;
use crate::{Batch, Cloth, Collider, Fabric, Gpu, Mesh, Scene};

fn crumpling_strip() -> Scene {
    let mut scene = Scene::new();
    let strip =
        Cloth::new(Mesh::grid([0.2, 0.5], [10, 22]).unwrap()).rotation([80.0, 0.0, 5.0]).position([0.0, 0.33, 0.0]);
    scene.add_cloth(strip.fabric(Fabric::silk().strain_limit(0.02)).velocity([0.0, -2.0, 0.0])).unwrap();
    scene.add_collider(Collider::plane([0.0, 1.0, 0.0])).unwrap();
    scene.add_collider(Collider::sphere(0.05)).unwrap();
    scene
}

fn stepper(scenes: &[Scene], capacity_scale: f64) -> Stepper {
    let scenes: Vec<_> = scenes.iter().cloned().map(Arc::new).collect();
    Stepper::new(&Gpu::shared(), &scenes, capacity_scale, |_, error| error, &mut |_| {}).unwrap()
}

#[test]
fn a_pair_list_that_is_kept_and_patched_gives_the_bits_of_a_new_one() {
    let scene = crumpling_strip();
    let [(kept, dropped), (renewed, _)] = [false, true].map(|renew| {
        let (mut simulation, mut dropped) = (Simulation::new(&Gpu::shared(), &scene).unwrap(), 0);
        for _ in 0..40 {
            simulation.step(1.0 / 120.0).unwrap();
            dropped += read_all(&mut simulation, STATUS)[0].dropped_pairs;
            if renew {
                simulation.0.engine.rewind(0).unwrap();
            }
        }
        (simulation.positions(scene.cloths().next().unwrap().id).unwrap(), dropped)
    });
    assert!(dropped > 0);
    assert!(kept == renewed);
}

#[test]
fn tiny_and_ample_buffers_give_the_same_bits() {
    let scene = crumpling_strip();
    let strip = scene.cloths().next().unwrap().id;
    let [(cramped, replays, contacts), (ample, ..)] = [1e-4, 20.0].map(|scale| {
        let mut simulation = Simulation(stepper(std::slice::from_ref(&scene), scale));
        let report = simulation.step(0.5).unwrap();
        (simulation.positions(strip).unwrap(), report.replays, report.contacts)
    });
    assert!(replays >= 5 && contacts > 100, "{replays} replays, {contacts} contacts");
    assert!(cramped == ample);
}

#[test]
fn worlds_keep_their_bits_while_others_grow_the_buffers_and_in_any_group() {
    let scenes = [-9.81, -30.0, -9.81, -2.0].map(|gravity| {
        let mut scene = crumpling_strip();
        scene.set_gravity([0.0, gravity, 0.0]).unwrap();
        scene
    });
    let strip = scenes[0].cloths().next().unwrap().id;
    let mut batch = Batch { groups: vec![stepper(&scenes[..3], 1e-4), stepper(&scenes[3..], 1e-4)] };
    let replays: u32 = batch.step(0.15).unwrap().into_iter().map(|report| report.unwrap().replays).sum();
    assert!(replays >= 10, "{replays} replays");
    for (world, scene) in scenes.iter().enumerate() {
        let mut alone = Simulation::new(&Gpu::shared(), scene).unwrap();
        assert!(alone.step(0.15).unwrap().contacts > 10);
        assert!(alone.positions(strip).unwrap() == batch.world(world).unwrap().positions(strip).unwrap());
    }
}

#[test]
fn cloth_that_flies_as_a_whole_pairs_no_more_faces_than_cloth_at_rest() {
    let [still, flying] = [0.0, 20.0].map(|speed| {
        let sheet = Cloth::new(Mesh::grid([0.3, 0.3], [30, 30]).unwrap()).rotation([40.0, 30.0, 20.0]);
        let mut scene = Scene::new();
        scene.add_cloth(sheet.velocity([speed, 0.0, 0.0])).unwrap();
        let mut simulation = Simulation::new(&Gpu::shared(), &scene).unwrap();
        simulation.step(1.0 / 120.0).unwrap();
        read_all(&mut simulation, STATUS)[0].face_pair_demand
    });
    assert!(still > 0 && flying < 2 * still, "{still} at rest, {flying} in flight");
}

#[test]
fn a_steady_substep_is_read_back_once() {
    let mut scene = Scene::new();
    scene.add_cloth(Cloth::new(Mesh::grid([0.2, 0.2], [10, 10]).unwrap()).position([0.0, 0.002, 0.0])).unwrap();
    scene.add_collider(Collider::plane([0.0, 1.0, 0.0])).unwrap();
    let mut simulation = Simulation::new(&Gpu::shared(), &scene).unwrap();
    simulation.step(0.5).unwrap();
    let report = simulation.step(0.1).unwrap();
    assert!(report.contacts >= 100);
    assert_eq!((report.readbacks, report.rebuilds), (report.substeps, 0));
    assert!(report.dispatches < 75 * report.substeps, "{report:?}");
}
