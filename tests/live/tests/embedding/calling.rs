use crate::{FRAME, runtimes};
use scripts::{
    Context, GameScope, Runtime, Start, Unit, UnitScript,
    calling::{asker, target},
};
use std::panic::{AssertUnwindSafe, catch_unwind};
use waitscript::{Fault, Host, Result};

mod scripts {
    waitscript::script!("tests/embedding/calling.wait");
}

const ASKER: Unit = Unit(1);
const TARGET: Unit = Unit(2);

#[derive(Default)]
struct Game(Vec<String>);

impl Host for Game {
    fn on_print(&mut self, text: &str) {
        self.0.push(text.into());
    }

    fn on_fault(&mut self, fault: &Fault) {
        self.0.push(fault.to_string());
    }
}

impl GameScope for Game {
    fn ask(&mut self, cx: &mut Context, unit: Unit, n: i64) -> Result<i64> {
        // Looking must not undo what the script goes on to write.
        let before = cx.globals().asked;
        let answer = catch_unwind(AssertUnwindSafe(|| self.insist(cx, unit, n).unwrap_or(-1))).unwrap_or(-3);
        assert!(answer < 0 || cx.globals().asked > before);
        Ok(answer)
    }

    fn insist(&mut self, cx: &mut Context, unit: Unit, n: i64) -> Result<i64> {
        let call = UnitScript::attached_to(cx, unit).and_then(|file| file.answer(cx, unit, n));
        Ok(call.map_or(Ok(-2), |call| cx.call(self, call))?)
    }

    fn retire(&mut self, cx: &mut Context, unit: Unit) -> Result<()> {
        cx.retire(unit);
        Ok(())
    }

    fn panic(&mut self, _: &mut Context) -> Result<()> {
        std::panic::resume_unwind(Box::new(()))
    }
}

fn prepared() -> [Runtime; 2] {
    runtimes("calling").map(|mut rt: Runtime| {
        let mut limits = rt.limits();
        limits.rounds_per_turn = 10_000;
        rt.set_limits(limits);
        rt.attach(TARGET, "calling/target").unwrap();
        rt
    })
}

/// What both back ends log, with and without a save before each step.
fn log_of(start: impl Fn() -> Start) -> Vec<String> {
    let play = |(mut rt, saves): (Runtime, bool)| {
        let (mut game, task) = (Game::default(), rt.start(start()));
        rt.call(&mut game, target::mark(TARGET, task)).unwrap();
        while !rt.is_idle() {
            if saves {
                assert!(rt.restore(&rt.snapshot()).unwrap().is_clean());
            }
            rt.step(&mut game, FRAME);
        }
        (game.0, rt.checksum())
    };
    let mut all: Vec<_> = prepared().into_iter().flat_map(|rt| [(rt.clone(), false), (rt, true)]).map(play).collect();
    all.dedup();
    assert_eq!(all.len(), 1, "{all:#?}");
    all.remove(0).0
}

#[test]
fn its_writes_spawns_and_events_are_kept_and_the_caller_is_undisturbed() {
    assert_eq!(
        log_of(|| asker::watch(ASKER, TARGET, 1)),
        ["Unit#1 61 101 1", "ends, false, 3", "61", "Unit#2 lingered"]
    );
    assert_eq!(log_of(|| asker::run(ASKER, ASKER, 1)), ["Unit#1 -2 101 0", "ends, false, -2"]);
}

#[test]
fn a_fault_ends_only_the_call_unless_the_host_passes_it_on() {
    assert_eq!(
        log_of(|| asker::watch(ASKER, TARGET, 0)),
        ["cleaned up, true", "Unit#1 -1 101 1", "ends, false, 3", "-1"]
    );
    let log = log_of(|| asker::strict(ASKER, TARGET).into());
    assert!(
        matches!(&log[..], [_, fault] if ["division by zero", "in Answer", "in Strict"].iter().all(|it| fault.contains(it))),
        "{log:?}"
    );
    assert_eq!(log[1].matches("script fault").count(), 1);
    assert_eq!(log_of(|| asker::watch(ASKER, TARGET, 6)), ["Unit#1 -3 101 1", "ends, false, 3", "-3"]);
}

#[test]
fn it_may_retire_its_owner_or_cancel_its_caller() {
    assert_eq!(log_of(|| asker::run(ASKER, TARGET, 2)), ["Unit#1 31 101 1", "ends, false, -2"]);
    assert_eq!(log_of(|| asker::run(TARGET, TARGET, 2)), ["Unit#2 31 101 1", "ends, true, -2"]);
    assert_eq!(log_of(|| asker::run(ASKER, TARGET, 3)), ["Unit#1 21 101 1", "ends, true, 3"]);
}

#[test]
fn it_is_under_the_limits_on_depth_and_rounds() {
    assert_eq!(log_of(|| asker::run(ASKER, TARGET, 4))[0], "Unit#1 -1 101 50");
    for mut rt in prepared() {
        let mut game = Game::default();
        rt.start(asker::nag(ASKER, TARGET));
        rt.step(&mut game, FRAME);
        assert!(rt.is_idle() && rt.globals().asked == 1 && game.0[0].contains("in Nag"), "{:?}", game.0);
    }
}

#[test]
fn the_host_asks_between_steps_too() {
    for mut rt in prepared() {
        assert_eq!(Game::default().insist(&mut rt, TARGET, 30).unwrap(), 3);
        assert_eq!((target::state(&rt, TARGET).seen, rt.globals().asked), (1, 1));
    }
}
