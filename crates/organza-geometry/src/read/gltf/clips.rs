//! A glTF file's animations.

use gltf::json::animation::{Interpolation, Property as Path};
use gltf::json::validation::Checked::{Invalid, Valid};
use gltf::json::{Animation, Value, deserialize};

use super::document::Document;
use crate::read::text::quote;
use crate::rig::clip::{Blend, Channel, Property};

/// Each clip's name, or its number if it has none.
pub fn names(document: &Document) -> Vec<String> {
    let name = |(index, clip): (usize, &Value)| match clip["name"].as_str() {
        Some(name) if !name.is_empty() => name.to_owned(),
        _ => index.to_string(),
    };
    document.animations.iter().enumerate().map(name).collect()
}

/// The channels of the clip that is `wanted`, or else of the first.
pub fn channels(document: &Document, wanted: Option<&str>) -> Result<Vec<Channel>, String> {
    let names = names(document);
    let index = match wanted {
        None if names.is_empty() => return Ok(Vec::new()),
        None => 0,
        Some(wanted) => {
            let exact = names.iter().position(|name| name == wanted);
            exact.or_else(|| names.iter().position(|name| name.eq_ignore_ascii_case(wanted))).ok_or_else(|| {
                let known = if names.is_empty() { "none".into() } else { names.join(", ") };
                format!("there is no clip {}; the file has {}", quote(wanted), known.escape_debug())
            })?
        }
    };
    read_clip(document, document.animations[index].clone())
        .map_err(|reason| format!("clip {}: {reason}", quote(&names[index])))
}

fn read_clip(document: &Document, mut clip: Value) -> Result<Vec<Channel>, String> {
    // Channels without a node drive lights or materials, through extensions.
    if let Some(channels) = clip.get_mut("channels").and_then(Value::as_array_mut) {
        channels.retain(|channel| !channel["target"]["node"].is_null());
    }
    let clip: Animation = deserialize::from_value(clip).map_err(|error| error.to_string())?;
    let mut channels = Vec::new();
    for channel in &clip.channels {
        document.get(channel.target.node, "node")?;
        let sampler = clip
            .samplers
            .get(channel.sampler.value())
            .ok_or_else(|| format!("there is no sampler {}", channel.sampler))?;
        let output = sampler.output;
        let (property, width, values) = match channel.target.path {
            Valid(Path::Translation) => (Property::Translation, Some(3), document.array::<3>(output)?.into_flattened()),
            Valid(Path::Scale) => (Property::Scale, Some(3), document.array::<3>(output)?.into_flattened()),
            Valid(Path::Rotation) => (Property::Rotation, Some(4), document.array::<4>(output)?.into_flattened()),
            Valid(Path::MorphTargetWeights) => {
                (Property::MorphWeights, None, document.array::<1>(output)?.into_flattened())
            }
            Invalid => {
                return Err("a channel drives something other than translation, rotation, scale or weights".into());
            }
        };
        let (blend, parts) = match sampler.interpolation {
            Valid(Interpolation::Step) => (Blend::Step, 1),
            Valid(Interpolation::Linear) => (Blend::Linear, 1),
            Valid(Interpolation::CubicSpline) => (Blend::CubicSpline, 3),
            Invalid => return Err("an interpolation is not STEP, LINEAR or CUBICSPLINE".into()),
        };
        let times = document.array::<1>(sampler.input)?.into_flattened();
        if times.is_empty() || !times.is_sorted() || !times.iter().all(|time| time.is_finite()) {
            return Err(format!("the times in accessor {} must be finite, rising and at least one", sampler.input));
        }
        let slots = times.len() * parts;
        if values.len() != slots * width.unwrap_or(values.len() / slots) || !values.iter().all(|x| x.is_finite()) {
            return Err(format!("accessor {output} does not have finite values for each of {} keys", times.len()));
        }
        channels.push(Channel { node: channel.target.node.value(), property, blend, times, values });
    }
    Ok(channels)
}
