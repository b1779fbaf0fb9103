//! The conformance corpus's scenarios, under rollback and loaded from fixtures. The build script writes the tests.

use crate::{conformance::stage::Stage, fixtures, playing::play_until};
use waitscript::{Run, Runtime, Start};

/// The steps before which each scenario was saved.
const SAVED_BEFORE: [i64; 2] = [10, 60];
const END: i64 = 2_000;

macro_rules! scenario {
    ($name:ident) => {
        mod $name {
            program!($name);

            #[test]
            fn rolls_back() {
                crate::rollback::check($name::main::main().into(), $name::dice::roll);
            }

            #[test]
            fn plays_on_from_every_format() {
                super::play_on(stringify!($name), $name::main::main().into());
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/scenarios.rs"));

fn play_on<P: Run<Stage>>(name: &str, main: Start<P>) {
    let path = format!("{}/../conformance/scenarios/{name}.out", env!("CARGO_MANIFEST_DIR"));
    let expected = std::fs::read_to_string(path).unwrap();
    for (format, step) in fixtures::FORMATS.into_iter().flat_map(|format| SAVED_BEFORE.map(|step| (format, step))) {
        // Playing up to the save gives the host what a game would have saved of its own.
        let (mut rt, mut stage) = (Runtime::new(), Stage::default());
        rt.start(main.clone());
        play_until(step, &mut rt, &mut stage);
        assert!(stage.output.len() < expected.len(), "nothing is left to play before step {step}");
        play_until(END, &mut fixtures::load(format, &format!("{name}-{step}"), &rt), &mut stage);
        assert_eq!(stage.output, expected, "saved before step {step}");
    }
}
