//! What a fault tells the host.

use super::{game::Rig, scripts::game::trouble};
use waitscript::Fault;

fn trace(fault: &Fault) -> Vec<(&str, u32, u32)> {
    fault.trace().iter().map(|place| (place.function(), place.line(), place.column())).collect()
}

#[test]
fn the_trace_leads_through_calls_and_branches_begun_in_earlier_steps() {
    let mut rig = Rig::default();
    rig.rt.start(trouble::outer(0));
    rig.step(&[]);
    rig.step(&["fault", "guarded"]);
    let fault = &rig.game.faults[0];
    assert_eq!(fault.message(), "division by zero");
    assert_eq!((fault.file(), fault.line(), fault.column()), ("scripts/game/game/trouble.wait", 2, 44));
    assert_eq!(trace(fault), [("Divide", 2, 44), ("Middle", 3, 49), ("Guarded", 4, 57), ("Outer", 5, 55)]);

    let shown = (fault as &dyn std::error::Error).to_string();
    assert!(["division by zero", "trouble.wait:2:44", "Outer"].iter().all(|part| shown.contains(part)), "{shown}");
}

#[test]
fn the_trace_tells_calls_of_one_function_apart() {
    let mut rig = Rig::default();
    rig.rt.start(trouble::thrice());
    rig.step(&[]);
    rig.step(&["3"]);
    rig.step(&["fault"]);
    assert_eq!(trace(&rig.game.faults[0]), [("Slowly", 26, 43), ("Thrice", 27, 32)]);
}

#[test]
fn the_trace_has_the_call_of_a_function_that_faults_before_its_first_wait() {
    let mut rig = Rig::default();
    rig.rt.start(trouble::countdown());
    rig.step(&["6"]);
    rig.step(&["fault", "act counted"]);
    assert_eq!(trace(&rig.game.faults[0]), [("Hastily", 28, 37), ("Countdown", 29, 68)]);
}

#[test]
fn the_trace_has_each_recursive_call() {
    let mut rig = Rig::default();
    let fault = rig.rt.call(&mut rig.game, trouble::spiral(2)).unwrap_err();
    assert_eq!(trace(&fault), [("Divide", 2, 44), ("Spiral", 10, 63), ("Spiral", 10, 40), ("Spiral", 10, 40)]);
}

#[test]
fn the_trace_of_a_cancelled_scripts_defer_reaches_its_root() {
    let mut rig = Rig::default();
    let task = rig.rt.start(trouble::host(0));
    rig.step(&[]);
    rig.rt.cancel(task);
    rig.step(&["fault"]);
    assert_eq!(trace(&rig.game.faults[0]), [("Divide", 2, 44), ("Tidy", 8, 34), ("Host", 9, 26)]);
}

#[test]
fn an_error_from_the_host_keeps_its_message_and_columns_count_characters() {
    let mut rig = Rig::default();
    for text in ["7", "#seven", "#7"] {
        rig.rt.start(trouble::read(text.into()));
    }
    rig.step(&["fault", "fault", "7"]);
    let messages: Vec<_> = rig.game.faults.iter().map(Fault::message).collect();
    assert_eq!(messages, ["no # in front", "invalid digit found in string"]);
    assert_eq!(trace(&rig.game.faults[0]), [("Read", 6, 39)]);
}

#[test]
fn a_failed_assertion_has_its_message() {
    let mut rig = Rig::default();
    let fault = rig.rt.call(&mut rig.game, trouble::insist()).unwrap_err();
    assert!(fault.message().contains("the key is missing"), "{fault}");
}
