//! Plays each runaway under the default limits, in a process of its own with 3 GiB of address space, and prints its
//! worst step. Fails if one aborts, is never stopped, disturbs the bystander or stalls a step for too long.
//!
//! Arguments name the runaways to play; the default is all. It needs Linux.

use runaways::{Game, NEVER_FAULTS, STEPS};
use std::{
    env, fs, io,
    process::{Command, ExitCode},
    time::{Duration, Instant},
};

const LONGEST_STEP: Duration = Duration::from_millis(1_500);
/// For those whose names begin with `loop_`: one script in a loop that never ends.
const LONGEST_LOOP: Duration = Duration::from_secs(1);
const ADDRESS_SPACE_KIB: usize = 3 << 20;
const PLAY: &str = "--play";

fn main() -> io::Result<ExitCode> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let mut passed = true;
    if let [flag, name] = &arguments[..]
        && flag == PLAY
    {
        passed = play(name)?;
    } else {
        println!("{:<22}{:>12}{:>10}{:>9}  first fault", "runaway", "worst step", "peak", "faults");
        for name in if arguments.is_empty() { runaways::names() } else { arguments } {
            let capped = format!("ulimit -v {ADDRESS_SPACE_KIB} && exec \"$@\"");
            let status =
                Command::new("sh").args(["-c", &capped, "sh"]).arg(env::current_exe()?).args([PLAY, &name]).status()?;
            if !status.success() {
                println!("FAILED: {name}, with {status}");
                passed = false;
            }
        }
    }
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn play(name: &str) -> io::Result<bool> {
    let mut game = Game::new(name, Default::default(), 3)
        .ok_or_else(|| io::Error::other(format!("there is no runaway `{name}`")))?;
    let mut worst = Duration::ZERO;
    for _ in 0..STEPS {
        let start = Instant::now();
        game.step();
        worst = worst.max(start.elapsed());
    }
    let (milliseconds, peak, log) = (worst.as_millis(), peak_mebibytes()?, &game.log);
    println!("{name:<22}{milliseconds:>9} ms{peak:>6} MiB{:>9}  {:.60}", log.faults, log.first_fault);
    if !game.bystander_kept_up() {
        println!("the bystander missed a step");
    }
    let longest = if name.starts_with("loop_") { LONGEST_LOOP } else { LONGEST_STEP };
    Ok(worst <= longest && game.bystander_kept_up() && (log.faults > 0 || name == NEVER_FAULTS))
}

fn peak_mebibytes() -> io::Result<u64> {
    let status = fs::read_to_string("/proc/self/status")?;
    let peak =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB")?.trim().parse::<u64>().ok());
    peak.map(|kibibytes| kibibytes / 1024)
        .ok_or_else(|| io::Error::other("the kernel does not tell the peak of memory"))
}
