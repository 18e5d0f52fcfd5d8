//! The commands, one to a file.

mod adapters;
mod bench;
mod check;
mod collide;
mod compare;
mod completions;
mod lab;
mod run;
mod scenes;
mod view;

use clap::Subcommand;

use crate::console::Console;
use crate::failure::Result;

#[derive(Subcommand)]
pub enum Command {
    Run(run::Run),
    View(view::View),
    Compare(compare::Compare),
    Check(check::Check),
    Collide(collide::Collide),
    Bench(bench::Bench),
    Lab(lab::Lab),
    Scenes(scenes::Scenes),
    Adapters(adapters::Adapters),
    Completions(completions::Completions),
}

impl Command {
    pub fn execute(self, console: &Console) -> Result {
        match self {
            Self::Run(command) => command.execute(console),
            Self::View(command) => command.execute(),
            Self::Compare(command) => command.execute(console),
            Self::Check(command) => command.execute(console),
            Self::Collide(command) => command.execute(console),
            Self::Bench(command) => command.execute(console),
            Self::Lab(command) => command.execute(console),
            Self::Scenes(command) => command.execute(console),
            Self::Adapters(command) => command.execute(console),
            Self::Completions(command) => command.execute(console),
        }
    }
}
