//! Costs that must not grow with the number of scripts.

use std::time::Duration;

use super::sleepers::{self, start_sleep};
use crate::case::{Case, Sample, Target, time};
use crate::peers::scripted::{Scripted, handle};
use crate::peers::{Game, Kind};
use crate::random;

pub(super) const FEW: usize = 1_000;
pub(super) const MANY: usize = 100_000;
const OPERATIONS_PER_STEP: usize = 100;
/// Enough to replace the larger crowd twice, so that upkeep is paid for.
const STEPS: usize = 2_000;

#[derive(Clone, Copy, PartialEq)]
enum Operation {
    Retire,
    Once,
    Cancel,
}

pub fn cases() -> Vec<Case> {
    let mut cases = step_cases();
    for (operation, [few, many, cold]) in [
        (Operation::Retire, ["retire among 1,000", "retire among 100,000", "retire any of 100,000"]),
        (Operation::Once, ["once among 1,000", "once among 100,000", "once any of 100,000"]),
        (Operation::Cancel, ["cancel among 1,000", "cancel among 100,000", "cancel any of 100,000"]),
    ] {
        cases.push(Case::solo(few, "call", move || measure(operation, FEW, FEW)));
        cases.push(
            Case::solo(many, "call", move || measure(operation, MANY, FEW))
                .with([Target::NearCase { other: few, must: 3.0 }]),
        );
        cases.push(Case::solo(cold, "call", move || measure(operation, MANY, MANY)));
    }
    cases
}

fn step_cases() -> Vec<Case> {
    let run =
        |scripts| Sample { steps: Vec::new(), ..sleepers::measure(&mut *sleepers::game(Kind::Waitscript), scripts) };
    let none = Case::solo("no sleepers", "step", move || run(sleepers::PATROLS));
    let million = Case::solo("a million sleepers", "step", move || run(sleepers::SCRIPTS))
        .with([Target::NearCase { other: none.name, must: 1.5 }]);
    vec![none, million]
}

/// Times the calls and the step that carries them out, but not refilling the crowd. The calls go round
/// `targets` random owners: with few, only the crowd differs; with all, every call misses the cache.
fn measure(operation: Operation, crowd: usize, targets: usize) -> Sample {
    let mut game = Scripted::new(crowd, start_sleep);
    let tasks: Vec<_> = (0..crowd).map(|actor| game.runtime.start(start_sleep(actor))).collect();
    game.step();
    // In the order of use, so that the benchmark's own lookups miss no cache.
    let mut victims: Vec<_> = random::shuffled(crowd).into_iter().map(|actor| (actor, tasks[actor])).collect();

    let mut total = Duration::ZERO;
    for step in 0..STEPS {
        let batch = &mut victims[step * OPERATIONS_PER_STEP % targets..][..OPERATIONS_PER_STEP];
        total += time(|| {
            for &(actor, task) in &*batch {
                match operation {
                    Operation::Retire => {
                        game.runtime.retire(handle(actor));
                    }
                    Operation::Once => assert!(game.runtime.start(start_sleep(actor).once()) == task),
                    Operation::Cancel => {
                        game.runtime.cancel(task);
                    }
                }
            }
            game.step();
        });
        if operation != Operation::Once {
            for (actor, task) in batch {
                assert!(!game.runtime.is_running(*task));
                *task = game.runtime.start(start_sleep(*actor));
            }
            game.step();
        }
    }
    Sample::new(total, STEPS * OPERATIONS_PER_STEP, game.checksum())
}
