//! The stop rule and the retry rule: islands, the tolerance, bounded work, and steps that are stopped.

use organza::{Snapshot, Solver};

use super::motion::pendulum;
use super::*;

fn furthest_apart(a: &Film, b: &Film) -> f64 {
    let points = a.frames.iter().zip(&b.frames).flat_map(|(a, b)| a[0].iter().zip(&b[0]));
    points.map(|(&a, &b)| distance(a, b)).fold(0.0, f64::max)
}

#[test]
fn what_does_not_touch_a_cloth_does_not_change_its_path() {
    let strip = || pendulum(0.15, 0.05).0;
    let alone = Film::of(&scene([strip()], []), 45);
    assert!(alone.least(20, 0, 0) < -0.02);

    let whirl = Pin::vertices(0..8).keys([Keyframe::at(1.0).rotation([0.0, 720.0, 0.0])]);
    let rag = sheet([0.3, 0.3], [8, 8]).position([2.0, 0.0, 0.0]).pin(whirl);
    assert_near(furthest_apart(&alone, &Film::of(&scene([strip(), rag], []), 45)), 0.0, 5e-4);

    let walls = [-0.1, 0.1].map(|x| Collider::cuboid([0.02, 40.0, 1.0]).position([x, 0.0, 3.0]).friction(0.0));
    let ball = Ball::new(0.02).position([0.0, 0.0, 3.0]).velocity([30.0, 0.0, 0.0]).restitution(1.0);
    assert_near(furthest_apart(&alone, &Film::of(&with_balls(scene([strip()], walls), [ball]), 45)), 0.0, 5e-4);
}

#[test]
fn a_tighter_tolerance_leaves_less_error_and_comes_nearer_the_reference() {
    let [loose, usual, reference] = [30.0, 1.0, 0.01].map(|tolerance| {
        let mut scene = scene([sheet([0.5, 0.5], [16, 16]).pin(Pin::vertices(0..16))], []);
        scene.set_solver(Solver::default().substeps(2).tolerance(tolerance)).unwrap();
        Film::of(&scene, 15)
    });
    let errors = [&loose, &usual, &reference]
        .map(|film| film.reports.iter().map(|report| report.solver_error).fold(0.0, f64::max));
    assert!(errors[0] > errors[1] && errors[1] > 10.0 * errors[2] && errors[2] > 0.0, "{errors:?}");
    let [far, near] = [&loose, &usual].map(|film| furthest_apart(film, &reference));
    assert!(near < far && near < 0.005, "{far} and {near}");
}

#[test]
fn a_solve_that_cannot_converge_takes_bounded_work_and_says_so() {
    let thrown = sheet([0.3, 0.3], [8, 8]).rotation([4.0, 17.0, 0.0]).position([0.0, 0.2, 0.0]);
    let target = sheet([0.6, 0.6], [10, 10]).pin(border(10));
    let film = Film::clean(&scene([thrown.velocity([0.0, -500.0, 0.0]), target], []), 2);
    assert!(film.reports.iter().all(|report| report.substeps <= 48), "{:?}", film.reports);
    assert_eq!(film.warnings.iter().filter(|warning| warning.contains("far from converged")).count(), 1);
}

#[test]
fn a_solve_that_diverges_is_given_up_before_it_tangles_the_cloth() {
    let jerk = [
        Keyframe::at(0.0166667).position([0.2, -0.1, 0.0]),
        Keyframe::at(0.05).position([-0.2, 0.3, 0.1]).rotation([10.0, 20.0, -30.0]),
    ];
    let fabric = Fabric::silk().density(0.04).stretch([100.0, 16000.0]);
    let jerked = sheet([1.0; 2], [14; 2]).fabric(fabric).pin(Pin::vertices([0, 13, 182, 195]).keys(jerk));
    let report = &Film::clean(&scene([jerked], []), 2).reports[1];
    // Going on with it takes 12,000 hits and 3,900 iterations.
    assert!(report.replays > 0 && report.hits < 3000 && report.cg_iterations < 2500, "{report:?}");
}

#[test]
fn a_step_that_is_stopped_goes_on_to_the_same_bits_even_from_a_snapshot() {
    let scene = scene([sheet([0.5, 0.5], [16, 16]).position([0.0, 0.12, 0.0])], [Collider::sphere(0.1)]);
    let cloth = scene.cloths().next().unwrap().id;
    let mut unbroken = Simulation::new(&GPU, &scene).unwrap();
    let (substeps, due) = (unbroken.step(0.2).unwrap().substeps, unbroken.positions(cloth).unwrap());

    let (mut simulation, mut stops) = (Simulation::new(&GPU, &scene).unwrap(), Vec::new());
    let report = loop {
        let mut questions = 0..20;
        match simulation.step_unless(0.2, || questions.next().is_none()).unwrap() {
            Some(report) => break report,
            None => stops.push(simulation.time()),
        }
        assert!(stops.is_sorted_by(|a, b| a < b) && simulation.time() < 0.2, "{stops:?}");
        let snapshot = Snapshot::from_bytes(&simulation.snapshot().unwrap().to_bytes()).unwrap();
        simulation.restore(&snapshot).unwrap();
    };
    assert!(stops.len() >= 2);
    assert_eq!((report.substeps, simulation.time()), (substeps, 0.2));
    assert_eq!(simulation.positions(cloth).unwrap(), due);
}

#[test]
fn a_step_taken_substep_by_substep_shows_each_and_does_the_same_work() {
    let thrown = sheet([0.3, 0.3], [6, 6]).position([0.0, 0.12, 0.0]).velocity([0.0, -20.0, 0.0]);
    let scene = scene([thrown], [Collider::sphere(0.1)]);
    let cloth = scene.cloths().next().unwrap().id;
    let [mut unbroken, mut paused] = [(); 2].map(|()| Simulation::new(&GPU, &scene).unwrap());
    let (due, mut pauses) = (unbroken.step(0.025).unwrap(), 0);
    let report = loop {
        match paused.substep_unless(0.025, || false).unwrap() {
            Some(report) => break report,
            None => pauses += 1,
        }
        paused.positions(cloth).unwrap();
    };
    assert!(due.substeps > 3, "some are halved: {due:?}");
    assert_eq!((pauses + 1, report.cg_iterations), (due.substeps, due.cg_iterations));
    assert_eq!(paused.positions(cloth).unwrap(), unbroken.positions(cloth).unwrap());
}
