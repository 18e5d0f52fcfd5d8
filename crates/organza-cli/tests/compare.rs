//! `organza compare`, and what its teaching scenes teach.

mod support;

use serde_json::Value;
use support::{Folder, json, text};

fn column(report: &Value, key: &str) -> Vec<Value> {
    report["runs"].as_array().unwrap().iter().map(|run| run[key].clone()).collect()
}

fn passed(report: &Value) -> Vec<bool> {
    column(report, "passed_through").iter().map(|count| count != 0).collect()
}

#[test]
fn only_edges_catch_the_star() {
    let report = json(&Folder::new().call("compare star --modes none,ccd --speeds 3.3 --frames 6 --json", 0));
    assert_eq!(column(&report, "passed_through"), [6, 0]);
    assert_eq!(column(&report, "frames_with_crossing"), [0, 0]);
    let found = serde_json::json!({ "vertex_face": 0, "edge_edge": 6, "conservative": 6, "cubic": 6, "dcd": 0 });
    assert_eq!(report["runs"][0]["found"], found);
    assert!(column(&report, "momentum_kept").iter().all(|share| (share.as_f64().unwrap() - 1.0).abs() < 0.02));
}

#[test]
fn dcd_holds_a_slow_sheet_and_needs_substeps_for_a_fast_one() {
    let folder = Folder::new();
    let small = "--set cloth.sheet.grid.vertices=4 --frames 6 --size 64x48 --json";
    let report = json(&folder.call(&format!("compare --speeds 4,0.5 {small} -o r.csv -o r.json -o r.svg -o r.gif"), 0));
    assert_eq!(column(&report, "mode"), ["dcd", "ccd", "dcd", "ccd"]);
    assert_eq!((passed(&report), column(&report, "met")), (vec![false, false, true, false], vec![true.into(); 4]));
    assert_eq!(report["dcd_fails_from"], 4.0);
    let kept = |run: usize| report["runs"][run]["momentum_kept"].as_f64().unwrap();
    assert!(kept(2) > 0.99 && kept(3) < 0.2);

    let need = &report["dcd_needs"][0];
    let substeps = format!("--substeps {},{}", need["too_few"], need["enough"]);
    assert_eq!(passed(&json(&folder.call(&format!("compare --modes dcd {substeps} {small}"), 0))), [true, false]);

    assert_eq!(serde_json::from_slice::<Value>(&folder.read("r.json")).unwrap()["runs"], report["runs"]);
    assert!(text(&folder.read("r.csv")).lines().nth(3).unwrap().starts_with("dcd,4,1,6,true,"));
    assert!(text(&folder.read("r.svg")).contains("speed, m/s"));
    assert_eq!(folder.read("r.gif")[6..10], [2 * 64 + 2, 0, 48, 0], "two pictures and the line between them");
}

#[test]
fn the_discrete_test_finds_the_passages_that_leave_a_crossing() {
    let tilted = "--set cloth.sheet.grid.vertices=2 --set cloth.sheet.rotation=[30,0,12] --frames 4";
    let report = json(&Folder::new().call(&format!("compare --modes none --speeds 4 {tilted} --json"), 0));
    let (run, found) = (&report["runs"][0], &report["runs"][0]["found"]);
    assert!(run["frames_with_crossing"] != 0 && found["dcd"] != 0, "{run}");
    assert_eq!(found["conservative"], run["passed_through"]);
}

#[test]
fn a_scene_at_rest_sweeps_substeps_and_every_moving_shape_is_judged() {
    let folder = Folder::new();
    let shapes = [
        "plane = {}",
        "sphere.radius = 0.03",
        "capsule = { radius = 0.01, length = 0.1 }",
        "box.size = [0.1, 0.01, 0.13]",
    ];
    // Two triangles that share a side, with their vertices doubled along it.
    let cloth = "[[cloth]]\npoints = [[-1, 0, -1], [1, 0, -1], [1, 0, 1], [-1, 0, -1], [1, 0, 1], [-1, 0, 1]]\n\
                 triangles = [[0, 1, 2], [3, 4, 5]]";
    for (shape, due) in shapes.into_iter().zip([4, 1, 1, 8]) {
        let rising = "position = [0.5, -0.1, -0.4]\nkeys = [{ time = 0 }, { time = 0.01, position = [0, 0.23, 0] }]";
        folder.write("s.toml", format!("frames = 1\ngravity = [0, 0, 0]\n{cloth}\n[[collider]]\n{shape}\n{rising}"));
        let report = json(&folder.call("compare s.toml --modes none --json", 0));
        assert_eq!(column(&report, "substeps"), [1, 2, 4, 8]);
        assert_eq!(column(&report, "passed_through"), [due; 4], "{shape}");
        assert!(report["runs"][0]["momentum_kept"].is_null());
    }
}

#[test]
fn a_sweep_that_cannot_be_made_is_refused() {
    let folder = Folder::new();
    for (arguments, advice) in [
        ("s.toml --speeds 1", "`velocity`"),
        ("--speeds 0", "above 0"),
        ("--speeds 1,1e30", "velocity"),
        ("--substeps 0", "--substeps"),
        ("--frames 0", "--frames"),
        ("--out r.npz", ".csv"),
        ("star --set cloth.thrown.triangles=[[0,1,3]]", "names vertex 3"),
        ("wall --set cloth.sheet.triangles=[[0,1,2]]", "only with `points`"),
    ] {
        let message = text(&folder.call(&format!("compare {arguments}"), 2).stderr);
        assert!(message.contains(advice), "{arguments}: {message}");
    }
}
