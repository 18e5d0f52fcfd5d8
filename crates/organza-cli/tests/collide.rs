//! `organza collide`: its files, its reports and its refusals.

mod support;

use support::{Folder, json, text};

const TRIANGLE: &str = "v 0 0 0\nv 4 0 0\nv 0 0 4\n";

/// A small triangle whose lowest corner is at `height` over the large one, and whose others are 10 higher.
fn spike(height: f64) -> String {
    let top = height + 10.0;
    format!("{TRIANGLE}v 1 {height} 1\nv 1.5 {top} 1\nv 1 {top} 1.5\nf 1 2 3\nf 4 5 6\n")
}

/// A vertex that falls from 1 to `end` at `x` over the triangle.
fn query(x: i32, end: i32, truth: &str) -> String {
    let half = |y: i32| [[x, y, 1], [0, 0, 0], [4, 0, 0], [0, 0, 4]];
    half(1).iter().chain(&half(end)).map(|[x, y, z]| format!("{x},1,{y},1,{z},1{truth}\n")).collect()
}

fn frames(start: &str, end: &str) -> Folder {
    let folder = Folder::new();
    folder.write("a.obj", start);
    folder.write("b.obj", end);
    folder
}

fn rows(folder: &Folder, name: &str) -> Vec<String> {
    text(&folder.read(name)).lines().map(str::to_owned).collect()
}

#[test]
fn every_broad_phase_lists_the_hits_with_times_that_are_not_late() {
    let folder = frames(&spike(1.0), &spike(-19.0));
    for broad_phase in ["cells", "sphere", "aabb", "obb"] {
        folder.call(&format!("collide a.obj b.obj --broad-phase {broad_phase} --out h.csv"), 0);
        let rows = rows(&folder, "h.csv");
        assert_eq!((rows[0].as_str(), rows.len()), ("kind,a,b,c,d,time", 4));
        for (row, (vertex, due)) in rows[1..].iter().zip([(3, 0.05), (4, 0.55), (5, 0.55)]) {
            let time: f64 = row.strip_prefix(&format!("vf,{vertex},0,1,2,")).unwrap().parse().unwrap();
            assert!((due - 1e-4..=due).contains(&time) && f64::from(time as f32) == time, "{row}");
        }
    }
    let report = json(&folder.call("collide a.obj b.obj --first --out h.csv --json", 0));
    assert_eq!(rows(&folder, "h.csv")[1..], [format!("vf,3,0,1,2,{}", report["first"]["time"])]);
    assert_eq!(report["hits"]["vertex_face"], 3);
}

#[test]
fn the_discrete_test_sees_only_the_end_and_a_gap_counts_near_misses() {
    let folder = frames(&spike(1.0), &spike(-1.0));
    folder.call("collide a.obj b.obj --test dcd --out h.csv", 0);
    assert_eq!(rows(&folder, "h.csv"), ["kind,a,b,c,d,e,time", "ef,3,4,0,1,2,1", "ef,3,5,0,1,2,1"]);
    let hits = |height, options: &str, kind: &str| {
        folder.write("b.obj", spike(height));
        json(&folder.call(&format!("collide a.obj b.obj --json {options}"), 0))["hits"][kind].clone()
    };
    assert_eq!(hits(-19.0, "--test dcd", "edge_face"), 0);
    assert_eq!(hits(0.1, "--gap 0.09", "vertex_face"), 0);
    assert_eq!(hits(0.1, "--gap 0.11", "vertex_face"), 1);
}

#[test]
fn queries_are_answered_in_order_and_scored_where_they_carry_truth() {
    let folder = Folder::new();
    folder.write("t.csv", [query(1, -1, ",1"), query(9, -1, ",1"), query(1, -3, ",0"), query(9, 0, ",0")].concat());
    folder.write("u.csv", query(1, -1, ""));
    let report = json(&folder.call("collide --queries t.csv --queries u.csv --kind vertex-face -o a.csv --json", 0));
    assert_eq!(report["truth"], serde_json::json!({ "queries": 4, "hits": 2, "missed_hits": 1, "false_hits": 1 }));
    let starts: Vec<_> = rows(&folder, "a.csv").iter().map(|row| row.chars().take(6).collect::<String>()).collect();
    assert_eq!(starts, ["hit,ti", "1,0.49", "0,", "1,0.24", "0,", "1,0.49"]);
}

#[test]
fn epsilon_widens_the_cubic_tests_triangle() {
    let folder = Folder::new();
    folder.write("q.csv", query(4, -1, ""));
    for (epsilon, hits) in [(0.0, 0), (0.3, 1)] {
        let arguments = format!("collide --queries q.csv --kind vertex-face --test cubic --epsilon {epsilon} --json");
        assert_eq!(json(&folder.call(&arguments, 0))["hits"], hits);
    }
}

#[test]
fn bad_input_is_refused_by_its_place_and_leaves_the_earlier_result() {
    let folder = frames(&spike(1.0), "");
    folder.write("h.csv", "earlier");
    folder.write("cut.csv", &query(1, 0, "")[..36]);
    let refusal = |arguments: &str, place: &str| {
        let message = text(&folder.call(&format!("collide {arguments} --out h.csv"), 2).stderr);
        assert!(message.contains(place), "{arguments}: {message}");
    };
    for (end, place) in [
        (format!("{TRIANGLE}f 1 2 3\n"), "a.obj has 6 vertices and b.obj has 3"),
        (spike(0.0).replace("f 4 5 6\n", ""), "a.obj has 2 triangles and b.obj has 1"),
        (spike(0.0).replace("f 4 5 6", "f 4 5 1"), "triangle 1 has the vertices [3, 4, 5] in a.obj"),
        (spike(f64::NAN), "b.obj, line 4"),
        (spike(1e30), "vertex 3 at the end"),
    ] {
        folder.write("b.obj", end);
        refusal("a.obj b.obj", place);
    }
    refusal("--queries cut.csv --kind edge-edge", "cut.csv, line 3");
    refusal("--queries cut.csv", "--kind");
    refusal("a.obj", "<END>");
    refusal("a.obj a.obj --epsilon 0.1", "--test cubic");
    refusal("a.obj a.obj --gap -1", "0 or more");
    refusal("a.obj a.obj --gap 1 --test cubic", "conservative");
    refusal("a.obj a.obj --test dcd --broad-phase obb", "--broad-phase");
    assert_eq!(folder.read("h.csv"), b"earlier");
}
