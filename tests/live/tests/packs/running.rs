//! What a pack can do with its game, and the game with it.

use crate::{
    rig::{Rig, output, pack, rigs},
    scripts::{GameScript, Item, Unit, UnitScript, game::rules},
};

const CHEST: (&str, &str) = (
    "unit/chest.wait",
    "param size = 1
     function OnUse(by: string) { yield  print('chest {Id()} used by {by}') }
     function Weigh(items: [Item]) -> [int] { gold += 100  return [items.Len() * size] }",
);

#[test]
fn only_the_pack_is_interpreted() {
    let mut rig = Rig::default();
    assert_eq!(rig.load("mod", &[CHEST]).files, ["mod:unit/chest"]);
    assert!(!rig.rt.is_reloaded());
    assert_eq!(rig.rt.packs().collect::<Vec<_>>(), ["mod"]);
    assert_eq!(rig.rt.file_names().last(), Some("mod:unit/chest"));
}

#[test]
fn both_see_each_change_to_the_games_globals() {
    let main = "global.gold = 5  print(Earn(2))  gold += 1  Audit()  print(gold)
        bag.Push(Item(name: 'rope'))  Mines.Dig()  print('{bag} {Mines.depth}')
        spawn Count(3)
        for (i in 0..3) { yield  gold += 10 }
        print(gold)";
    assert_eq!(output(main, &[]), ["7", "17", "[Item(name: rope, weight: 9)] 4", "50"]);
}

#[test]
fn it_waits_in_the_games_functions() {
    let main = "print(Open('box', 0.3))
        race { Open('safe', 9) } or { Count(2) }
        Prologue()
        var door = NewUnit('unit/door')
        print(door.Wear() + door.Wear())
        print(Open('lid', 0.1) as door)";
    let [thing, lid] = ["box", "lid"].map(|name| format!("Thing(item: Item(name: {name}, weight: 9))"));
    assert_eq!(output(main, &[]), ["closed box", &thing, "closed safe", "the end", "3", "closed lid", &lid]);
}

#[test]
fn events_go_both_ways_and_a_pack_has_its_own() {
    let main = "event Skip(why: string)
        function Answer() { var loot = WaitFor(Found).loot  Emit(Skip('{loot}')) }
        spawn Answer()
        yield
        Emit(Found(Loot.Coins(4)))
        print(WaitFor(Skip).why)";
    assert_eq!(output(main, &[]), ["Coins(count: 4)"]);
    for mut rig in rigs() {
        rig.load("mod", &[("game/main.wait", "Emit(Found(Loot.Coins(WaitFor(Hit).damage)))")]);
        rig.rt.start(rules::listen());
        rig.start("mod");
        rig.play(1);
        rig.rt.emit(crate::scripts::Hit { target: Unit(1), damage: 6 });
        assert_eq!(rig.play(2), ["the game found Coins(count: 6)"]);
    }
}

#[test]
fn handlers_are_called_across_the_border() {
    let main = "global.bag = [Item(name: 'a'), Item(name: 'b', weight: 1)]
        var door = NewUnit('unit/door')
        door.OnUse('the pack')
        print(door.Weigh(bag))
        Use(NewUnit('unit/chest'))
        print(gold)";
    let expected = ["door 1 used by the pack", "[9, 1]", "chest 2 used by the game", "weighed [2]", "100"];
    assert_eq!(output(main, &[CHEST]), expected);
}

#[test]
fn one_pack_reaches_anothers_files_and_none_of_its_names() {
    for mut rig in rigs() {
        rig.load("chests", &[CHEST, ("names.wait", "global gold = 0  shared function Earn() { }")]);
        rig.load(
            "mod",
            &[(
                "game/main.wait",
                "var it = NewUnit('Unit/Chest')  it.OnUse('me')  print(it.Weigh([]))  print(Earn(1))",
            )],
        );
        rig.start("mod");
        assert_eq!(rig.play(4), ["chest 1 used by me", "[0]", "1"]);
    }
}

#[test]
fn a_script_attaches_the_packs_files_and_the_games() {
    let main = "var it = NewUnit('unit/door')
        Attach(it, 'unit/chest')  it.OnUse('me')
        Attach(it, 'Unit/Plain')  it.OnUse('me')";
    assert_eq!(output(main, &[CHEST]), ["chest 1 used by me", "plain"]);
    let main = ("game/main.wait", "var it = NewUnit('unit/plain')  Hang(it)  it.OnUse('me')");
    for mut rig in rigs() {
        rig.rt.load_pack("mod", pack(&[main, ("unit/door.wait", CHEST.1)]).may_replace()).unwrap();
        rig.start("mod");
        assert_eq!(rig.play_through_saves(3), ["chest 1 used by me"]);
    }
}

#[test]
fn the_host_uses_its_files_as_the_games() {
    for mut rig in rigs() {
        rig.load("mod", &[CHEST]);
        rig.rt.attach(Unit(7), "unit/chest").unwrap();
        rig.rt.set_param(Unit(7), "size", 3).unwrap();
        assert_eq!(rig.rt.attached(Unit(7)), Some("mod:unit/chest"));
        let (chest, items) =
            (UnitScript::attached_to(&rig.rt, Unit(7)).unwrap(), vec![Item { name: "a".into(), weight: 1 }; 2]);
        let call = chest.weigh(&rig.rt, Unit(7), items.into()).unwrap();
        assert_eq!(rig.rt.call(&mut rig.game, call).unwrap()[..], [6]);
        assert_eq!(rig.rt.globals().gold, 100);
    }
}

#[test]
fn it_replaces_a_file_only_if_it_may() {
    let door = [("unit/DOOR.wait", "function OnUse(by: string) { print('new door') }")];
    for mut rig in rigs() {
        let error = rig.rt.load_pack("mod", pack(&door)).unwrap_err().to_string();
        assert!(error.contains("the game has a script `unit/door` too"), "{error}");
        rig.rt.attach(Unit(8), "unit/door").unwrap();
        rig.rt.load_pack("mod", pack(&door).may_replace()).unwrap();
        rig.rt.attach(Unit(9), "unit/door").unwrap();
        let use_both = |rig: &mut Rig| {
            [8, 9].into_iter().for_each(|unit| _ = rig.rt.start(rules::r#use(Unit(unit))));
            rig.play(3).into_iter().filter(|line| line.contains("door")).collect::<Vec<_>>()
        };
        assert_eq!(use_both(&mut rig), ["new door", "door 8 used by the game"]);
        assert!(rig.rt.unload_pack("mod").unwrap().is_clean());
        assert_eq!(use_both(&mut rig), ["door 8 used by the game", "door 9 used by the game"]);
        assert_eq!(rig.rt.attached(Unit(9)), Some("unit/door"));
        rig.rt.load_pack("mod", pack(&door).may_replace()).unwrap();
        assert_eq!(use_both(&mut rig), ["new door", "door 8 used by the game"]);
        assert!(rig.rt.forget_pack("mod"));
        assert_eq!(use_both(&mut rig), ["door 8 used by the game", "door 9 used by the game"]);
    }
}

#[test]
fn what_the_host_has_found_outlasts_a_change_of_packs() {
    for mut rig in rigs() {
        rig.load("first", &[("game/main.wait", "function A() { }  print('first')")]);
        rig.load("second", &[("game/main.wait", "print('second')")]);
        let files = ["first", "second"].map(|name| GameScript::find(&rig.rt, &format!("{name}:game/main")).unwrap());
        let starts = files.map(|file| file.main(&rig.rt).unwrap());
        rig.rt.unload_pack("first").unwrap();
        assert!(files[0].main(&rig.rt).is_none());
        starts.into_iter().chain(files[1].main(&rig.rt)).for_each(|start| _ = rig.rt.start(start));
        let gone = "the game cannot run `Main`: the last edit removes it at first/game/main.wait:1";
        assert_eq!(rig.play(1), [gone, "second", "second"]);
    }
}

#[test]
fn a_fault_names_its_places_in_both() {
    let main = "function Try() { defer { print('tidied') }  print(Divide(0)) }\nTry()";
    let [fault, tidied] = &output(main, &[])[..] else { panic!() };
    assert!(fault.ends_with("game/rules.wait:16 mod/game/main.wait:1 mod/game/main.wait:2"), "{fault}");
    assert_eq!(tidied, "tidied");
}

#[test]
fn a_runaway_faults_and_the_game_plays_on() {
    let circle = ("unit/circle.wait", "function Weigh(items: [Item]) -> [int] { return Weights(this) }");
    let hoard = "var items = [Item(name: '')]  for (i in 0..16) { items += items }  var door = NewUnit('unit/door')";
    let cases = [
        ("Weights(NewUnit('unit/circle'))".into(), "recursion"),
        ("while (gold >= 0) { Count(0) }".into(), "limit"),
        ("while (gold >= 0) { Earn(0) }".into(), "limit"),
        (format!("{hoard}  while (gold >= 0) {{ door.Weigh(items) }}"), "limit"),
        (format!("{hoard}  global.bag = items  while (gold >= 0) {{ bag[0].weight += 1  Earn(0) }}"), "limit"),
    ];
    for (main, cause) in cases {
        for mut rig in rigs() {
            let mut limits = rig.rt.limits();
            (limits.rounds_per_turn, limits.work_per_turn) = (20_000, 3_000_000);
            rig.rt.set_limits(limits);
            rig.load("mod", &[("game/main.wait", &main), circle]);
            rig.start("mod");
            rig.rt.start(rules::count(3));
            let notes = rig.play(3);
            assert!(notes.len() == 1 && notes[0].contains(cause), "{main}: {notes:?}");
            assert_eq!(rig.rt.globals().gold, 3);
        }
    }
}

#[test]
fn a_hoard_leaves_the_game_half_the_memory_and_can_be_forgotten() {
    let own =
        "global heap: [string] = []  function Fill() { for (i in 0..999) { heap.Push('a long text, number {i}') } }
        while (true) { spawn Fill()  yield }";
    for main in [own, "while (true) { spawn Hoard(2000)  spawn Hoard(2000)  yield }"] {
        let mut rig = Rig::default();
        let mut limits = rig.rt.limits();
        limits.memory = 1 << 20;
        rig.rt.set_limits(limits);
        let clean = rig.rt.snapshot();
        rig.load("mod", &[("game/main.wait", main)]);
        rig.start("mod");
        let faults = rig.play(100);
        assert!(!faults.is_empty() && faults.iter().all(|fault| fault.contains("memory")), "{faults:?}");
        let task = rig.rt.start(rules::hoard(10_000));
        rig.play(2);
        assert!(rig.rt.is_running(task), "{main}");

        rig.rt.end_scene();
        rig.play(1);
        assert!(rig.rt.forget_pack("mod") && !rig.rt.forget_pack("mod"));
        let size = |snapshot| serde_json::to_string(&snapshot).unwrap().len();
        assert!(size(rig.rt.snapshot()) < size(clean) + 200);
    }
}
