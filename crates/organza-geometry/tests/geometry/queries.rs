//! The reader of query files.

use organza_geometry::{MeshError, Queries};

use crate::support::{assert_refused, savings, with_file};

const ROW: &str = "-3,4,1,1180591620717411303424,0,1,1\n";

pub fn sample() -> String {
    ROW.repeat(8) + &"1,2,1,2,1,2,0\n".repeat(8)
}

fn load(content: impl AsRef<[u8]>) -> Result<Queries, MeshError> {
    with_file("q.csv", content, Queries::load)
}

#[test]
fn every_spelling_gives_the_same_queries() {
    let texts = [sample().replace(',', ";"), sample().replace(',', " "), format!("x,x,y,y,z,z,hit\n{}", sample())];
    for content in savings(&sample()).into_iter().chain(texts.map(String::into_bytes)) {
        let queries = load(content).unwrap();
        assert_eq!(queries.points(), [[[-0.75, 2f64.powi(-70), 0.0]; 8], [[0.5; 3]; 8]]);
        assert_eq!(queries.truth().unwrap(), [true, false]);
    }
    assert_eq!(load("1,2,1,2,1,2\n".repeat(8)).unwrap().truth(), None);
}

#[test]
fn mistakes_are_named_with_their_line() {
    for (last, words) in [
        ("1,0,1,1,1,1,1", "zero"),
        ("nan,1,1,1,1,1,1", "finite"),
        ("1e300,1e-300,1,1,1,1,1", "finite"),
        ("1,1,1,1", "has 4"),
        (",1,1,1,1,1,1", "empty"),
        ("#N/A,1,1,1,1,1,1", "#N/A"),
        ("1,1,1,1,1,1", "columns"),
        ("1,1,1,1,1,1,2", "0 or 1"),
        ("1,1,1,1,1,1,0", "truth"),
        ("1,1.80144E+16,1,1,1,1,1", "lost digits"),
    ] {
        assert_refused(load(ROW.repeat(7) + last), &["q.csv, line 8", words]);
    }
    assert_refused(load(ROW.repeat(11)), &["line 11", "cut off"]);
    assert_refused(load("\n"), &["no queries"]);
}
