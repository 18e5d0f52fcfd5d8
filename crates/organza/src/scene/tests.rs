//! Tests of the scene model and its reader.
