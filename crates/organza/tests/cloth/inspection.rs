//! What a simulation shows of its contacts and cells.

use super::*;

/// A patch that lies on a floor 40 m from the origin, with a ball on it.
fn settled() -> (Simulation, Vec<[f32; 3]>) {
    let patch = sheet([0.3, 0.3], [4, 4]).position([40.0, 2.001, 0.0]);
    let ball = Ball::new(0.05).mass(0.01).position([40.02, 2.052, 0.01]);
    let scene = with_balls(scene([patch], [floor().position([0.0, 2.0, 0.0])]), [ball]);
    let mut simulation = Simulation::new(&GPU, &scene).unwrap();
    assert!(simulation.contact_points().unwrap().is_empty() && simulation.occupied_cells().unwrap().is_empty());
    simulation.step(0.1).unwrap();
    let points = simulation.positions(scene.cloths().next().unwrap().id).unwrap();
    (simulation, points)
}

#[test]
fn contacts_are_where_things_touch() {
    let (mut simulation, mut due) = settled();
    due.push([40.02, 2.002, 0.01]);
    let contacts = simulation.contact_points().unwrap();
    let is_near = |a: &[f32; 3], b: &[f32; 3]| distance(a.map(f64::from), b.map(f64::from)) < 0.002;
    assert!(due.iter().all(|place| contacts.iter().any(|contact| is_near(place, contact))), "{contacts:?}");
    assert!(contacts.iter().all(|contact| (contact[1] - 2.001).abs() < 0.003), "{contacts:?}");
}

#[test]
fn cells_are_cubes_that_cover_the_cloth_and_the_ball() {
    let (mut simulation, mut points) = settled();
    points.push([40.02, 2.1, 0.01]);
    let cells = simulation.occupied_cells().unwrap();
    for point in points {
        let holds = |[low, high]: &[[f32; 3]; 2]| (0..3).all(|axis| (low[axis]..=high[axis]).contains(&point[axis]));
        assert!(cells.iter().any(holds), "{point:?}");
    }
    for [low, high] in cells {
        let side = f64::from(high[0] - low[0]);
        assert_at([0, 1, 2].map(|axis| f64::from(high[axis] - low[axis])), [side; 3], 1e-4);
        assert!(side < 1.0 && distance(low.map(f64::from), [40.0, 2.0, 0.0]) < 0.4 + 2.0 * side);
    }
}

#[test]
fn cells_keep_up_with_cloth_in_flight() {
    let scene = scene([sheet([0.1, 0.1], [10, 10]).velocity([20.0, 0.0, 0.0])], []);
    let mut simulation = Simulation::new(&GPU, &scene).unwrap();
    simulation.step(0.05).unwrap();
    let cells = simulation.occupied_cells().unwrap();
    for point in simulation.positions(scene.cloths().next().unwrap().id).unwrap() {
        let holds = |[low, high]: &[[f32; 3]; 2]| (0..3).all(|axis| (low[axis]..=high[axis]).contains(&point[axis]));
        assert!(cells.iter().any(holds), "{point:?}");
    }
}
