//! Changes to WGSL text, at the places where naga found things.

/// Text to put at an offset, in place of so many bytes.
pub(crate) type Edit = (usize, usize, String);

pub(crate) fn apply(source: &str, mut edits: Vec<Edit>) -> String {
    edits.sort();
    let (mut rewritten, mut done) = (String::new(), 0);
    for (offset, removed, text) in edits {
        rewritten.extend([&source[done..offset], &text]);
        done = offset + removed;
    }
    rewritten + &source[done..]
}

pub(crate) fn name_of(name: &Option<String>) -> &str {
    name.as_deref().unwrap_or_default()
}

/// The offset just after the first `text` from `start` on.
pub(crate) fn after(source: &str, start: usize, text: &str) -> Result<usize, String> {
    source[start..].find(text).map(|offset| start + offset + text.len()).ok_or_else(|| format!("`{text}` is missing"))
}

/// The offset of the bracket that closes the one with which `text` begins.
pub(crate) fn index_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    let end = text.bytes().position(|byte| {
        depth += i32::from(byte == b'[') - i32::from(byte == b']');
        depth == 0
    });
    end.filter(|&end| end > 0)
}
