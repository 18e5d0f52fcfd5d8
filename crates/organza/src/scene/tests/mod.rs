mod reading;
mod refusals;

use std::path::Path;

use super::Scene;
use crate::Result;

/// Three by three vertices, 1 m across. It ends on line 3.
const SHEET: &str = "[[cloth]]\nname = 'sheet'\ngrid = { size = [1, 1], vertices = [3, 3] }\n";

fn read(source: &str, settings: &[&str]) -> Result<Scene> {
    let settings: Vec<_> = settings.iter().map(ToString::to_string).collect();
    Scene::from_text(source, "s.toml", Path::new(""), &settings)
}
