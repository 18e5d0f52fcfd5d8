//! Why a command did not end well, and the exit status that says so.

use std::fmt;

pub type Result<T = (), E = Failure> = std::result::Result<T, E>;

/// The exit status of a command that was stopped by its user: 128 and the number of SIGINT.
pub const INTERRUPTED_STATUS: u8 = 130;

#[derive(Debug)]
pub enum Failure {
    /// The run failed.
    Run(String),
    /// The input or the call is wrong.
    Input(String),
    Interrupted,
}

impl Failure {
    pub fn status(&self) -> u8 {
        match self {
            Self::Run(_) => 1,
            Self::Input(_) => 2,
            Self::Interrupted => INTERRUPTED_STATUS,
        }
    }

    /// The `status` of a JSON report.
    pub fn label(&self) -> &'static str {
        match self {
            Self::Run(_) => "failed",
            Self::Input(_) => "refused",
            Self::Interrupted => "interrupted",
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Run(message) | Self::Input(message) => formatter.write_str(message),
            Self::Interrupted => formatter.write_str("interrupted"),
        }
    }
}

impl From<organza::Error> for Failure {
    fn from(error: organza::Error) -> Self {
        if error.is_bad_input() { Self::Input(error.to_string()) } else { Self::Run(error.to_string()) }
    }
}

impl From<organza_geometry::MeshError> for Failure {
    fn from(error: organza_geometry::MeshError) -> Self {
        Self::Input(error.to_string())
    }
}

impl From<organza_view::Error> for Failure {
    fn from(error: organza_view::Error) -> Self {
        Self::Run(error.to_string())
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        Self::Run(error.to_string())
    }
}
