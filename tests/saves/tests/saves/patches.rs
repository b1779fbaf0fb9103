//! The cases in `tests/patches`, whose README says how they are read. The build script writes the tests.

use crate::{
    conformance::{
        formats::reloaded,
        stage::{Stage, line_in},
    },
    playing::{play_until, step},
};
use std::fmt::Write;
use waitscript::{RestoreReport, Run, Runtime};

program!(old);
program!(new);
program!(kept);

const SAVED_BEFORE: i64 = 5;
const END: i64 = 100;

macro_rules! case {
    ($name:ident) => {
        #[test]
        fn $name() {
            let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../patches/", stringify!($name));
            let main = || old::$name::main::main().into();
            check::<new::Program>(stringify!($name), main, &format!("{folder}/expected.out"));
            let kept = format!("{folder}/kept.out");
            if std::path::Path::new(&kept).exists() {
                check::<kept::Program>(stringify!($name), main, &kept);
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/patches.rs"));

fn check<P: Run<Stage>>(name: &str, main: fn() -> old::Start, path: &str) {
    let expected = std::fs::read_to_string(path).unwrap();
    for keeps_saving in [false, true] {
        let output = play::<P>(name, main(), keeps_saving);
        // A later load may move a script from old code to new.
        let may_differ = keeps_saving && expected.contains(": kept ");
        assert!(
            may_differ || output == expected,
            "{path}, keeps saving: {keeps_saving}\n--- expected\n{expected}--- got\n{output}"
        );
    }
}

fn play<P: Run<Stage>>(name: &str, main: old::Start, keeps_saving: bool) -> String {
    let (mut before, mut rt, mut stage) = (old::Runtime::new(), Runtime::<P>::new(), Stage::default());
    before.start(main);
    play_until(SAVED_BEFORE, &mut before, &mut stage);
    stage.output += &lines(name, &rt.restore(&before.snapshot()).unwrap());
    while stage.step < END && !rt.is_idle() {
        if keeps_saving {
            let report = rt.restore(&rt.snapshot()).unwrap();
            assert!(report.is_clean(), "before step {}: {report}", stage.step);
        }
        step(&mut rt, &mut stage);
    }
    stage.output
}

fn lines(name: &str, report: &RestoreReport) -> String {
    let mut lines = String::new();
    for script in &report.dropped {
        let owner = script.owner.map(|owner| format!(" for {owner}")).unwrap_or_default();
        let place = script.place.as_ref().map(|at| format!(" {}", line_in(at.file(), at.line()))).unwrap_or_default();
        writeln!(lines, "{SAVED_BEFORE}: dropped {}{owner}{place}: {}", script.function, script.reason).unwrap();
        script.lost_defers.iter().for_each(|defer| writeln!(lines, "{SAVED_BEFORE}: {defer} cannot run").unwrap());
    }
    for script in &report.kept {
        writeln!(lines, "{SAVED_BEFORE}: kept {}: {}", script.function, script.reason).unwrap();
    }
    for value in report.lost.iter().filter(|value| !value.what.starts_with("global") || value.what.contains(name)) {
        writeln!(lines, "{SAVED_BEFORE}: {}", value.to_string().replace(&format!("`{name}/"), "`")).unwrap();
    }
    lines
}

/// The first patch adds a variable that nothing reads after the wait, and the second a read of it.
#[test]
fn a_variable_that_a_patch_left_blank_is_never_read() {
    mod first {
        waitscript::script! { WaitFrames(3) print("done") }
    }
    mod second {
        waitscript::script! { var roll = RandomInt(1, 6) var _seen = roll WaitFrames(3) print("done") }
    }
    mod third {
        waitscript::script! { var roll = RandomInt(1, 6) WaitFrames(3) print(roll) }
    }
    let (mut first_rt, mut second_rt) = (first::Runtime::new(), second::Runtime::new());
    first_rt.start(first::main());
    step(&mut first_rt, &mut Stage::default());
    assert!(second_rt.restore(&first_rt.snapshot()).unwrap().is_clean());
    let report = third::Runtime::new().restore(&reloaded(&second_rt).snapshot()).unwrap();
    assert!(report.to_string().contains("the variable `roll` is needed"), "{report}");
}

/// The first patch leaves one `n` blank. Every other `n` is a real 0, which the second patch reads.
#[test]
fn a_blank_does_not_hide_a_real_zero_of_the_same_name() {
    mod first {
        waitscript::script! {
            function Nap() { WaitFrames(2) }
            function Doze() { var n = RandomInt(0, 0) var _seen = n WaitFrames(2) }
            Nap() Doze() Nap()
        }
    }
    mod second {
        waitscript::script! {
            function Nap() { var n = RandomInt(0, 0) var _seen = n WaitFrames(2) }
            function Doze() { var n = RandomInt(0, 0) var _seen = n WaitFrames(2) }
            Nap() Doze() Nap()
        }
    }
    mod third {
        waitscript::script! {
            function Nap() { var n = RandomInt(0, 0) WaitFrames(2) print(n) }
            function Doze() { var n = RandomInt(0, 0) WaitFrames(2) print(n) }
            Nap() Doze() Nap()
        }
    }
    let (mut first_rt, mut rt, mut stage) = (first::Runtime::new(), second::Runtime::new(), Stage::default());
    first_rt.start(first::main());
    step(&mut first_rt, &mut stage);
    assert!(rt.restore(&first_rt.snapshot()).unwrap().is_clean());
    let mut loaded = reloaded(&rt);
    for (end, is_real) in [(2, false), (4, true), (6, true)] {
        play_until(end, &mut loaded, &mut stage.clone());
        play_until(end, &mut rt, &mut stage);
        assert!(!rt.is_idle() && loaded.checksum() == rt.checksum(), "before step {end}");
        assert_eq!(third::Runtime::new().restore(&rt.snapshot()).unwrap().is_clean(), is_real, "before step {end}");
    }
}
