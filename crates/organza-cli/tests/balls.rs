//! The commands on scenes with balls, walkers and colliders that deform.

mod support;

use serde_json::{Value, json};
use support::{Folder, SCENE, json, text};

/// No cloth: a shot at a thin wall, and a walker.
const WALL: &str = "frames = 3\ngravity = [0, 0, 0]
    collider = [{ box.size = [0.01, 1, 1] }]
    ball = [{ radius = 0.02, position = [-0.3, 0.1, 0.2], velocity = [30, 0, 0] }]
    walker = [{ radius = 0.1, position = [0, 0, 2], route = [[1, 0, 2]] }]";

fn passed(report: &Value) -> Vec<bool> {
    report["runs"].as_array().unwrap().iter().map(|run| run["passed_through"] != 0).collect()
}

#[test]
fn the_shot_passes_the_curtain_only_with_dcd() {
    let small = "--set cloth.curtain.grid.vertices=8 --frames 5 --max-substeps 1 --size 64x48 -o shot.gif --json";
    let report = json(&Folder::new().call(&format!("compare shot --speeds 1,16 {small}"), 0));
    assert_eq!(passed(&report), [false, false, true, false]);
    assert!(report["runs"].as_array().unwrap().iter().all(|run| run["met"] == true), "{report}");
}

#[test]
fn every_command_takes_a_scene_without_cloth() {
    let folder = Folder::new();
    folder.write("wall.toml", WALL);
    let report = json(&folder.call("compare wall.toml --speeds 30 --max-substeps 1 --json", 0));
    assert_eq!((passed(&report), &report["runs"][1]["met"]), (vec![true, false], &json!(true)));

    let [fast, slow] = ["", "--set walker.speed=0.5"]
        .map(|change| json(&folder.call(&format!("bench wall.toml {change} --json"), 0))["results"][0].clone());
    assert!(fast["balls"] == 2 && fast["collision"]["clock"] == "wall" && fast["crossings"]["frames"] == 0, "{fast}");
    assert_ne!(fast["hash"], slow["hash"]);

    assert!(text(&folder.call("run wall.toml -o r.npz", 0).stdout).contains("3 frames of 2 balls"));
    assert!(text(&folder.call("run wall.toml -o r.pc2", 2).stderr).contains("only cloth"));
    assert_eq!(
        json(&folder.call("check wall.toml --json -o m.png -o m.obj --size 64x48", 0))["balls"][1]["kind"],
        "walker"
    );
}

#[test]
fn check_finds_a_ball_in_a_wall_or_in_cloth() {
    let folder = Folder::new();
    folder.write("wall.toml", WALL);
    let report = text(&folder.call("check wall.toml --set ball.position.0=-0.015", 1).stdout);
    assert!(report.contains("10.0 mm out of a collider") && report.contains("ball `ball` starts inside"), "{report}");
    folder.write("in.toml", format!("{SCENE}[[ball]]\nradius = 0.03\nposition = [0, 0.99, 0]"));
    assert!(text(&folder.call("check in.toml", 1).stdout).contains("`c` with `ball` at"));
}

#[test]
fn a_deforming_collider_is_judged_where_it_is() {
    let folder = Folder::new();
    // Its tip rises through the cloth within the first frame.
    for (frame, y) in [0.95, 1.05].into_iter().enumerate() {
        folder.write(&format!("spike_{frame}.obj"), format!("v 0.03 {y} 0.01\nv 0 0 0.01\nv 0.06 0 0.01\nf 1 2 3\n"));
    }
    folder.write("spike.toml", format!("gravity = [0, 0, 0]\n{SCENE}[[collider]]\nmesh = 'spike_#.obj'"));
    assert_eq!(
        passed(&json(&folder.call("compare spike.toml --modes none,ccd --substeps 1 --json", 0))),
        [true, false]
    );
    let report = json(&folder.call("bench spike.toml --set solver.detection=none --json", 0));
    assert_eq!(report["results"][0]["crossings"]["frames"], 2);
}
