//! The real window on an X server of its own, worked through xdotool and seen through the pictures that it saves.

use std::io::{BufRead, BufReader, Cursor};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use glam::Vec2;

use crate::support::{Folder, text};

/// Only so that a failure ends. Every wait is for a condition.
const PATIENCE: Duration = Duration::from_secs(180);

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Desk<'a> {
    folder: &'a Folder,
    viewer: Process,
    _server: Process,
    display: String,
    window: String,
}

impl<'a> Desk<'a> {
    pub fn open(folder: &'a Folder, arguments: &str) -> Self {
        let mut server = Command::new("Xvfb");
        server.args("-displayfd 1 -screen 0 800x600x24 -nolisten tcp -noreset -r".split(' ')).stdout(Stdio::piped());
        let mut server = Process(server.spawn().expect("Xvfb is installed"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().expect("Xvfb starts").unwrap();
        let display = format!(":{number}");
        let mut viewer = folder.command(&format!("view --size 760x420 {arguments}"));
        let viewer = Process(viewer.env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY").spawn().unwrap());
        let mut desk = Self { folder, viewer, _server: server, display, window: String::new() };
        desk.window = desk.until("the window", |desk| {
            desk.xdotool("search --onlyvisible --name paused").lines().next().map(String::from)
        });
        desk.xdotool(&format!("windowfocus --sync {}", desk.window));
        desk
    }

    pub fn xdotool(&self, arguments: &str) -> String {
        let output = Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.display).output();
        text(&output.expect("xdotool is installed").stdout)
    }

    #[track_caller]
    pub fn until<T>(&mut self, what: &str, mut look: impl FnMut(&mut Self) -> Option<T>) -> T {
        let started = Instant::now();
        loop {
            if let Some(found) = look(self) {
                return found;
            }
            assert_eq!(self.viewer.0.try_wait().unwrap(), None, "the viewer ended before {what}");
            assert!(started.elapsed() < PATIENCE, "waited in vain for {what}");
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    /// Presses keys, and waits until the title says that it is paused at `frame`.
    #[track_caller]
    pub fn press(&mut self, keys: &str, frame: u32) {
        self.xdotool(&format!("key {keys}"));
        let due = format!("paused at frame {frame} ");
        self.until(&due, |desk| desk.title().contains(&due).then_some(()));
    }

    pub fn title(&self) -> String {
        self.xdotool(&format!("getwindowname {}", self.window))
    }

    /// The picture starts at the window's top left, so their pixels are the same.
    pub fn point_at(&self, pixel: Vec2) {
        self.xdotool(&format!("mousemove --window {} {:.0} {:.0}", self.window, pixel.x, pixel.y));
    }

    /// The middle of what is red, of what is green and of what is blue in a new picture. It is NaN if there is none.
    pub fn colors(&mut self) -> [Vec2; 3] {
        self.xdotool("key p");
        let path = self.folder.0.path().join("s-1.png");
        let (width, bytes) = self.until("a picture", |_| {
            let mut reader = png::Decoder::new(Cursor::new(std::fs::read(&path).ok()?)).read_info().ok()?;
            let mut bytes = vec![0; reader.output_buffer_size()?];
            Some((reader.next_frame(&mut bytes).ok()?.width as usize, bytes))
        });
        std::fs::remove_file(path).unwrap();
        [0, 1, 2].map(|channel| {
            let pixels = bytes.as_chunks::<3>().0.iter().enumerate();
            let own =
                pixels.filter(|(_, pixel)| (1..3).all(|other| pixel[channel] / 3 * 2 > pixel[(channel + other) % 3]));
            let places: Vec<_> =
                own.map(|(index, _)| Vec2::new((index % width) as f32, (index / width) as f32)).collect();
            places.iter().sum::<Vec2>() / places.len() as f32
        })
    }

    #[track_caller]
    pub fn until_colors(&mut self, what: &str, holds: impl Fn([Vec2; 3]) -> bool) -> [Vec2; 3] {
        self.until(what, |desk| Some(desk.colors()).filter(|&colors| holds(colors)))
    }

    pub fn quit(mut self) {
        self.xdotool("key ctrl+q");
        assert!(self.until("the end", |desk| desk.viewer.0.try_wait().unwrap()).success());
    }
}
