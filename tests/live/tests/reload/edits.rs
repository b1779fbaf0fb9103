//! What becomes of running scripts.

use crate::{
    rig::{GUARD, Rig, SHOP},
    scripts::{Entity, EntityScript, Mood, Runtime, entity::guard, shop},
};
use std::thread;

#[test]
fn a_waiting_script_goes_on_in_the_new_code() {
    let mut rig = Rig::new();
    let task = rig.rt.start(guard::on_talk(Entity(1), Mood::Angry));
    rig.steps(2);
    rig.edit(GUARD, "print('{greeting} {mood} {rounds}')", "print('{mood}!')  yield  print(rounds + talks)");
    assert!(!rig.rt.is_reloaded());
    assert_eq!(rig.reload().to_string(), "scripts reloaded: everything was carried over");
    assert!(rig.rt.is_reloaded() && rig.rt.is_running(task));
    assert_eq!(rig.steps(1), ["Angry!"]);
    rig.edit(GUARD, "rounds + talks", "rounds * 10 + talks");
    rig.reload();
    assert_eq!(rig.steps(1), ["31", "left"]);
}

#[test]
fn a_ticket_outlasts_a_reload() {
    let mut rig = Rig::new();
    rig.rt.start(guard::offer(Entity(1)));
    rig.steps(1);
    rig.edit(GUARD, "chose", "picked");
    rig.reload();
    assert!(rig.rt.finish(rig.game.choices[0], 1));
    assert_eq!(rig.steps(1), ["picked 1"]);
}

#[test]
fn a_script_whose_wait_is_gone_finishes_on_its_old_code() {
    let mut rig = Rig::new();
    let task = rig.rt.start(guard::offer(Entity(1)));
    rig.steps(1);
    rig.edit(GUARD, "Choose(['yes', 'no'])", "0");
    // The second reload takes the old code from the first.
    for _ in 0..2 {
        let report = rig.reload().carried;
        assert!(report.is_clean(), "{report}");
        assert_eq!(
            report.kept.iter().map(|script| (script.task, &*script.function)).collect::<Vec<_>>(),
            [(task, "Offer")]
        );
    }
    assert!(rig.rt.finish(rig.game.choices[0], 1));
    assert_eq!(rig.steps(1), ["chose 1"]);
    assert!(!rig.rt.is_running(task));
}

#[test]
fn new_files_functions_types_and_globals_work() {
    let mut rig = Rig::new();
    let library = "in Game  event Alarm(at: Spot)  shared struct Spot { x: int }  global alarms = 5
        shared function Raise() { alarms += 1  Emit(Alarm(Spot(alarms))) }";
    rig.write("alarms.wait", library);
    rig.write(
        "entity/dog.wait",
        "function OnTalk(mood: Mood) { Raise()  print(WaitFor(Alarm))  print(1 / (alarms - 6)) }",
    );
    assert!(EntityScript::find(&rig.rt, "entity/dog").is_none());
    rig.reload();
    let talk = EntityScript::find(&rig.rt, "entity/dog").unwrap().on_talk(&rig.rt, Entity(2), Mood::Calm).unwrap();
    rig.rt.start(talk);
    rig.steps(1);
    rig.reload();
    assert_eq!(rig.steps(1), ["Alarm(at: Spot(x: 6))", "scripts/entity/dog.wait:1: division by zero"]);
}

#[test]
fn warnings_come_with_the_report() {
    let mut rig = Rig::new();
    rig.edit(GUARD, "talks += 1", "takls = 1");
    let warnings = rig.reload().warnings;
    assert!(
        matches!(&warnings[..], [warning] if warning.contains("takls") && warning.contains("guard.wait:6")),
        "{warnings:?}"
    );
}

#[test]
fn a_save_of_reloaded_scripts_loads_in_generated_code_and_back() {
    let mut rig = Rig::new();
    rig.edit(GUARD, "{greeting} {mood}", "edited");
    rig.reload();
    rig.rt.start(guard::on_talk(Entity(1), Mood::Calm));
    rig.steps(1);
    let (snapshot, reloaded) = (rig.rt.snapshot(), std::mem::replace(&mut rig.rt, Runtime::new()));
    assert!(rig.rt.restore(&snapshot).unwrap().is_clean());
    assert_eq!(rig.steps(2), ["Halt Calm 3", "left"]);
    rig.rt = reloaded;
    assert!(rig.rt.restore(&snapshot).unwrap().is_clean());
    assert_eq!(rig.steps(2), ["edited 3", "left"]);
}

#[test]
fn the_deepest_scripts_fit_a_small_stack() {
    let mut rig = Rig::new();
    let nested = |inner: String| format!("{}{inner}{}", "if (gold > 0) { ".repeat(100), " }".repeat(100));
    let link = |index| format!("function F{index}() {{ F{}() }}\n", index + 1);
    let deepest = nested("race { Deep(n - 1) } or { WaitForever() }".into());
    let chain: String = (0..500).map(link).collect();
    let end = format!(
        "function F500() {{ Deep(190) }} function Deep(n: int) {{ if (n == 0) {{ yield  print('deep') return }} {deepest} }}"
    );
    rig.edit(
        SHOP,
        "for (bell in Events(Bell)) { print('rang {bell.times}') }",
        &format!("F0() }} {chain} {end} function Other() {{"),
    );
    rig.reload();
    rig.rt.start(shop::listen());
    let play = move || {
        rig.steps(1);
        rig.rt = rig.rt.clone();
        rig.steps(1)
    };
    assert_eq!(thread::Builder::new().stack_size(1 << 20).spawn(play).unwrap().join().unwrap(), ["deep"]);
}
