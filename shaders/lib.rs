//! The WGSL kernels of Organza.
pub mod render;
