//! Reports go to stdout, and all else to stderr. Neither panics when its reader has gone, as `println!` would.

use std::cell::Cell;
use std::fmt::Display;
use std::io::{self, Write};

use serde::Serialize;

use crate::failure::{Failure, Result};

pub struct Console {
    json: bool,
    has_reported: Cell<bool>,
}

impl Console {
    pub fn new(json: bool) -> Self {
        Self { json, has_reported: Cell::new(false) }
    }

    /// Prints a command's one report, as JSON or as text that ends in a newline.
    pub fn report(&self, report: &(impl Serialize + Display)) -> Result {
        self.has_reported.set(true);
        if self.json { print_json(report) } else { print(report) }
    }

    /// Says why the command failed. Whoever asked for JSON gets an object even so.
    pub fn fail(&self, failure: &Failure) {
        match failure {
            Failure::Interrupted => note(failure),
            _ => note(format_args!("error: {failure}")),
        }
        if self.json && !self.has_reported.get() {
            _ = print_json(&serde_json::json!({ "status": failure.label(), "error": failure.to_string() }));
        }
    }
}

pub fn note(message: impl Display) {
    _ = writeln!(io::stderr(), "{message}");
}

pub fn warn(message: impl Display) {
    note(format_args!("warning: {message}"));
}

/// `1 frame`, `2 frames`.
pub fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn print_json(report: &impl Serialize) -> Result {
    print(serde_json::to_string_pretty(report).map_err(io::Error::from)? + "\n")
}

fn print(text: impl Display) -> Result {
    let mut stdout = io::stdout().lock();
    match write!(stdout, "{text}").and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Run(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// The size of a scene, such as "900 vertices and 2 balls", less the part that it has none of.
pub fn cloth_and_balls(cloth: usize, unit: &str, balls: usize) -> String {
    match (cloth, balls) {
        (_, 0) => format!("{cloth} {unit}"),
        (0, _) => count(balls as u64, "ball"),
        _ => format!("{cloth} {unit} and {}", count(balls as u64, "ball")),
    }
}
