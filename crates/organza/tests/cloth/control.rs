//! Setting a state, and taking hold of cloth.

use organza::Snapshot;

use super::*;

fn moved(points: &[[f32; 3]], by: [f32; 3]) -> Vec<[f32; 3]> {
    points.iter().map(|point| [0, 1, 2].map(|axis| point[axis] + by[axis])).collect()
}

fn towel_on_the_floor() -> Scene {
    settling(scene([sheet([0.3, 0.3], [10, 10]).position([0.0, 0.001, 0.0])], [floor()]))
}

#[test]
fn a_state_that_is_set_flies_on_and_keeps_its_rest_shape() {
    let scene = weightless(scene([sheet([0.4, 0.4], [8, 8]).position([9.0, 0.0, 0.0])], []));
    let (towel, mut simulation) = (first_cloth(&scene), Simulation::new(&GPU, &scene).unwrap());
    let (flat, velocity) = (simulation.positions(towel).unwrap(), [1.0, 2.0, -0.5]);
    run(&mut simulation, 2);
    simulation.set_state(towel, &moved(&flat, [1.0; 3]), Some(&[velocity; 64])).unwrap();
    run(&mut simulation, 30);
    for (found, due) in simulation.positions(towel).unwrap().iter().zip(moved(&flat, [1.5, 2.0, 0.75])) {
        assert_at(found.map(f64::from), due.map(f64::from), 1e-4);
    }
    for found in simulation.velocities(towel).unwrap() {
        assert_at(found.map(f64::from), velocity.map(f64::from), 1e-3);
    }

    let stretched: Vec<_> = flat.iter().map(|&[x, y, z]| [9.0 + 1.05 * (x - 9.0), y, z]).collect();
    simulation.set_state(towel, &stretched, None).unwrap();
    let strains = simulation.strains(towel).unwrap();
    assert_eq!(strains.len(), 98);
    strains.iter().for_each(|strain| assert_at(strain.map(f64::from), [0.05, 0.0, 0.0], 1e-4));
    assert_near(simulation.elastic_energy(towel).unwrap(), 0.5 * 1000.0 * 0.05 * 0.05 * 0.16, 2e-4);
    run(&mut simulation, 20);
    assert!(simulation.strains(towel).unwrap().iter().all(|strain| strain[0] < 0.005));
}

#[test]
fn a_crossed_state_is_untangled_and_a_resting_one_is_not_moved() {
    let scene = towel_on_the_floor();
    let (towel, mut simulation) = (first_cloth(&scene), Simulation::new(&GPU, &scene).unwrap());
    run(&mut simulation, 10);
    let (resting, contacts) = (simulation.positions(towel).unwrap(), simulation.contacts().unwrap());
    simulation.set_state(towel, &resting, None).unwrap();
    assert!(simulation.positions(towel).unwrap() == resting && simulation.warnings().is_empty());
    assert!(contacts.len() >= 100 && simulation.contacts().unwrap() == contacts);

    let dipped: Vec<_> = resting.iter().map(|&[x, y, z]| [x, y + 0.05 * x, z]).collect();
    simulation.set_state(towel, &dipped, None).unwrap();
    assert!(simulation.warnings()[0].contains("were moved"), "{:?}", simulation.warnings());
    assert!(simulation.positions(towel).unwrap().iter().all(|point| point[1] > 0.0));
    run(&mut simulation, 3);
}

#[test]
fn a_gripper_reaches_its_targets_and_lets_go_without_losing_a_contact() {
    let scene = towel_on_the_floor();
    let (towel, mut simulation) = (first_cloth(&scene), Simulation::new(&GPU, &scene).unwrap());
    run(&mut simulation, 10);
    let (start, contacts) = (simulation.positions(towel).unwrap(), simulation.contacts().unwrap());
    let gripper = simulation.attach(towel, &[9, 0]).unwrap();
    assert!(simulation.contacts().unwrap() == contacts && simulation.grippers() == [gripper]);
    for frame in 1..=10 {
        let targets = moved(&[start[9], start[0]], [0.0, 0.01 * frame as f32, 0.005 * frame as f32]);
        simulation.move_gripper(gripper, &targets).unwrap();
        run(&mut simulation, 1);
        let now = simulation.positions(towel).unwrap();
        assert_eq!([now[9], now[0]], targets[..]);
    }
    let (lifted, contacts) = (simulation.positions(towel).unwrap(), simulation.contacts().unwrap());
    assert_at(simulation.velocities(towel).unwrap()[0].map(f64::from), [0.0, 0.6, 0.3], 1e-3);
    run(&mut simulation, 5);
    assert_eq!(simulation.positions(towel).unwrap()[0], lifted[0]);
    assert!(lifted[4][1] > 0.05 && !contacts.is_empty());

    let contacts = simulation.contacts().unwrap();
    simulation.release(gripper).unwrap();
    assert!(simulation.contacts().unwrap() == contacts && simulation.grippers().is_empty());
    run(&mut simulation, 40);
    assert!(simulation.positions(towel).unwrap().iter().all(|point| (0.0..0.05).contains(&point[1])));
}

#[test]
fn gripped_cloth_hangs_as_pinned_cloth_does() {
    let cloth = || sheet([0.3, 0.3], [14, 14]).fabric(plain().bend([1e-4; 2]));
    let held: Vec<u32> = (0..14 * 4).collect();
    let pinned = Film::of(&scene([cloth().pin(held.clone())], []), 15);
    let scene = scene([cloth()], []);
    let gripped = Film::steered(&scene, 15, |simulation, frame| {
        if frame == 0 {
            simulation.attach(first_cloth(&scene), &held).unwrap();
        }
    });
    assert!(pinned.least(15, 0, 1) < -0.15);
    pinned.frames[15][0].iter().zip(&gripped.frames[15][0]).for_each(|(&a, &b)| assert_at(a, b, 2e-3));
    let work = |film: &Film| film.reports.iter().map(|report| report.cg_iterations).sum::<u32>();
    assert!(work(&gripped) < 2 * work(&pinned), "{} against {}", work(&gripped), work(&pinned));
}

#[test]
fn a_snapshot_keeps_grippers_their_targets_and_the_forces() {
    let scene = towel_on_the_floor();
    let (towel, floor) = (first_cloth(&scene), scene.colliders().next().unwrap().id);
    let [mut first, mut second] = [(); 2].map(|()| Simulation::new(&GPU, &scene).unwrap());
    let gripper = first.attach(towel, &[0]).unwrap();
    run(&mut first, 3);
    first.move_gripper(gripper, &[[-0.14, 0.02, -0.14]]).unwrap();
    second.restore(&Snapshot::from_bytes(&first.snapshot().unwrap().to_bytes()).unwrap()).unwrap();
    assert_eq!((second.grippers(), second.wrench(floor).unwrap()), (vec![gripper], first.wrench(floor).unwrap()));
    // Reading changes nothing either.
    first.elastic_energy(towel).unwrap();
    run(&mut first, 4);
    run(&mut second, 4);
    assert!(first.positions(towel).unwrap() == second.positions(towel).unwrap());
    assert_eq!(second.positions(towel).unwrap()[0], [-0.14, 0.02, -0.14]);
}

#[test]
fn wrong_calls_name_their_cause_and_change_nothing() {
    let scene = scene([sheet([0.3, 0.3], [4, 4]).pin([3])], []);
    let (towel, foreign) = (first_cloth(&scene), first_cloth(&towel_on_the_floor()));
    let [mut tried, mut untouched] = [(); 2].map(|()| Simulation::new(&GPU, &scene).unwrap());
    let gripper = tried.attach(towel, &[0, 1]).unwrap();
    untouched.attach(towel, &[0, 1]).unwrap();
    let points = moved(&tried.positions(towel).unwrap(), [1.0; 3]);
    let mut broken = points.clone();
    broken[7][1] = f32::NAN;
    assert_refused(tried.set_state(towel, &points[..5], None), "has 16 vertices, but 5 positions");
    assert_refused(tried.set_state(towel, &points, Some(&[])), "but 0 velocities");
    assert_refused(tried.set_state(towel, &broken, None), "position 7 must be finite");
    assert_refused(tried.set_state(towel, &points, Some(&broken)), "velocity 7 must be finite");
    assert_refused(tried.set_state(foreign, &points, None), "another scene");
    assert_refused(tried.velocities(foreign), "another scene");
    assert_refused(tried.attach(towel, &[2, 999]), "vertex 999");
    assert_refused(tried.attach(towel, &[]), "at least one");
    assert_refused(tried.attach(towel, &[2, 3]), "vertex 3 is held already");
    assert_refused(tried.attach(towel, &[1]), "vertex 1 is held already");
    assert_refused(tried.move_gripper(gripper, &points[..1]), "holds 2 vertices, but 1");
    assert_refused(tried.move_gripper(gripper, &broken[6..8]), "target 1 must be finite");
    assert_refused(tried.wrench(organza::Support::Pin(towel, 1)), "no pin 1");
    run(&mut tried, 3);
    run(&mut untouched, 3);
    assert!(tried.positions(towel).unwrap() == untouched.positions(towel).unwrap());
    tried.release(gripper).unwrap();
    assert_refused(tried.release(gripper), "has been released");
    let twice = tried.attach(towel, &[1, 1]).unwrap();
    assert_refused(tried.move_gripper(twice, &points[..2]), "targets 0 and 1 differ");
    tried.move_gripper(twice, &[points[1]; 2]).unwrap();
}
