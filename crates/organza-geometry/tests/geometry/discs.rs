use std::f64::consts::PI;

use glam::DVec3;
use organza_geometry::Mesh;

fn corners(mesh: &Mesh) -> impl Iterator<Item = [DVec3; 3]> {
    mesh.triangles().iter().map(|corners| corners.map(|vertex| mesh.points()[vertex as usize].into()))
}

#[test]
fn a_disc_is_covered_once_at_any_spacing() {
    for step in 0..100 {
        let spacing = 0.96_f64.powi(step);
        for hub in [None, Some(2.0 * spacing), Some(0.6), Some(1.0 - spacing)] {
            if hub.is_some_and(|hub| hub < 2.0 * spacing || hub > 1.0 - spacing) {
                continue;
            }
            let mesh = Mesh::disc(1.0, spacing, hub).unwrap();
            let areas: Vec<_> = corners(&mesh).map(|[a, b, c]| (c - a).cross(b - a).y / 2.0).collect();
            assert!(areas.iter().all(|&area| area > 0.0), "{spacing}, {hub:?}");
            let sides = (2.0 * PI / spacing).round();
            assert!((areas.iter().sum::<f64>() - sides / 2.0 * (2.0 * PI / sides).sin()).abs() < 1e-9);
        }
    }
}

#[test]
fn the_hub_ends_on_a_ring_and_the_rest_is_even() {
    let mesh = Mesh::disc(0.15, 0.005, Some(0.09)).unwrap();
    let radius = |vertex: &u32| DVec3::from(mesh.points()[*vertex as usize]).length();
    let within: Vec<u32> = (0..mesh.points().len() as u32).filter(|vertex| radius(vertex) < 0.09 + 1e-12).collect();
    assert_eq!(mesh.group_vertices("hub").unwrap(), within);
    assert_eq!(within.iter().filter(|vertex| radius(vertex) > 0.09 - 1e-12).count(), 113);
    for [a, b, c] in corners(&mesh).filter(|corners| corners.iter().any(|point| point.length() > 0.091)) {
        assert!([a - b, b - c, c - a].iter().all(|edge| (0.004..0.007).contains(&edge.length())));
    }
}

#[test]
fn impossible_discs_are_refused() {
    let nan = f64::NAN;
    for (radius, spacing) in [(0.0, 0.1), (-1.0, -0.1), (1.0, 0.0), (1.0, 2.0), (1.0, 1e-9), (nan, 0.1), (1.0, nan)] {
        assert!(Mesh::disc(radius, spacing, None).unwrap_err().to_string().contains("spacing"));
    }
    for hub in [0.1, 0.95, nan] {
        assert!(Mesh::disc(1.0, 0.1, Some(hub)).unwrap_err().to_string().contains("hub"));
    }
}
