//! Draws cloth from plain arrays.
