//! What level data needs: finding scripts by path, and setting their `state`.

use super::{
    game::Rig,
    scripts::{
        Entity, EntityScript, Loot, Mood, TriggerScript, Zone,
        entity::{guard, vein},
        ui::hud,
    },
};
use std::collections::BTreeMap;
use waitscript::{Owner, Setting, Vec2};

const VEIN: Entity = Entity(3);
const UNTOUCHED: &str = "2 0.25 Calm none [(1, 2)] none";

fn describe(rig: &mut Rig, owner: Entity) -> String {
    rig.rt.call(&mut rig.game, vein::describe(owner)).unwrap().into()
}

#[test]
fn a_script_is_found_by_path_within_its_scope() {
    let rig = Rig::default();
    assert!(EntityScript::find(&rig.rt, "entity/vein").is_some());
    assert!(TriggerScript::find(&rig.rt, "trigger/pit").is_some());
    for path in ["trigger/pit", "game/story", "entity/nothing", "vein", "entity", ""] {
        assert!(EntityScript::find(&rig.rt, path).is_none(), "{path}");
    }
}

#[test]
fn a_found_script_gives_the_handlers_it_defines_in_their_modes() {
    let mut rig = Rig::default();
    let guard = EntityScript::find(&rig.rt, "entity/guard").unwrap();
    assert!(guard.on_interact(&rig.rt, Entity(1)).is_none());
    let tasks = ["hello", "never"].map(|line| {
        let start = guard.on_talk(&rig.rt, Entity(1), line.into()).unwrap();
        rig.rt.start(start)
    });
    assert_eq!(tasks[0], tasks[1]);

    let start = TriggerScript::find(&rig.rt, "trigger/pit").unwrap().on_enter(&rig.rt, Zone(2), Entity(1)).unwrap();
    rig.rt.start(start);
    rig.step(&["hello", "Entity#1 falls into Zone#2"]);
}

#[test]
fn an_attachment_is_replaced_by_a_right_file_and_ends_on_retiring() {
    let mut rig = Rig::default();
    rig.rt.attach(VEIN, "entity/guard").unwrap();
    rig.rt.attach(VEIN, "Entity\\Vein.wait").unwrap();
    for wrong in ["entity/vain", "trigger/pit"] {
        assert!(rig.rt.attach(VEIN, wrong).unwrap_err().to_string().contains(wrong));
    }
    assert_eq!((rig.rt.attached(VEIN), rig.rt.attached(Entity(4))), (Some("entity/vein"), None));
    rig.rt.retire(VEIN);
    assert_eq!(rig.rt.attached(VEIN), None);
}

#[test]
fn typed_state_is_per_owner_and_shared_with_scripts() {
    let mut rig = Rig::default();
    let mut state = vein::state(&rig.rt, VEIN);
    assert_eq!((state.ore, state.mood), (2, Mood::Calm));
    state.ore = 9;
    state.prize = Some(Loot { item: "gem".into(), count: 2 });
    vein::set_state(&mut rig.rt, VEIN, state);
    assert_eq!(describe(&mut rig, VEIN), "9 0.25 Calm Loot(item: gem, count: 2) [(1, 2)] none");
    assert_eq!(describe(&mut rig, Entity(4)), UNTOUCHED);

    rig.game.held = "Drill";
    rig.rt.start(vein::on_interact(VEIN));
    rig.step(&["3 drops 1 Ore at 1 2"]);
    assert_eq!(vein::state(&rig.rt, VEIN).ore, 8);
}

#[test]
fn state_without_this_has_no_owner() {
    let mut rig = Rig::default();
    let mut state = hud::state(&rig.rt);
    state.refreshes = 10;
    hud::set_state(&mut rig.rt, state);
    rig.rt.call(&mut rig.game, hud::health_label(1, 2)).unwrap();
    assert_eq!(rig.rt.state("ui/hud", None, "refreshes"), Ok(Setting::Int(11)));
}

#[test]
fn state_of_each_type_is_set_and_read_by_name() {
    let mut rig = Rig::default();
    let owner = Some(Owner::from(VEIN));
    let settings = [
        ("ore", 7.into()),
        ("pause", 2.into()),
        ("mood", "Angry".into()),
        ("prize", Setting::Struct(vec![("item".into(), "gem".into())])),
        ("spots", vec![Vec2::new(3.0, 4.0), Vec2::new(5.0, 6.0)].into()),
        ("miner", Entity(8).into()),
    ];
    for (name, setting) in settings {
        rig.rt.set_state("entity/vein", owner, name, setting).unwrap();
    }
    assert_eq!(describe(&mut rig, VEIN), "7 2 Angry Loot(item: gem, count: 1) [(3, 4), (5, 6)] Entity#8");
    assert_eq!(rig.rt.state("entity/vein", owner, "pause"), Ok(Setting::Float(2.0)));
    assert_eq!(rig.rt.state("entity/vein", owner, "mood"), Ok("Angry".into()));
    assert_eq!(rig.rt.state("entity/vein", Some(Entity(4).into()), "prize"), Ok(Setting::None));
}

#[test]
fn settings_are_read_from_plain_json_and_ron() {
    let json =
        r#"{"ore": 7, "pause": 0.5, "mood": "Angry", "prize": {"item": "gem"}, "spots": [[3, 4.5]], "miner": null}"#;
    let ron =
        r#"{"ore": 7, "pause": 0.5, "mood": "Angry", "prize": (item: "gem"), "spots": [(3, 4.5)], "miner": None}"#;
    let levels: [BTreeMap<String, Setting>; 2] = [serde_json::from_str(json).unwrap(), ron::from_str(ron).unwrap()];
    for level in levels {
        let mut rig = Rig::default();
        for (name, setting) in level {
            rig.rt.set_state("entity/vein", Some(VEIN.into()), &name, setting).unwrap();
        }
        assert_eq!(describe(&mut rig, VEIN), "7 0.5 Angry Loot(item: gem, count: 1) [(3, 4.5)] none");
    }
    assert_eq!(ron::from_str("[true, []]"), Ok(Setting::List(vec![true.into(), Setting::List(Vec::new())])));
}

#[test]
fn a_setting_of_the_wrong_type_is_shown_as_a_script_would_write_it() {
    let mut rig = Rig::default();
    let wrong: [(Setting, _); 9] = [
        ("three".into(), "'three'"),
        ("é's {x}\\\n\r".into(), r"'é\'s {{x}}\\\n\u{d}'"),
        (2.0.into(), "2.0"),
        (true.into(), "true"),
        (Setting::None, "none"),
        (waitscript::Vec2::new(1.0, 2.5).into(), "vec2(1, 2.5)"),
        (Zone(1).into(), "Zone#1"),
        (vec![vec![1, 2], vec![]].into(), "[[1, 2], []]"),
        (Setting::Struct(vec![("name".into(), "gem".into()), ("count".into(), 2.into())]), "(name: 'gem', count: 2)"),
    ];
    for (setting, written) in wrong {
        let error = rig.rt.set_state("entity/vein", Some(VEIN.into()), "ore", setting).unwrap_err();
        assert_eq!(error.to_string(), format!("`ore` in `entity/vein` has type int, so it cannot be {written}"));
    }
}

#[test]
fn a_wrong_setting_is_explained_and_changes_nothing() {
    let mut rig = Rig::default();
    let owner = Some(Owner::from(VEIN));
    let wrong: [(_, _, _, Setting, _); 12] = [
        ("entity/vain", owner, "ore", 1.into(), "entity/vain"),
        ("entity/vein", owner, "oar", 1.into(), "oar"),
        ("entity/vein", None, "ore", 1.into(), "Entity"),
        ("entity/vein", Some(Zone(3).into()), "ore", 1.into(), "Entity"),
        ("ui/hud", owner, "refreshes", 1.into(), "owner"),
        ("entity/vein", owner, "ore", 1.5.into(), "int"),
        ("entity/vein", owner, "ore", Setting::None, "int"),
        ("entity/vein", owner, "mood", "Sad".into(), "Mood"),
        ("entity/vein", owner, "miner", Zone(1).into(), "Entity?"),
        ("entity/vein", owner, "prize", Setting::Struct(Vec::new()), "Loot?"),
        ("entity/vein", owner, "spots", vec![vec![1, 2, 3]].into(), "[vec2]"),
        ("entity/vein", owner, "spots", vec![vec!["1", "2"]].into(), "[vec2]"),
    ];
    for (script, owner, name, setting, word) in wrong {
        let error = rig.rt.set_state(script, owner, name, setting).unwrap_err().to_string();
        assert!(error.contains(word), "{error}");
    }
    assert_eq!(describe(&mut rig, VEIN), UNTOUCHED);
}

#[test]
fn state_lasts_until_a_step_leaves_its_retired_owner_no_scripts() {
    let mut rig = Rig::default();
    for owner in [VEIN, Entity(4), Entity(5)] {
        rig.rt.set_state("entity/vein", Some(owner.into()), "ore", 9).unwrap();
    }
    let ore = |rig: &Rig| [VEIN, Entity(4), Entity(5)].map(|owner| vein::state(&rig.rt, owner).ore);
    rig.rt.start(guard::sleep(VEIN, 0.125).persistent());
    rig.rt.retire(VEIN);
    rig.rt.retire(Entity(4));
    rig.rt.end_scene();
    assert_eq!(ore(&rig), [9, 9, 9]);
    rig.step(&[]);
    assert_eq!(ore(&rig), [9, 2, 9]);
    rig.step(&["Entity#3 wakes"]);
    assert_eq!(ore(&rig), [2, 2, 9]);
}
