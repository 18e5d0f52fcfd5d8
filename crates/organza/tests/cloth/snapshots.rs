//! Snapshots go on to the same bits, and refuse what is not theirs.

use organza::{Air, Snapshot};

use super::*;

fn windy_drape(fabric: Fabric) -> Scene {
    let ball = Collider::sphere(0.1).keys([Keyframe::at(0.0), Keyframe::at(1.0).position([0.1, 0.0, 0.0])]);
    let mut scene = scene([sheet([0.5, 0.5], [12, 12]).fabric(fabric).position([0.0, 0.11, 0.0])], [ball]);
    scene.set_air(Some(Air::default().wind([1.0, 0.0, 0.0]).gust(0.3))).unwrap();
    scene
}

fn after(simulation: &mut Simulation, scene: &Scene, frames: u32) -> Vec<[f32; 3]> {
    (0..frames).for_each(|_| _ = simulation.step(1.0 / 60.0).unwrap());
    simulation.positions(scene.cloths().next().unwrap().id).unwrap()
}

#[test]
fn a_restored_run_has_the_same_bits() {
    let scene = windy_drape(plain().strain_limit(0.01));
    let mut unbroken = Simulation::new(&GPU, &scene).unwrap();
    let halfway = after(&mut unbroken, &scene, 15);
    let snapshot = Snapshot::from_bytes(&unbroken.snapshot().unwrap().to_bytes()).unwrap();
    let due = after(&mut unbroken, &scene, 15);
    assert_ne!(halfway, due);
    for simulation in [&mut Simulation::new(&GPU, &scene).unwrap(), &mut unbroken] {
        simulation.restore(&snapshot).unwrap();
        assert_eq!(after(simulation, &scene, 0), halfway);
        assert_eq!(after(simulation, &scene, 15), due);
    }
}

#[test]
fn balls_released_pins_and_steering_are_restored_to_the_same_bits() {
    let cloth = sheet([0.4, 0.4], [7, 7]).position([0.0, 0.3, 0.0]).pin([0, 6, 42]);
    let cloth = cloth.pin(Pin::vertices([48]).release(0.1)).pin(Pin::vertices([45]).stiffness(20.0).release(0.3));
    let post = Collider::cuboid([0.1; 3]).position([0.0, 0.15, 0.0]);
    let balls = [
        Ball::new(0.04).mass(0.05).position([0.0, 0.36, 0.0]),
        Ball::new(0.03).restitution(0.8).position([0.6, 0.1, 0.0]),
        Ball::walker(0.1, [[2.0, 0.0, 1.0]], 1.0).position([0.0, 0.1, 1.0]),
    ];
    let scene = with_balls(scene([cloth], [post, floor()]), balls);
    let (post, walker) = (scene.colliders().next().unwrap().id, scene.balls().last().unwrap().id);
    let state = |simulation: &mut Simulation, frames| {
        let points = after(simulation, &scene, frames);
        (points, Vec::from_iter(scene.balls().map(|ball| simulation.center(ball.id).unwrap())))
    };

    let mut unbroken = Simulation::new(&GPU, &scene).unwrap();
    let start = unbroken.snapshot().unwrap();
    let unsteered = state(&mut unbroken, 8);
    unbroken.move_collider(post, Keyframe::at(0.4).position([0.03, 0.1, 0.0])).unwrap();
    unbroken.move_pin(scene.cloths().next().unwrap().id, 0, Keyframe::at(0.4).position([0.0, 0.0, 0.05])).unwrap();
    unbroken.walk(walker, [0.0, 0.0, 0.5]).unwrap();
    let halfway = state(&mut unbroken, 4);
    let snapshot = Snapshot::from_bytes(&unbroken.snapshot().unwrap().to_bytes()).unwrap();
    let due = state(&mut unbroken, 10);
    for simulation in [&mut Simulation::new(&GPU, &scene).unwrap(), &mut unbroken] {
        simulation.restore(&snapshot).unwrap();
        assert_eq!(state(simulation, 0), halfway);
        assert_eq!(state(simulation, 10), due);
    }
    unbroken.restore(&start).unwrap();
    assert_eq!(state(&mut unbroken, 8), unsteered, "the pins hold again, and the steering is forgotten");
}

#[test]
fn another_fabric_can_adopt_a_snapshot_but_not_restore_it() {
    let (first, second) = (windy_drape(plain()), windy_drape(Fabric::denim()));
    let mut simulation = Simulation::new(&GPU, &first).unwrap();
    let halfway = after(&mut simulation, &first, 10);
    let snapshot = simulation.snapshot().unwrap();
    let mut other = Simulation::new(&GPU, &second).unwrap();
    assert!(other.restore(&snapshot).unwrap_err().to_string().contains("another scene"));
    other.adopt(&snapshot).unwrap();
    assert_eq!((after(&mut other, &second, 0), other.time()), (halfway, simulation.time()));
    assert!(other.step(0.1).unwrap().unprotected.is_empty());
    let mut unrelated = Simulation::new(&GPU, &scene([sheet([0.5, 0.5], [12, 12])], [])).unwrap();
    assert!(unrelated.adopt(&snapshot).unwrap_err().to_string().contains("cloth meshes"));
}

#[test]
fn cut_off_altered_and_newer_snapshots_are_refused() {
    let bytes = Simulation::new(&GPU, &windy_drape(plain())).unwrap().snapshot().unwrap().to_bytes();
    let refusal = |bytes: &[u8]| Snapshot::from_bytes(bytes).unwrap_err().to_string();
    for length in [0, 5, 11, 12, 15, 40, bytes.len() / 2, bytes.len() - 1] {
        assert!(refusal(&bytes[..length]).contains("cut off"), "{length}");
    }
    let altered = |index: usize| [&bytes[..index], &[bytes[index] ^ 2], &bytes[index + 1..]].concat();
    assert!(refusal(&altered(0)).contains("not an Organza snapshot"));
    assert!(refusal(&altered(8)).contains("newer format 3"));
    assert!(refusal(&altered(200)).contains("damaged"));
}
