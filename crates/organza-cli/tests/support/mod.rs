//! Runs the binary in a folder of its own.

#![allow(dead_code, reason = "each test file uses a part")]

use std::fs::{self, File};
use std::io::Read;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub const SCENE: &str =
    "frames = 2\n[[cloth]]\nname = 'c'\ngrid = { size = 0.2, vertices = 3 }\nposition = [0, 1, 0]\n";

/// A working folder that holds `s.toml`.
pub struct Folder(pub TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("s.toml", SCENE);
        folder
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    pub fn list(&self, subfolder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.0.path().join(subfolder)).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_organza"));
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command
    }

    #[track_caller]
    pub fn call(&self, arguments: &str, status: i32) -> Output {
        let output = self.command(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{arguments}: {}", text(&output.stderr));
        output
    }

    /// The heights of the cloth's first vertex in an `.npz`.
    pub fn heights(&self, name: &str) -> Vec<f32> {
        let mut archive = zip::ZipArchive::new(File::open(self.0.path().join(name)).unwrap()).unwrap();
        let mut bytes = Vec::new();
        archive.by_name("c/positions.npy").unwrap().read_to_end(&mut bytes).unwrap();
        let data = &bytes[10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]]))..];
        data.as_chunks().0.iter().skip(1).step_by(9 * 3).map(|&word| f32::from_le_bytes(word)).collect()
    }
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

pub fn json(output: &Output) -> Value {
    serde_json::from_slice(&output.stdout).unwrap()
}
