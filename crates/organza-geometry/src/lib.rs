//! Meshes, mesh files and exact geometric tests. Nothing here needs a GPU.
