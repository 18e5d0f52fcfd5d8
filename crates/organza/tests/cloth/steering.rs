//! What a program changes between steps.

use super::*;

#[test]
fn a_moved_pin_goes_from_where_it_is_and_stays() {
    let own = Pin::vertices([0, 2]).keys([Keyframe::at(1.0).position([0.0, 1.0, 0.0])]);
    let scene = scene([sheet([0.2, 0.2], [3, 3]).pin(own)], []);
    let cloth = scene.cloths().next().unwrap().id;
    let film = Film::steered(&scene, 24, |simulation, frame| {
        if frame == 6 {
            simulation.move_pin(cloth, 0, Keyframe::at(0.3).position([0.2, 0.1, 0.0])).unwrap();
        }
    });
    for (frame, x) in [(6, -0.1), (12, 0.0), (18, 0.1), (24, 0.1)] {
        assert_at(film.frames[frame][0][0], [x, 0.1, -0.1], 1e-5);
    }
}

#[test]
fn a_still_collider_that_is_moved_carries_cloth_and_a_ball() {
    let tray = Collider::cuboid([1.0, 0.02, 1.0]).position([0.0, -0.01, 0.0]);
    let scene = scene([sheet([0.2, 0.2], [4, 4]).position([0.0, 0.001, 0.0])], [tray]);
    let scene = with_balls(scene, [Ball::new(0.03).position([0.3, 0.03, 0.1])]);
    let tray = scene.colliders().next().unwrap().id;
    let film = Film::steered(&scene, 24, |simulation, frame| {
        let time = (frame + 1) as f64 / 60.0;
        simulation.move_collider(tray, Keyframe::at(time).position([time * time, 0.5 * time * time, 0.0])).unwrap();
    });
    assert!(film.reports.iter().all(|report| report.unprotected.is_empty()));
    assert_near(film.mean(24, 0, 0), 0.16, 0.002);
    assert_near(film.mean(24, 0, 1), 0.081, 2e-4);
    assert_at(film.centers[24][0], [0.46, 0.11, 0.1], 0.003);
}

#[test]
fn a_pull_lifts_cloth_and_letting_go_drops_it() {
    let scene = scene([sheet([0.2, 0.2], [5, 5]).position([0.0, 0.001, 0.0])], [floor()]);
    let cloth = scene.cloths().next().unwrap().id;
    let film = Film::steered(&scene, 75, |simulation, frame| match frame {
        0 => simulation.pull(cloth, 0, [0.0, 0.4, 0.0]).unwrap(),
        45 => simulation.let_go(),
        _ => {}
    });
    film.assert_clean(&scene);
    assert_at(film.frames[45][0][0], [0.0, 0.4, 0.0], 0.02);
    assert!(film.least(45, 0, 1) > 0.05 && film.most(75, 0, 1) < 0.1, "{}", film.most(75, 0, 1));
}

#[test]
fn no_pull_gets_cloth_through_a_thin_wall() {
    let wall = Collider::mesh(Mesh::grid([2.0, 2.0], [2, 2]).unwrap());
    let scene = weightless(scene([sheet([0.2, 0.2], [5, 5]).position([0.0, 0.05, 0.0])], [wall]));
    let cloth = scene.cloths().next().unwrap().id;
    let film = Film::steered(&scene, 15, |simulation, _| simulation.pull(cloth, 12, [0.0, -50.0, 0.0]).unwrap());
    film.assert_clean(&scene);
    assert!(film.least(15, 0, 1) > 0.0 && film.frames[15][0][12][1] < 0.0011);
}

#[test]
fn steering_that_cannot_be_is_refused_by_its_cause() {
    let mut scene = Scene::new();
    let wall = scene.add_collider(floor().room("hall")).unwrap();
    let ball = scene.add_ball(Ball::new(0.1).position([2.0, 1.0, 0.0]).room("hall")).unwrap();
    let patch = sheet([0.1, 0.1], [2, 2]).position([0.0, 1.0, 0.0]).pin([0]).pin(Pin::vertices([1]).follow(wall));
    let cloth = scene.add_cloth(patch).unwrap();
    let mut simulation = Simulation::new(&GPU, &scene).unwrap();
    for (outcome, cause) in [
        (simulation.move_pin(cloth, 0, Keyframe::at(0.0)), "later than now"),
        (simulation.move_pin(cloth, 0, Keyframe::at(1.0).position([f64::NAN; 3])), "position"),
        (simulation.move_pin(cloth, 1, Keyframe::at(1.0)), "follows a collider"),
        (simulation.move_pin(cloth, 2, Keyframe::at(1.0)), "no pin 2"),
        (simulation.move_collider(wall, Keyframe::at(1.0)), "in a room"),
        (simulation.walk(ball, [1.0, 0.0, 0.0]), "only a walker"),
        (simulation.pull(cloth, 4, [0.0; 3]), "vertex 4"),
        (simulation.pull(cloth, 3, [f64::NAN; 3]), "NaN"),
    ] {
        let error = outcome.unwrap_err();
        assert!(error.is_bad_input() && error.to_string().contains(cause), "{error}");
    }
    simulation.step(1.0 / 60.0).unwrap();
}
