//! The built-in scenes of Organza.
