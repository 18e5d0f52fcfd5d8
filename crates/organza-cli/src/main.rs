//! The `organza` command.

fn main() {}
