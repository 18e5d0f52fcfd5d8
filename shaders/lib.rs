//! The WGSL kernels of Organza, and how their files join into modules.
//!
//! This package serves the `organza` crates alone; its items may change with them.

mod compose;
mod constants;
mod edits;
mod loops;
mod modules;
pub mod render;
mod wide_access;
mod worlds;

pub use compose::{Composed, File, Module, Shape};
pub use constants::{GROUP_SIZE, GROUPS_PER_ROW, MOST_WORLDS, Planned};
pub use modules::MODULES;

/// The kernel by which the host tells that a compute pass ran.
pub const RECEIPT: &str = include_str!("common/receipt.wgsl");
