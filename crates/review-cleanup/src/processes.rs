//! Ending child processes. A signal fails only if they are gone already.
//!
//! On Windows there is nothing to do, since Ctrl-C reaches every process on the console.

#[cfg(unix)]
use nix::sys::signal::{Signal, kill, killpg};
#[cfg(unix)]
use nix::unistd::Pid;

#[cfg(unix)]
pub(crate) fn kill_group(leader: u32) {
    let _ = killpg(Pid::from_raw(leader.cast_signed()), Signal::SIGKILL);
}

/// Git passes the signal on neither to its transport nor to what a hook has started.
#[cfg(unix)]
pub(crate) fn end_with_descendants(id: u32) {
    let (parents, mut ahead) = (parents(), vec![id]);
    while let Some(id) = ahead.pop() {
        let _ = kill(Pid::from_raw(id.cast_signed()), Signal::SIGTERM);
        ahead.extend(parents.iter().filter(|(_, parent)| *parent == id).map(|(child, _)| child));
    }
}

/// Each process with its parent, on a system that lists them in `/proc`.
#[cfg(unix)]
fn parents() -> Vec<(u32, u32)> {
    let with_parent = |entry: std::fs::DirEntry| {
        let id = entry.file_name().to_str()?.parse().ok()?;
        let status = std::fs::read_to_string(entry.path().join("status")).ok()?;
        let parent = status.lines().find_map(|line| line.strip_prefix("PPid:"))?;
        Some((id, parent.trim().parse().ok()?))
    };
    std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(with_parent).collect()
}

#[cfg(not(unix))]
pub(crate) fn kill_group(_: u32) {}

#[cfg(not(unix))]
pub(crate) fn end_with_descendants(_: u32) {}
