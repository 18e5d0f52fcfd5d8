//! Loop inversion: moves each `for` loop's test to its end, and repeats it in an `if` around the loop.
//!
//! A software driver runs threads in step under a mask. When the last thread fails a test at the top, it still runs the
//! body once more, with all its gathers. It does skip an `if` that no thread takes. Our loops are short, so that round
//! is up to half of a kernel's time.

/// `source` must be valid WGSL, with no block comments.
pub(crate) fn invert(source: &str) -> String {
    let uncommented = source.lines().map(|line| line.split_once("//").map_or(line, |(code, _)| code));
    let mut source = Vec::from_iter(uncommented).join("\n");
    // From the last, so that a loop's start is not moved by an earlier change.
    for (start, _) in Vec::from_iter(source.clone().rmatch_indices(" for (")) {
        if let Some((end, inverted)) = inverted_loop(&source[start..]) {
            source.replace_range(start..start + end, &inverted);
        }
    }
    source
}

/// The length of the loop with which `text` begins, and what replaces it.
fn inverted_loop(text: &str) -> Option<(usize, String)> {
    let (header, rest) = text.split_at(text.find('{')?);
    let clauses = header.split_once('(')?.1.trim_end().strip_suffix(')')?;
    let [first, test, next] = Vec::from_iter(clauses.split(';'))[..] else { return None };
    let mut depth = 0;
    let last = rest.find(|character| {
        depth += i32::from(character == '{') - i32::from(character == '}');
        depth == 0
    })?;
    let body = &rest[..=last];
    let inverted =
        format!("{{ {first}; if {test} {{ loop {{ {body} continuing {{ {next}; break if !({test}); }} }} }} }}");
    Some((header.len() + body.len(), inverted))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nested_loops_are_inverted_and_comments_are_not_read() {
        let source = " for (var i=0;i<f(n);i++) { // for ( {\n for (;j<i;j++) { g(); } } h();";
        let inner = "{ ; if j<i { loop { { g(); } continuing { j++; break if !(j<i); } } } }";
        assert_eq!(
            invert(source),
            format!(
                "{{ var i=0; if i<f(n) {{ loop {{ {{ \n{inner} }} continuing {{ i++; break if !(i<f(n)); }} }} }} }} h();"
            )
        );
    }
}
