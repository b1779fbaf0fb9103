//! The typed interface of the compiled game, after a reload.

use crate::{
    rig::{API, GUARD, Rig, SHOP},
    scripts::{Bell, Entity, EntityScript, Mood, entity::guard, shop},
};
use std::fs;
use waitscript::Setting;

/// Comes first by name, so that every file, function, type and global gets another index.
const SHIFT: &str = "event Aa  global aa = 1  state a = 2  function Aaa() { Emit(Aa()) }";

#[test]
fn starts_and_calls_see_the_new_code_even_if_made_before() {
    let mut rig = Rig::new();
    let (start, call) = (guard::on_talk(Entity(1), Mood::Calm), shop::price(4));
    rig.write("a.wait", SHIFT);
    rig.edit(GUARD, "rounds = 3", "rounds = 9");
    rig.edit(SHOP, "return 2", "return 5");
    rig.reload();
    rig.rt.start(start);
    assert_eq!(rig.rt.call(&mut rig.game, call), Ok(20));
    assert_eq!(rig.steps(3), ["Halt Calm 9", "left"]);
}

#[test]
fn a_found_script_stays_the_same_file() {
    let mut rig = Rig::new();
    let guard = EntityScript::find(&rig.rt, "entity/guard").unwrap();
    rig.write("entity/dog.wait", "function OnTalk(mood: Mood) { print('woof') }");
    rig.reload();
    let dog = EntityScript::find(&rig.rt, "entity/dog").unwrap();
    let early = dog.on_talk(&rig.rt, Entity(1), Mood::Calm).unwrap();
    rig.write("entity/cat.wait", "function Purr() { }");
    rig.edit("entity/dog.wait", "woof", "growl");
    rig.reload();
    assert_eq!(EntityScript::find(&rig.rt, "entity/guard"), Some(guard));
    assert!(EntityScript::find(&rig.rt, "entity/cat").unwrap().on_talk(&rig.rt, Entity(1), Mood::Calm).is_none());
    assert!(format!("{early:?}").contains("OnTalk"));
    rig.rt.start(early);
    for script in [dog, guard] {
        let start = script.on_talk(&rig.rt, Entity(1), Mood::Angry).unwrap();
        rig.rt.start(start);
    }
    assert_eq!(rig.steps(3), ["growl", "growl", "Halt Angry 3", "left"]);
    fs::remove_file(rig.folder.join("entity/dog.wait")).unwrap();
    rig.reload();
    assert!(dog.on_talk(&rig.rt, Entity(1), Mood::Calm).is_none());
}

#[test]
fn state_is_read_and_written_typed_and_by_name() {
    let (mut rig, owner) = (Rig::new(), Entity(1));
    guard::set_state(&mut rig.rt, owner, guard::State { greeting: "Hi".into(), talks: 4 });
    rig.write("a.wait", SHIFT);
    rig.edit(GUARD, "state greeting", "state added = 1.5  state greeting");
    rig.reload();
    rig.rt.set_state("entity/guard", Some(owner.into()), "added", 2.5).unwrap();
    rig.rt.start(guard::on_talk(owner, Mood::Calm));
    rig.steps(1);
    assert_eq!(guard::state(&rig.rt, owner), guard::State { greeting: "Hi".into(), talks: 5 });
    guard::set_state(&mut rig.rt, owner, guard::State { greeting: "Bye".into(), talks: 0 });
    assert_eq!(rig.rt.state("entity/guard", Some(owner.into()), "added"), Ok(Setting::Float(2.5)));
    assert_eq!(rig.steps(2), ["Bye Calm 3", "left"]);
}

#[test]
fn scripts_and_host_share_the_globals() {
    let mut rig = Rig::new();
    rig.rt.globals_mut().gold = 20;
    rig.write("a.wait", SHIFT);
    rig.edit(SHOP, "return 2", "gold += 1  print(Audit())  visited.Push('shop')  gold += 1  return gold");
    rig.reload();
    assert_eq!(rig.rt.call(&mut rig.game, shop::price(1)), Ok(43));
    assert_eq!((rig.rt.globals().gold, &rig.rt.globals().visited[..]), (43, &["shop".into()][..]));
    rig.rt.globals_mut().gold = 0;
    assert_eq!(rig.rt.call(&mut rig.game, shop::price(1)), Ok(3));
    assert_eq!(rig.steps(0), ["21", "1"]);
}

#[test]
fn events_and_host_functions_may_move() {
    let mut rig = Rig::new();
    rig.rt.start(shop::listen());
    rig.steps(1);
    rig.rt.emit(Bell { times: 1 });
    rig.write("a.wait", SHIFT);
    rig.edit(API, "function Audit() -> int", "");
    rig.edit(API, "[string]) -> int", "[string]) -> int  function Audit() -> int");
    rig.edit(SHOP, "rang", "{Audit()} gold,");
    rig.reload();
    rig.rt.emit(Bell { times: 2 });
    assert_eq!(rig.steps(1), ["10 gold, 1", "20 gold, 2"]);
}

#[test]
fn a_function_that_is_gone_or_changed_faults_when_the_host_first_uses_it() {
    let mut rig = Rig::new();
    rig.edit(GUARD, "Offer", "Propose");
    rig.edit(SHOP, "Markup() -> int { return 2 }", "Markup(extra: int = 0) -> int { yield  return 2 }");
    rig.reload();
    let task = rig.rt.start(guard::offer(Entity(1)));
    assert!(!rig.rt.is_running(task));
    assert_eq!(rig.steps(1), ["scripts/entity/guard.wait:1: the game cannot run `Offer`: the last edit removes it"]);
    assert!(rig.rt.call(&mut rig.game, shop::markup()).unwrap_err().message().contains("changes its parameters"));
    assert!(rig.rt.call(&mut rig.game, shop::price(1)).unwrap_err().message().contains("makes it wait"));
    // Having tried them must not keep the next edit out.
    rig.edit(GUARD, "Propose", "Offer");
    rig.reload();
}

#[test]
fn limits_outlast_a_reload() {
    let mut rig = Rig::new();
    let mut limits = rig.rt.limits();
    limits.rounds_per_turn = 5;
    rig.rt.set_limits(limits);
    rig.edit(SHOP, "return 2", "while (gold > 0) { gold += 1 }  return 2");
    rig.reload();
    assert!(rig.rt.call(&mut rig.game, shop::markup()).unwrap_err().message().contains("limit of 5"));
}

#[test]
fn a_long_global_is_converted_only_for_a_host_that_looks_at_it() {
    let mut rig = Rig::new();
    let mut limits = rig.rt.limits();
    limits.work_per_turn = 1_000_000;
    rig.rt.set_limits(limits);
    let play = |rig: &mut Rig, call: &str| {
        let round = format!("visited.Push('here')  {call}");
        let text = format!("function OnTalk(mood: Mood) {{ for (i in 0..3000) {{ {round} }}  print('done') }}");
        rig.write("entity/filler.wait", &text);
        rig.reload();
        let filler = EntityScript::find(&rig.rt, "entity/filler").unwrap();
        let start = filler.on_talk(&rig.rt, Entity(1), Mood::Calm).unwrap();
        rig.rt.start(start);
        rig.steps(1).concat()
    };
    assert_eq!(play(&mut rig, "if (i == 0) { Audit() }  spawn Choose([])"), "done");
    assert_eq!(rig.rt.globals().visited.len(), 3000);
    rig.rt.globals_mut().visited.make_mut().truncate(10);
    rig.rt.globals_mut().gold = 0;
    // Each of these calls has the whole list converted, which must not go on unpaid.
    assert!(play(&mut rig, "Audit()").contains("units of work"));
    assert!((11..3000).contains(&rig.rt.globals().visited.len()));
}

#[test]
fn an_untouched_function_finds_a_global_that_another_file_has_moved() {
    let mut rig = Rig::new();
    rig.write("entity/zebra.wait", "global stripes = 7  function OnTalk(mood: Mood) { print(stripes) }");
    for first in ["const Early = [1]", "global early = 5"] {
        rig.write("a.wait", first);
        rig.reload();
        let zebra = EntityScript::find(&rig.rt, "entity/zebra").unwrap();
        let start = zebra.on_talk(&rig.rt, Entity(1), Mood::Calm).unwrap();
        rig.rt.start(start);
        assert_eq!(rig.steps(1), ["7"]);
    }
}
