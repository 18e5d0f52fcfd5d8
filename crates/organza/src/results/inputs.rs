//! Keeps results off the files that they are made from.

use std::collections::HashSet;
use std::fs::File;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::{Error, Result};

/// Refuses `result` if one of its `files` is, by any path, one of `inputs` or a side file of one.
pub(super) fn spare(result: &Path, files: impl IntoIterator<Item = PathBuf>, inputs: &[PathBuf]) -> Result<()> {
    let at_risk: HashSet<_> = files.into_iter().filter_map(|file| file.canonicalize().ok()).collect();
    if at_risk.is_empty() {
        return Ok(());
    }
    for input in inputs.iter().flat_map(|input| [input.clone()].into_iter().chain(side_files(input))) {
        if input.canonicalize().is_ok_and(|real| at_risk.contains(&real)) {
            let problem = format!("it would replace the input {}; choose another name", input.display());
            return Err(Error::Invalid(format!("cannot write {}: {problem}", result.display())));
        }
    }
    Ok(())
}

/// The buffers and textures that a glTF file names.
fn side_files(path: &Path) -> Vec<PathBuf> {
    let Some(json) = gltf_json(path) else { return Vec::new() };
    let items = ["buffers", "images"].into_iter().filter_map(|key| json[key].as_array()).flatten();
    let uris = items.filter_map(|item| item["uri"].as_str()).filter(|uri| !uri.starts_with("data:"));
    // Some exporters write a name with a percent sign as it is.
    uris.flat_map(|uri| [unescape(uri), uri.to_owned()]).map(|name| path.with_file_name(name)).collect()
}

fn gltf_json(path: &Path) -> Option<Value> {
    path.extension().filter(|it| it.eq_ignore_ascii_case("gltf") || it.eq_ignore_ascii_case("glb"))?;
    let (mut file, mut header, mut bytes) = (File::open(path).ok()?, [0; 20], Vec::new());
    file.read_exact(&mut header).ok()?;
    let length = match header {
        [b'g', b'l', b'T', b'F', .., a, b, c, d, b'J', b'S', b'O', b'N'] => u32::from_le_bytes([a, b, c, d]).into(),
        _ => file.rewind().ok().map(|()| u64::MAX)?,
    };
    file.take(length).read_to_end(&mut bytes).ok()?;
    serde_json::from_str(crate::scene::decode(&bytes).trim_end_matches('\0')).ok()
}

/// Reads the `%20`s of a URI.
fn unescape(uri: &str) -> String {
    let mut parts = uri.split('%');
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for part in parts {
        match part.split_at_checked(2).and_then(|(code, rest)| Some((u8::from_str_radix(code, 16).ok()?, rest))) {
            Some((byte, rest)) => bytes.extend([byte].into_iter().chain(rest.bytes())),
            None => bytes.extend([b'%'].into_iter().chain(part.bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
