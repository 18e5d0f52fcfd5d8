//! Balls against cloth, colliders and each other.

use organza::{Detection, Solver};

use super::*;

/// Across X, at the origin.
fn curtain() -> Cloth {
    sheet([0.5, 0.5], [7, 7]).rotation([0.0, 0.0, 90.0]).pin(border(7))
}

#[test]
fn free_cloth_catches_a_ball_and_their_momentum_is_kept() {
    let ball = Ball::new(0.03).mass(0.02).position([0.005, 0.05, 0.01]).velocity([0.0, -3.0, 0.0]);
    let scene = with_balls(weightless(scene([sheet([0.3, 0.3], [8, 8])], [])), [ball]);
    let mut momenta = Vec::new();
    let film = Film::steered(&scene, 15, |simulation, _| momenta.push(simulation.totals().unwrap().momentum));
    film.assert_clean(&scene);
    momenta.iter().for_each(|&momentum| assert_at(momentum, [0.0, -0.06, 0.0], 0.0012));
    // The cloth weighs 18 g.
    assert_near(film.speed(15, 0, 1), -0.06 / 0.038, 0.2);
}

#[test]
fn a_shot_at_a_pinned_curtain_gains_no_energy_even_in_one_substep() {
    let settings = ["air=", "solver.substeps=1", "ball.velocity.2=-16"].map(String::from);
    let mut simulation = Simulation::new(&GPU, &Scene::open("shot", &settings).unwrap()).unwrap();
    let before = simulation.totals().unwrap();
    (0..3).for_each(|_| _ = simulation.step(1.0 / 60.0).unwrap());
    let after = simulation.totals().unwrap();
    assert!(after.kinetic_energy < 0.5 * before.kinetic_energy, "{after:?}");
    // The pins are far from the impact, and have changed it little so far.
    assert_near(after.momentum[2] / before.momentum[2], 1.0, 0.15);
}

#[test]
fn two_balls_part_as_their_masses_and_restitution_say() {
    for restitution in [0.0, 0.5, 1.0] {
        let ball = Ball::new(0.05).restitution(restitution);
        let balls = [ball.clone().mass(1.0).velocity([4.0, 0.0, 0.0]), ball.mass(3.0).position([0.27, 0.0, 0.0])];
        let film = Film::clean(&with_balls(weightless(Scene::new()), balls), 8);
        assert_near(film.speed(8, 0, 0), 1.0 - 3.0 * restitution, 0.04);
        assert_near(film.speed(8, 1, 0), 1.0 + restitution, 0.04);
    }
}

#[test]
fn a_paddle_sends_a_ball_off_faster_than_itself_by_the_restitution() {
    for (speed, restitution) in [(2.0, 0.0), (2.0, 0.8), (100.0, 0.5)] {
        let paddle = Collider::cuboid([0.01, 0.3, 0.3]).keys([Keyframe::at(1.0).position([speed, 0.0, 0.0])]);
        let ball = Ball::new(0.02).restitution(restitution).position([0.1, 0.03, 0.01]);
        let film = Film::clean(&with_balls(weightless(scene([], [paddle])), [ball]), 8);
        assert_near(film.speed(8, 0, 0) / speed, 1.0 + restitution, 0.03);
    }
}

#[test]
fn a_ball_rests_on_cloth_that_lies_on_a_floor() {
    let mat = sheet([0.3, 0.3], [7, 7]).position([0.0, 0.001, 0.0]);
    let film = Film::clean(&with_balls(scene([mat], [floor()]), [Ball::new(0.04).position([0.0, 0.06, 0.0])]), 30);
    // A load may squeeze cloth to half its thickness.
    assert_at(film.centers[30][0], [0.0, 0.0415, 0.0], 6e-4);
    assert_at(film.centers[30][0], film.centers[25][0], 2e-5);
}

#[test]
fn a_sling_bears_a_balls_weight() {
    let springs = Pin::vertices([0, 4, 20, 24]).stiffness(50.0);
    let sling = sheet([0.2, 0.2], [5, 5]).pin(springs);
    let scene = with_balls(scene([sling], []), [Ball::new(0.05).mass(0.2).position([0.0, 0.052, 0.0])]);
    let film = Film::clean(&settling(scene), 70);
    let sag = [0, 4, 20, 24].iter().map(|&corner| -film.frames[70][0][corner][1]).sum::<f64>();
    assert_near(50.0 * sag / ((0.2 + 0.008) * G), 1.0, 0.03);
}

#[test]
fn a_fast_ball_that_rebounds_from_a_wall_never_passes_the_curtain() {
    let wall = Collider::plane([-1.0, 0.0, 0.0]).position([0.15, 0.0, 0.0]);
    let ball = Ball::new(0.02).mass(0.002).restitution(1.0).position([0.08, 0.01, 0.02]).velocity([100.0, 0.0, 0.0]);
    let film = Film::clean(&with_balls(weightless(scene([curtain()], [wall])), [ball]), 6);
    assert!(film.reports.iter().any(|report| report.contacts > 0));
    for (frame, centers) in film.centers.iter().enumerate() {
        assert!((film.frames[frame][0][24][0]..0.1301).contains(&centers[0][0]), "{centers:?} in frame {frame}");
    }
}

#[test]
fn only_continuous_detection_stops_a_shot() {
    for (detection, passes) in [(Detection::Ccd, false), (Detection::Dcd, true), (Detection::None, true)] {
        let shot = Ball::new(0.01).position([-0.3, 0.01, 0.02]).velocity([80.0, 0.0, 0.0]);
        let mut scene = with_balls(weightless(scene([curtain()], [])), [shot]);
        scene.set_solver(Solver::default().detection(detection)).unwrap();
        assert_eq!(Film::of(&scene, 3).centers[3][0][0] > 0.3, passes, "{detection:?}");
    }
}

#[test]
fn a_ball_that_starts_in_a_wall_is_moved_out_with_a_warning() {
    let wall = Collider::cuboid([0.2, 1.0, 1.0]);
    let scene = with_balls(weightless(scene([], [wall])), [Ball::new(0.05).name("pea").position([0.12, 0.1, 0.0])]);
    let simulation = Simulation::new(&GPU, &scene).unwrap();
    assert_eq!(simulation.warnings(), ["ball `pea` starts inside a collider, and was moved out by 30.0 mm"]);
    assert_at(Film::clean(&scene, 3).centers[3][0], [0.15, 0.1, 0.0], 1e-4);
}

#[test]
fn balls_and_cloth_that_start_in_each_other_part_gently() {
    let ball = |x: f64| Ball::new(0.05).position([x, 0.03, 0.01]);
    let two = with_balls(weightless(Scene::new()), [ball(0.0), ball(0.08)]);
    let film = Film::of(&two, 20);
    assert!((0.0999..0.5).contains(&distance(film.centers[20][0], film.centers[20][1])), "{:?}", film.centers[20]);
    let film = Film::clean(&with_balls(weightless(scene([sheet([0.3, 0.3], [7, 7])], [])), [ball(0.0)]), 10);
    assert_at(film.centers[10][0], [0.0, 0.03, 0.01], 0.05);
}
