//! What it costs to run a command, with all the processes that it starts.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

#[derive(Clone, Copy)]
pub struct Cost {
    /// User and system time.
    pub cpu_seconds: f64,
    pub wall_seconds: f64,
    /// Of the largest process, which under cargo is rustc.
    pub peak_megabytes: f64,
}

impl Cost {
    pub fn least(self, other: Self) -> Self {
        Self {
            cpu_seconds: self.cpu_seconds.min(other.cpu_seconds),
            wall_seconds: self.wall_seconds.min(other.wall_seconds),
            peak_megabytes: self.peak_megabytes.min(other.peak_megabytes),
        }
    }
}

/// Gives the command's standard output and its cost.
pub fn run(command: &mut Command) -> io::Result<(String, Cost)> {
    let start = Instant::now();
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    let output = io::read_to_string(child.stdout.take().expect("the output is piped"))?;
    let wait4::ResUse { status, rusage } = child.wait4()?;
    if !status.success() {
        eprint!("{output}");
        let program = Path::new(command.get_program()).display();
        return Err(io::Error::other(format!("{program} ended with {status}")));
    }
    let cost = Cost {
        cpu_seconds: (rusage.utime + rusage.stime).as_secs_f64(),
        wall_seconds: start.elapsed().as_secs_f64(),
        peak_megabytes: rusage.maxrss as f64 / 1e6,
    };
    Ok((output, cost))
}
