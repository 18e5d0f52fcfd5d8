//! `organza view`, as a user works it. It needs Xvfb and xdotool.

mod desk;
#[path = "../support/mod.rs"]
mod support;

use std::io::{self, Cursor};

use desk::Desk;
use glam::Vec2;
use support::{Folder, text};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

/// A red cloth that faces the camera, and a blue landmark. Nothing moves by itself.
const STILL: &str = "
gravity = [0, 0, 0]
linear_damping = 10
camera = { yaw = 0, pitch = 0 }

[[cloth]]
grid = { size = 0.3, vertices = 5 }
rotation = [90, 0, 0]
color = '#ff0000'
pattern = 'plain'

[[collider]]
sphere = { radius = 0.05 }
position = [0.5, 0.4, 0]
color = '#0000ff'
";

/// A red walker between a blue landmark and a wall, seen from above.
const WALK: &str = "
camera = { yaw = 0, pitch = 70 }
walker = [{ radius = 0.1, position = [0, 0.1, 0], color = '#ff0000' }]
collider = [
    { plane = { normal = [0, 1, 0] } },
    { plane = { normal = [-1, 0, 0] }, position = [0.2, 0, 0] },
    { sphere = { radius = 0.08 }, position = [0, 0.08, -0.4], color = '#0000ff' },
]
";

#[test]
fn cloth_follows_the_mouse_and_the_keys_step_scrub_and_reset() {
    let folder = Folder::new();
    folder.write("s.toml", STILL);
    let mut desk = Desk::open(&folder, "s.toml --frames 0");
    desk.press("Right Right", 2);
    desk.press("Left", 1);
    desk.press("End", 2);

    let [cloth, _, landmark] = desk.colors();
    let goal = cloth + Vec2::new(20.0, -130.0);
    desk.point_at(cloth);
    desk.xdotool("mousedown 1");
    desk.point_at(goal);
    let [.., now] = desk.until_colors("the cloth at the pointer", |[cloth, ..]| cloth.distance(goal) < 25.0);
    assert!(now.distance(landmark) < 2.0, "the camera moved: {landmark} to {now}");
    desk.xdotool("mouseup 1");

    desk.press("Home", 0);
    assert!(desk.colors()[0].distance(cloth) < 1.0);
    desk.xdotool("key End");
    desk.until("the last frame", |desk| (!desk.title().contains("frame 0 ")).then_some(()));
    desk.until_colors("the pulled cloth", |[now, ..]| now.distance(cloth) > 50.0);
    desk.press("r", 0);
    desk.press("Right", 1);
    assert!(desk.colors()[0].distance(cloth) < 1.0);

    // A click on the left of the slider.
    desk.point_at(Vec2::new(200.0, 399.0));
    desk.xdotool("click 1");
    desk.press("h", 0);

    // A drag beside the cloth turns the camera, and so the landmark goes inwards.
    desk.point_at(Vec2::new(landmark.x, cloth.y));
    desk.xdotool("mousedown 1");
    desk.point_at(Vec2::new(landmark.x - 100.0, cloth.y));
    desk.until_colors("an orbit", |[.., now]| now.x < landmark.x - 20.0);
    desk.xdotool("mouseup 1");
    desk.quit();
}

#[test]
fn a_changed_file_is_loaded_and_detection_changes_in_mid_run() {
    let folder = Folder::new();
    folder.write("s.toml", STILL);
    let mut desk = Desk::open(&folder, "s.toml --frames 0");
    // Only the crossings' marks are red. The cloth is through the wall in the second frame, unless that stops it.
    let thrown = STILL
        .replace("color = '#ff0000'", "color = '#00ff00'\nvelocity = [0, 0, 30]")
        .replace("linear_damping = 10", "");
    folder.write(
        "s.toml",
        thrown + "[[collider]]\nplane = { normal = [0, 0, -1] }\nposition = [0, 0, 0.7]\n[solver]\ndetection = 'none'",
    );
    desk.until_colors("the new scene", |[red, green, _]| red.is_nan() && green.is_finite());
    desk.press("4 Right Right", 2);
    assert!(desk.colors()[0].is_finite(), "no crossing is marked");

    desk.press("r", 0);
    desk.press("Right", 1);
    desk.press("c Right", 2);
    let [marks, cloth, _] = desk.colors();
    assert!(marks.is_nan() && cloth.is_finite(), "the cloth crossed with CCD");
    desk.quit();
}

#[test]
fn keys_and_the_mouse_steer_a_walker() {
    let folder = Folder::new();
    folder.write("s.toml", WALK);
    let mut desk = Desk::open(&folder, "s.toml --frames 0");
    let [walker, _, landmark] = desk.colors();
    let goal = walker + Vec2::new(-90.0, 0.0);
    desk.point_at(walker);
    desk.xdotool("mousedown 1");
    desk.point_at(goal);
    let [.., now] = desk.until_colors("the walker at the pointer", |[walker, ..]| (walker.x - goal.x).abs() < 8.0);
    assert!(now.distance(landmark) < 2.0, "the camera moved: {landmark} to {now}");
    desk.xdotool("mouseup 1");

    // The camera follows, so it is the landmark that moves. A wall ends the walk.
    desk.xdotool("keydown d");
    desk.until_colors("a walk to the right", |[walker, _, now]| now.x < landmark.x.min(walker.x) - 15.0);
    desk.xdotool("keyup d");
    desk.quit();
}

#[test]
fn a_compressed_result_is_replayed() {
    let folder = Folder::new();
    folder.call("run s.toml --frames 20 --out stored.npz", 0);
    let mut stored = ZipArchive::new(Cursor::new(folder.read("stored.npz"))).unwrap();
    let mut packed = ZipWriter::new(Cursor::new(Vec::new()));
    for name in ["time.npy", "c/positions.npy", "c/triangles.npy"] {
        // Both ways of storing an array, in one file.
        let method = if name == "time.npy" { CompressionMethod::Stored } else { CompressionMethod::Deflated };
        packed.start_file(name, SimpleFileOptions::default().compression_method(method)).unwrap();
        io::copy(&mut stored.by_name(name).unwrap(), &mut packed).unwrap();
    }
    folder.write("s.npz", packed.finish().unwrap().into_inner());

    let mut desk = Desk::open(&folder, "s.npz --frames 0");
    let [start, ..] = desk.colors();
    desk.press("End", 20);
    assert!(desk.colors()[0].y > start.y + 100.0, "the cloth did not fall");
    desk.quit();
}

#[test]
fn bad_input_and_a_missing_display_are_named() {
    let folder = Folder::new();
    let refusal = |arguments: &str, status: i32| {
        let output = folder.command(arguments).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{}", text(&output.stderr));
        text(&output.stderr)
    };
    let message = refusal("view s.toml", 1);
    assert!(message.contains("no display") && message.contains("organza run s.toml --out s.gif"), "{message}");
    assert!(refusal("view drap", 2).contains("drape"));

    folder.call("run s.toml --out s.npz", 0);
    assert!(refusal("view s.npz --set fps=30", 2).contains("--set"));
    let whole = folder.read("s.npz");
    folder.write("cut.npz", &whole[..whole.len() / 2]);
    assert!(refusal("view cut.npz", 2).contains("cut off"));
    let shape = whole.windows(9).position(|bytes| bytes == b"(3, 9, 3,").unwrap();
    folder.write("long.npz", [&whole[..shape], b"(9", &whole[shape + 2..]].concat());
    assert!(refusal("view long.npz", 2).contains("`c/positions`: it is cut off"));
}
