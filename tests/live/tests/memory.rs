//! These have a program of their own, and take turns, so that no other test allocates meanwhile.

use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};
use std::{alloc::System, fs, sync::Mutex, time::Duration};
use waitscript::{Host, Runtime};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

static ALONE: Mutex<()> = Mutex::new(());

mod scripts {
    waitscript::script! {
        handle Door
        function Hall(left: int) { if (left % 1000 == 0) { yield }  jump Cellar(left - 1, "{left}") }
        function Cellar(left: int, from: string) { if (left < 0) { print(from)  WaitForever() }  jump Hall(left) }
    }
}

struct Game;

impl Host for Game {
    fn on_print(&mut self, _: &str) {}
}

#[test]
fn a_thousand_reloads_leave_memory_level() {
    let _alone = ALONE.lock();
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

#[test]
fn a_million_jumps_take_no_more_memory_than_one() {
    let _alone = ALONE.lock();
    let held_after = |jumps: i64| {
        let (region, mut rt) = (Region::new(ALLOCATOR), Runtime::<scripts::Program>::new());
        rt.start(scripts::hall(jumps / 2));
        (0..600).for_each(|_| rt.step(&mut Game, Duration::from_millis(20)));
        assert!(
            rt.scripts()
                .all(|script| script.waits[0].until == waitscript::Until::Forever && script.waits[0].trace.len() == 1)
        );
        assert_eq!(rt.scripts().count(), 1);
        region.change().bytes_allocated as i64 - region.change().bytes_deallocated as i64
    };
    let [one, million] = [1, 1_000_000].map(held_after);
    // The test harness may allocate a little meanwhile. A byte for every hundred jumps would show.
    assert!(million < one + 10_000, "{one} bytes have become {million}");
}
