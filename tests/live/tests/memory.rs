//! It has a program of its own, so that no other test allocates meanwhile.

use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};
use std::{alloc::System, fs, time::Duration};
use waitscript::{Host, Runtime};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

mod scripts {
    waitscript::script! { handle Door }
}

struct Game;

impl Host for Game {
    fn on_print(&mut self, _: &str) {}
}

#[test]
fn a_thousand_reloads_leave_memory_level() {
    let (folder, mut rt) = (tempfile::tempdir().unwrap(), Runtime::<scripts::Program>::new());
    let region = Region::new(ALLOCATOR);
    let held = || region.change().bytes_allocated as i64 - region.change().bytes_deallocated as i64;
    let mut least_after = |edits: std::ops::Range<usize>| {
        for edit in edits {
            let text = format!("handle Door  function Step{edit}() {{ print('edit {edit}')  yield }}");
            fs::write(folder.path().join("door.wait"), text).unwrap();
            rt.reload(folder.path()).unwrap();
            rt.step(&mut Game, Duration::from_millis(20));
        }
        // Replaced code is freed on another thread.
        (0..50).map(|_| (std::thread::sleep(Duration::from_millis(20)), held()).1).min().unwrap()
    };
    let [first, last] = [1000..1100, 1100..2000].map(&mut least_after);
    assert!(last < first + 900, "{first} bytes have become {last}");
}
