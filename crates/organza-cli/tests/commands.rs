//! The binary as its users meet it: exit statuses, reports and result files.

use std::fs::{self, File};
use std::io::Read;
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

const SCENE: &str = "frames = 2\n[[cloth]]\nname = 'c'\ngrid = { size = 0.2, vertices = 3 }\nposition = [0, 1, 0]\n";

/// A working folder that holds `s.toml`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("s.toml", SCENE);
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn list(&self, subfolder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.0.path().join(subfolder)).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_organza"));
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command
    }

    #[track_caller]
    fn call(&self, arguments: &str, status: i32) -> Output {
        let output = self.command(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{arguments}: {}", text(&output.stderr));
        output
    }

    /// The heights of the cloth's first vertex in an `.npz`.
    fn heights(&self, name: &str) -> Vec<f32> {
        let mut archive = zip::ZipArchive::new(File::open(self.0.path().join(name)).unwrap()).unwrap();
        let mut bytes = Vec::new();
        archive.by_name("c/positions.npy").unwrap().read_to_end(&mut bytes).unwrap();
        let data = &bytes[10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]]))..];
        data.as_chunks().0.iter().skip(1).step_by(9 * 3).map(|&word| f32::from_le_bytes(word)).collect()
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

fn json(output: &Output) -> Value {
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn a_run_writes_every_format_and_reports_in_json() {
    let folder = Folder::new();
    let outs = "-o out/a.GIF -o out/a.npz -o out/f_##.obj -o out/last.png -o out/p##.png";
    let report = json(&folder.call(&format!("run s.toml --frames 3 --set fps=20 --size 48x32 --json {outs}"), 0));
    assert_eq!((&report["status"], &report["frames"], &report["vertices"]), (&"done".into(), &3.into(), &9.into()));
    assert!(report["adapter"]["software"].is_boolean() && report["totals"]["substeps"].as_u64() >= Some(3));
    assert_eq!(report["outputs"].as_array().unwrap().len(), 5);

    let due = "a.GIF a.npz f_00.obj f_01.obj f_02.obj f_03.obj last.png p00.png p01.png p02.png p03.png";
    assert_eq!(folder.list("out").join(" "), due);
    let heights = folder.heights("out/a.npz");
    let free_fall = 9.81 * 0.15 * 0.15 / 2.0;
    assert!(heights.len() == 4 && heights[0] == 1.0 && (1.0 - heights[3] - free_fall).abs() < 0.04, "{heights:?}");
    assert_eq!(folder.read("out/a.GIF")[..10], *b"GIF89a\x30\0\x20\0");
    assert_eq!(folder.read("out/last.png")[16..24], [0, 0, 0, 48, 0, 0, 0, 32]);
    assert_ne!(folder.read("out/p00.png"), folder.read("out/p03.png"));
}

#[test]
fn a_bare_run_names_its_adapter_and_says_how_to_get_a_picture() {
    let folder = Folder::new();
    let adapter = &json(&folder.call("adapters --json", 0))["adapters"][0];
    let output = folder.call("run s.toml --adapter 0", 0);
    let summary = text(&output.stdout);
    assert!(summary.contains(adapter["name"].as_str().unwrap()), "{summary}");
    assert_eq!(summary.contains("software adapter"), adapter["software"]);
    assert!(text(&output.stderr).contains("--out s.gif"));
    assert_eq!(folder.list(""), ["s.toml"]);
}

#[test]
fn a_wrong_call_has_status_2_and_leaves_an_earlier_result() {
    let folder = Folder::new();
    folder.write("out.npz", "earlier");
    folder.write("typo.toml", &format!("{SCENE}frictoin = 1"));
    for (arguments, word) in [
        ("typo.toml", "typo.toml:6"),
        ("gone.toml", "gone.toml"),
        ("drap", "`drape`"),
        ("s.toml --set fps=0", "fps"),
        ("s.toml --size 0x5", "800x600"),
        ("s.toml --out a.mp4", ".gif"),
        ("s.toml --out a####.npz", "every frame"),
        ("s.toml --out s.toml/a.npz", "s.toml/a.npz"),
        ("s.toml --adapter nonesuch", "nonesuch"),
    ] {
        let output = folder.call(&format!("run {arguments} --out out.npz"), 2);
        assert!(text(&output.stderr).contains(word) && output.stdout.is_empty(), "{}", text(&output.stderr));
    }
    assert_eq!(json(&folder.call("run typo.toml --json", 2))["status"], "refused");
    assert_eq!(folder.read("out.npz"), b"earlier");
    assert_eq!(folder.list(""), ["out.npz", "s.toml", "typo.toml"]);
}

#[test]
fn no_adapter_has_status_1() {
    // This backend is not built in, so it has no adapter.
    let output = Folder::new().command("run s.toml --json").env("WGPU_BACKEND", "noop").output().unwrap();
    assert_eq!((output.status.code(), &json(&output)["status"]), (Some(1), &"failed".into()));
}

#[test]
fn scenes_are_listed_and_printed() {
    let folder = Folder::new();
    assert_eq!(text(&folder.call("scenes", 0).stdout).lines().count(), organza_scenes::ALL.len());
    assert_eq!(json(&folder.call("scenes --json", 0))["scenes"][0]["name"], organza_scenes::ALL[0].name);
    assert_eq!(text(&folder.call("scenes drape", 0).stdout), organza::Scene::built_in_text("drape").unwrap());
    assert!(text(&folder.call("scenes flga", 2).stderr).contains("`flag`"));
}

#[test]
fn a_closed_pipe_is_no_fault() {
    for (arguments, status) in [("scenes drape", 0), ("scenes nonesuch --json", 2)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ended = Folder::new().command(arguments).stdout(writer.try_clone().unwrap()).stderr(writer).status();
        assert_eq!(ended.unwrap().code(), Some(status));
    }
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_has_status_130_and_leaves_its_frames_beside_the_earlier_result() {
    use std::io::{BufRead, BufReader};

    let folder = Folder::new();
    folder.write("out.npz", "earlier");
    let mut command =
        folder.command("run s.toml --set gravity=[0,0,0] --frames 4000000000 --json -o out.npz -o out.obj");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().starts_with("Simulating")));
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());

    let output = child.wait_with_output().unwrap();
    let report = json(&output);
    assert_eq!((output.status.code(), &report["status"]), (Some(130), &"interrupted".into()));
    assert_eq!(folder.list(""), ["out.npz", "out.partial.npz", "out.partial.obj", "s.toml"]);
    assert_eq!(folder.read("out.npz"), b"earlier");
    assert_eq!(folder.heights("out.partial.npz").len() as u64, report["frames"].as_u64().unwrap() + 1);
}
