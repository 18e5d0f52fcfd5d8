//! The helper process that keeps a virtual machine's cores awake.
#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::Duration;

#[test]
fn the_helper_spins_at_idle_priority_on_its_core_and_ends_with_its_input() {
    const SCHED_IDLE: &str = "5";
    let core = rustix::thread::sched_getcpu().to_string();
    let mut helper = Command::new(env!("CARGO_BIN_EXE_organza"));
    let mut helper = helper.arg0("organza-keep-awake").arg(&core).stdin(Stdio::piped()).spawn().unwrap();
    let spins = |thread: fs::DirEntry| {
        let status = fs::read_to_string(thread.path().join("stat")).unwrap();
        let fields: Vec<&str> = status.rsplit(") ").next().unwrap().split(' ').collect();
        let (state, processor, policy) = (fields[0], fields[36], fields[38]);
        (state, processor, policy) == ("R", core.as_str(), SCHED_IDLE)
    };
    let spun = (0..6000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        fs::read_dir(format!("/proc/{}/task", helper.id())).unwrap().flatten().any(spins)
    });
    assert!(helper.wait().unwrap().success());
    assert!(spun);
}
