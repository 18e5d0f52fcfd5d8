//! The binary chunk of a GLB, and the accessors that describe it.

use std::io::{self, Write};

use serde_json::{Value, json};

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

/// Streams arrays to `out`. Each method returns the index of the new accessor.
pub(super) struct Buffer<W> {
    out: W,
    pub length: u64,
    pub views: Vec<Value>,
    pub accessors: Vec<Value>,
}

impl<W: Write> Buffer<W> {
    pub fn new(out: W) -> Self {
        Self { out, length: 0, views: Vec::new(), accessors: Vec::new() }
    }

    pub fn vertices<const N: usize>(&mut self, values: &[[f32; N]]) -> io::Result<usize> {
        self.floats(values, Some(ARRAY_BUFFER))
    }

    pub fn keyframes<const N: usize>(&mut self, values: &[[f32; N]]) -> io::Result<usize> {
        self.floats(values, None)
    }

    pub fn indices(&mut self, indices: &[u32]) -> io::Result<usize> {
        let view = self.view(indices.iter().map(|index| index.to_le_bytes()), Some(ELEMENT_ARRAY_BUFFER))?;
        Ok(self.add(
            json!({ "bufferView": view, "componentType": UNSIGNED_INT, "type": "SCALAR", "count": indices.len() }),
        ))
    }

    /// `count` numbers that are 1 at the rising places `ones` and 0 elsewhere. Only the ones are stored.
    pub fn sparse_ones(&mut self, count: usize, ones: &[u32]) -> io::Result<usize> {
        let indices = self.view(ones.iter().map(|place| place.to_le_bytes()), None)?;
        let values = self.view(ones.iter().map(|_| 1f32.to_le_bytes()), None)?;
        let sparse = json!({
            "count": ones.len(),
            "indices": { "bufferView": indices, "componentType": UNSIGNED_INT },
            "values": { "bufferView": values },
        });
        Ok(self.add(json!({ "componentType": FLOAT, "type": "SCALAR", "count": count, "sparse": sparse })))
    }

    fn floats<const N: usize>(&mut self, values: &[[f32; N]], target: Option<u32>) -> io::Result<usize> {
        let view = self.view(values.as_flattened().iter().map(|number| number.to_le_bytes()), target)?;
        let extreme = |pick: fn(f32, f32) -> f32| -> Vec<_> {
            (0..N).map(|axis| values.iter().map(|value| value[axis]).reduce(pick)).collect()
        };
        Ok(self.add(json!({
            "bufferView": view,
            "componentType": FLOAT,
            "type": if N == 1 { "SCALAR".to_owned() } else { format!("VEC{N}") },
            "count": values.len(),
            "min": extreme(f32::min),
            "max": extreme(f32::max),
        })))
    }

    fn view(&mut self, words: impl Iterator<Item = [u8; 4]>, target: Option<u32>) -> io::Result<usize> {
        let bytes = words.collect::<Vec<_>>().into_flattened();
        self.out.write_all(&bytes)?;
        let mut view = json!({ "buffer": 0, "byteOffset": self.length, "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.length += bytes.len() as u64;
        self.views.push(view);
        Ok(self.views.len() - 1)
    }

    fn add(&mut self, accessor: Value) -> usize {
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }
}
