//! The WGSL kernels of Organza.
