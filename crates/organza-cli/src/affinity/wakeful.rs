//! Keeps a virtual machine's cores from halting between a software driver's dispatches.
//!
//! A busy host is slow to give a halted core back, and each dispatch wakes every core. So where the host is seen to
//! take time away, a thread of idle priority spins on each core while the driver has work.

use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use thread_priority::{NormalThreadSchedulePolicy, ThreadPriority, ThreadSchedulePolicy};

/// The name under which the command runs as the process that spins.
const HELPER: &str = "organza-keep-awake";
const INTERVAL: Duration = Duration::from_millis(200);
/// The share of the cores' time that must have been stolen, and also left idle, in an interval.
const NOTICEABLE: f64 = 0.05;
/// The intervals after which the cores may halt again, to see whether the host is still busy.
const SPELL: u32 = 15;

/// Watches the driver's threads, which run on these cores, until the process ends.
pub fn watch(driver: Vec<i32>, cores: Vec<usize>) {
    // Spinning would use up a container's quota.
    if thread::available_parallelism().is_ok_and(|quota| quota.get() >= cores.len()) {
        let _ = thread::Builder::new().spawn(move || watch_in_this_thread(&driver, &cores));
    }
}

fn watch_in_this_thread(driver: &[i32], cores: &[usize]) -> Option<()> {
    let ticks = || Ticks::of(cores, &std::fs::read_to_string("/proc/stat").ok()?);
    loop {
        let before = ticks()?;
        if works_in_next_interval(driver) && ticks()?.show_slow_waking_since(before) {
            keep_awake(cores, || _ = (0..SPELL).all(|_| works_in_next_interval(driver)));
        }
    }
}

fn works_in_next_interval(threads: &[i32]) -> bool {
    let nanoseconds = |thread: &i32| -> Option<u64> {
        std::fs::read_to_string(format!("/proc/self/task/{thread}/schedstat")).ok()?.split(' ').next()?.parse().ok()
    };
    let worked = || Duration::from_nanos(threads.iter().filter_map(nanoseconds).sum());
    let before = worked();
    thread::sleep(INTERVAL);
    worked() > before + INTERVAL / 4
}

/// The spinners are in a process of their own. On a full machine they wait seconds for the turn in which to end, and
/// that must not hold up the command's exit.
fn keep_awake(cores: &[usize], during: impl FnOnce()) {
    let mut helper = Command::new("/proc/self/exe");
    helper.arg0(HELPER).args(cores.iter().map(usize::to_string));
    if let Ok(mut helper) = helper.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn() {
        during();
        // This closes its input first.
        let _ = helper.wait();
    }
}

/// If this process is the helper, spins on the cores that its arguments name until its input closes, and exits.
pub fn serve_if_helper() {
    let mut arguments = std::env::args_os();
    if arguments.next().is_none_or(|name| name != HELPER) {
        return;
    }
    for core in arguments.filter_map(|core| core.to_str()?.parse().ok()) {
        let _ = thread::Builder::new().spawn(move || {
            if super::pin(None, core) && give_way_to_all() {
                loop {
                    std::hint::spin_loop();
                }
            }
        });
    }
    let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
    std::process::exit(0);
}

fn give_way_to_all() -> bool {
    let idle = ThreadSchedulePolicy::Normal(NormalThreadSchedulePolicy::Idle);
    thread_priority::set_thread_priority_and_policy(thread_priority::thread_native_id(), ThreadPriority::Min, idle)
        .is_ok()
}

/// How some cores have spent their time since the machine started.
#[derive(Clone, Copy, Default)]
struct Ticks {
    all: f64,
    idle: f64,
    stolen: f64,
}

impl Ticks {
    /// `table` is the text of `/proc/stat`.
    fn of(cores: &[usize], table: &str) -> Option<Self> {
        cores.iter().try_fold(Self::default(), |sum, core| {
            let name = format!("cpu{core} ");
            let row = table.lines().find_map(|line| line.strip_prefix(&name))?;
            let columns: Vec<f64> = row.split(' ').take(8).map_while(|column| column.parse().ok()).collect();
            let [_, _, _, idle, _, _, _, stolen] = columns[..] else { return None };
            Some(Self {
                all: sum.all + columns.iter().sum::<f64>(),
                idle: sum.idle + idle,
                stolen: sum.stolen + stolen,
            })
        })
    }

    fn show_slow_waking_since(self, before: Self) -> bool {
        (self.stolen - before.stolen).min(self.idle - before.idle) > NOTICEABLE * (self.all - before.all)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_time_stolen_from_cores_that_also_idle_is_slow_waking() {
        let on_core_1 = |row: &str| Ticks::of(&[1], &format!("cpu  9 9\ncpu10 0 0 0 900 0 0 0 900 0 0\ncpu1 {row}\n"));
        let slow = |row| on_core_1(row).unwrap().show_slow_waking_since(on_core_1("5 0 5 5 0 0 0 500 0 0").unwrap());
        assert!(slow("15 0 7 9 0 0 0 504 0 0"));
        assert!(!slow("15 0 7 13 0 0 0 500 0 0"), "nothing was stolen");
        assert!(!slow("19 0 7 5 0 0 0 504 0 0"), "the core never halted");
        assert!(!slow("5 0 5 5 0 0 0 500 0 0"), "no time passed");
        assert!(on_core_1("15 0 7 9").is_none());
    }

    #[test]
    fn threads_that_sleep_or_have_ended_do_not_work() {
        assert!(!works_in_next_interval(&[rustix::thread::gettid().as_raw_nonzero().get(), i32::MAX]));
    }
}
