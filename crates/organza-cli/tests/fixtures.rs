//! A scene and a checkpoint of each released format, which every later version has to open.
//!
//! A format's checkpoint is made once, by the version that introduces it, and never again after its release:
//!
//! ```sh
//! (cd crates/organza-cli/tests/fixtures/format-1 &&
//!     cargo run --release -- run scene.toml --frames 6 --checkpoint run.checkpoint)
//! ```

mod support;

use std::fs;
use std::path::Path;

use support::{Folder, json};

#[test]
fn a_run_of_format_1_goes_on() {
    let (folder, fixture) = (Folder::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1"));
    for name in ["scene.toml", "run.checkpoint", "run.checkpoint.frames"] {
        folder.write(name, fs::read(fixture.join(name)).unwrap());
    }
    let report = json(&folder.call("run scene.toml --resume run.checkpoint --out resumed.npz --json", 0));
    assert_eq!((&report["resumed_at"], &report["frames"]), (&6.into(), &9.into()));

    // The solver and the adapter may have changed since, so only the motion has to agree, and not the bits.
    folder.call("run scene.toml --out unbroken.npz", 0);
    let (resumed, unbroken) = (folder.heights("resumed.npz"), folder.heights("unbroken.npz"));
    assert!(resumed.len() == 10 && resumed[6] - resumed[9] > 0.05, "{resumed:?}");
    assert!(resumed.iter().zip(&unbroken).all(|(a, b)| (a - b).abs() < 0.01), "{resumed:?} for {unbroken:?}");
}
