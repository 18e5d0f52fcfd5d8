//! Fine meshes, whose solves are the hardest.

use super::*;

fn iterations_a_solve(film: &Film) -> u32 {
    let total = |count: fn(&StepReport) -> u32| film.reports.iter().map(count).sum::<u32>();
    total(|report| report.cg_iterations) / total(|report| report.newton_iterations)
}

#[test]
fn a_strip_of_400_rows_hangs_as_long_as_it_should_in_few_iterations() {
    let strip = sheet([0.01, 0.5], [9, 401]).thickness(0.0003).rotation([90.0, 0.0, 0.0]);
    let film = Film::of(&settling(scene([strip.pin(Pin::vertices(0..9))], [])), 30);
    let due = 0.2 * G * 0.5 * 0.5 / (2.0 * 1000.0);
    let hem = |frame, axis| film.values(frame, 0, axis).skip(9 * 400).sum::<f64>() / 9.0;
    assert_near((hem(0, 1) - hem(30, 1)) / due, 1.0, 0.01);
    // The solves' errors set it swaying a little.
    assert!((0..=30).all(|frame| (hem(frame, 0) - hem(0, 0)).abs() < 5e-4));
    assert!(iterations_a_solve(&film) < 60, "{}", iterations_a_solve(&film));
}

/// Its edges are those of a million triangles on a square metre.
#[test]
fn a_fine_sheet_lands_on_a_sphere_without_shortening_its_substeps() {
    let napkin = sheet([0.25, 0.25], [178, 178]).thickness(0.0007).position([0.0, 0.0805, 0.0]);
    let film = Film::clean(&scene([napkin], [Collider::sphere(0.08)]), 7);
    assert_eq!(film.reports.iter().map(|report| report.substeps).sum::<u32>(), 14);
    assert!(iterations_a_solve(&film) < 80, "{}", iterations_a_solve(&film));
}
