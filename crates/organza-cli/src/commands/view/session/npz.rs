//! Reads NumPy's archives a row at a time, so that a result of any length can be replayed.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use zip::{CompressionMethod, ZipArchive};

/// NumPy's own limit.
const LONGEST_HEADER: usize = 10_000;

/// An array of numbers in a file.
pub struct Array {
    pub name: String,
    pub shape: Vec<usize>,
    file: Arc<File>,
    start: u64,
    number: Number,
}

/// Its size in bytes, and how to read it.
type Number = (usize, fn([u8; 8]) -> f64);

/// The arrays whose names are `wanted`, in the archive's order. Compressed ones are unpacked to a temporary file.
pub fn open(path: &Path, wanted: impl Fn(&str) -> bool) -> Result<Vec<Array>, String> {
    let file = Arc::new(File::open(path).map_err(|error| error.to_string())?);
    let mut archive =
        ZipArchive::new(&*file).map_err(|error| format!("it is no NumPy archive, or is cut off ({error})"))?;
    let (mut arrays, mut unpacked) = (Vec::new(), None);
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index).map_err(|error| error.to_string())?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        let Some(name) = name.strip_suffix(".npy").filter(|name| wanted(name)) else { continue };
        let mut array = || {
            let (file, start, length) = match entry.data_start() {
                Some(start) if entry.compression() == CompressionMethod::Stored => (&file, start, entry.size()),
                _ => {
                    let file: &Arc<File> = match &mut unpacked {
                        Some(file) => file,
                        none => none.insert(tempfile::tempfile()?.into()),
                    };
                    (file, (&**file).seek(SeekFrom::End(0))?, io::copy(&mut entry, &mut &**file)?)
                }
            };
            Array::new(name, file, start, length)
        };
        arrays.push(array().map_err(|error| format!("`{name}`: {error}"))?);
    }
    Ok(arrays)
}

impl Array {
    fn new(name: &str, file: &Arc<File>, start: u64, length: u64) -> io::Result<Self> {
        let length = length.min(file.metadata()?.len().saturating_sub(start));
        let head = read(file, start, length.min(LONGEST_HEADER as u64) as usize)?;
        let (before, size) = match head[..] {
            [0x93, b'N', b'U', b'M', b'P', b'Y', 1, _, a, b, ..] => (10, usize::from(u16::from_le_bytes([a, b]))),
            [0x93, b'N', b'U', b'M', b'P', b'Y', 2 | 3, _, a, b, 0, 0, ..] => {
                (12, usize::from(u16::from_le_bytes([a, b])))
            }
            _ => return Err(io::Error::other("it is no NumPy array")),
        };
        let damaged = || io::Error::other("it is cut off or damaged");
        let header = String::from_utf8_lossy(head.get(before..before + size).ok_or_else(damaged)?).replace(' ', "");
        let field = |key: &str, end: char| Some(header.split_once(key)?.1.split_once(end)?.0);
        let number = number(field("'descr':'", '\'').ok_or_else(damaged)?)?;
        if field("'fortran_order':", ',') != Some("False") {
            return Err(io::Error::other("it is in Fortran order; save numpy.ascontiguousarray of it"));
        }
        let sides = field("'shape':(", ')').ok_or_else(damaged)?.split_terminator(',');
        let shape: Vec<usize> = sides.map(str::parse).collect::<Result<_, _>>().map_err(|_| damaged())?;
        let (bytes, skipped) =
            (shape.iter().try_fold(number.0, |bytes, &side| bytes.checked_mul(side)), (before + size) as u64);
        if bytes.is_none_or(|bytes| bytes as u64 > length - skipped) {
            return Err(damaged());
        }
        if bytes == Some(0) {
            return Err(io::Error::other("it is empty"));
        }
        Ok(Self { name: name.into(), shape, file: Arc::clone(file), start: start + skipped, number })
    }

    pub fn all(&self) -> io::Result<Vec<f64>> {
        self.numbers(0, self.shape.iter().product())
    }

    /// What has this first index.
    pub fn row(&self, index: usize) -> io::Result<Vec<f64>> {
        let count = self.shape.iter().skip(1).product();
        self.numbers(index * count, count)
    }

    fn numbers(&self, first: usize, count: usize) -> io::Result<Vec<f64>> {
        let (size, decode) = self.number;
        let bytes = read(&self.file, self.start + (first * size) as u64, count * size)?;
        Ok(bytes.chunks(size).map(|word| decode(std::array::from_fn(|byte| word[byte % size]))).collect())
    }
}

fn number(dtype: &str) -> io::Result<Number> {
    Ok(match dtype {
        "<f4" => (4, |word| f32::from_bits(u64::from_le_bytes(word) as u32).into()),
        "<f8" => (8, f64::from_le_bytes),
        "<i4" => (4, |word| (i64::from_le_bytes(word) as i32).into()),
        "<u4" => (4, |word| (u64::from_le_bytes(word) as u32).into()),
        "<i8" | "<u8" => (8, |word| i64::from_le_bytes(word) as f64),
        _ => return Err(io::Error::other(format!("its type is `{dtype}`; use floats or integers of 32 or 64 bits"))),
    })
}

fn read(mut file: &File, start: u64, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; length];
    file.seek(SeekFrom::Start(start))?;
    file.read_exact(&mut bytes).map(|()| bytes)
}
