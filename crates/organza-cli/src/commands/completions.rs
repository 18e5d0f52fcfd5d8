//! `organza completions`

use std::fmt;

use clap::{Args, CommandFactory};
use clap_complete::Shell;
use serde::Serialize;

use crate::console::Console;
use crate::failure::Result;

const EXAMPLES: &str = "\
Examples:
  source <(organza completions bash)
  organza completions fish > ~/.config/fish/completions/organza.fish";

/// Print a script that lets a shell complete commands and options
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Completions {
    /// The shell that will read it
    shell: Shell,
}

#[derive(Serialize)]
struct Script {
    script: String,
}

impl Completions {
    pub fn execute(self, console: &Console) -> Result {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut crate::Arguments::command(), "organza", &mut script);
        console.report(&Script { script: String::from_utf8_lossy(&script).into_owned() })
    }
}

impl fmt::Display for Script {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.script)
    }
}
