use crate::{
    rig::{Rig, Scripts},
    scripts::creature::{bird, egg, tricks},
};
use bevy_math::vec2;
use waitscript_bevy::{EntityHandle, Script, ToBevy, ToScript};

#[test]
fn each_entity_starts_with_its_own_settings() {
    let mut rig = Rig::new();
    rig.bird("caw");
    let plain = rig.spawn(Script::new("Creature\\Bird.wait").with("perch", vec2(1.0, 2.0).to_script()));
    rig.expect(&["caw", "tweet"]);
    assert_eq!(Scripts::call_in(rig.world(), bird::perch(plain)).unwrap().to_bevy(), vec2(1.0, 2.0));
}

#[test]
fn a_file_without_the_handler_only_gets_its_settings() {
    let mut rig = Rig::new();
    let this = rig.spawn(Script::new("creature/egg").with("warmth", 3));
    rig.expect(&[]);
    assert_eq!(egg::state(&rig.scripts(), this).warmth, 3);
}

#[test]
fn a_script_that_a_script_attaches_begins_in_the_same_step() {
    let mut rig = Rig::new();
    let hen = rig.spawn(());
    rig.start(tricks::lay(hen));
    rig.expect(&["tweet"]);
}

#[test]
fn a_wrong_name_is_logged_with_the_nearest() {
    let mut rig = Rig::new();
    for name in ["creature/brid", "bird", "creatures/bird", "scripts\\Creature\\Brid.wait"] {
        let entity = rig.spawn(Script::new(name)).entity();
        rig.expect(&[&format!("ERROR entity {entity}: there is no script `{name}`; did you mean `creature/bird`?")]);
    }
    for name in ["creature/fox", ""] {
        let entity = rig.spawn(Script::new(name)).entity();
        rig.expect(&[&format!("ERROR entity {entity}: there is no script `{name}`")]);
    }
}

#[test]
fn a_script_whose_scope_is_not_attached_is_logged_with_its_scope() {
    let mut rig = Rig::new();
    for name in ["api/nest", "API\\Nest"] {
        let entity = rig.spawn(Script::new(name)).entity();
        let why = "is in the scope `Nest`, which no `ScriptsPlugin::attach` covers";
        rig.expect(&[&format!("ERROR entity {entity}: `{name}` {why}")]);
    }
}

#[test]
fn a_wrong_setting_is_logged_and_the_others_apply() {
    let mut rig = Rig::new();
    let entity = rig.spawn(Script::new("creature/bird").with("wings", 2).with("song", "coo")).entity();
    rig.expect(&[&format!("ERROR entity {entity}: `creature/bird` has no state `wings`; it has [song, perch]"), "coo"]);
}

#[test]
fn replacing_or_removing_the_component_stops_nothing() {
    let mut rig = Rig::new();
    let this = rig.bird("caw");
    rig.world().entity_mut(this.entity()).insert(Script::new("creature/egg").with("warmth", 3));
    rig.expect(&["caw"]);
    rig.world().entity_mut(this.entity()).remove::<Script>();
    rig.expect(&["caw"]);
    assert_eq!(egg::state(&rig.scripts(), this).warmth, 3);
    rig.world().despawn(this.entity());
    rig.expect(&["caw ends"]);
}

#[test]
fn a_script_is_attached_to_an_entity_that_is_disabled_in_any_way() {
    #[derive(bevy_ecs::component::Component)]
    struct Frozen;

    let mut rig = Rig::new();
    rig.world().register_disabling_component::<Frozen>();
    rig.spawn((bevy_ecs::entity_disabling::Disabled, Script::new("creature/bird")));
    let frozen = rig.spawn((Frozen, Script::new("creature/bird").with("song", "brr")));
    rig.expect(&["tweet", "brr"]);
    rig.world().despawn(frozen.entity());
    rig.expect(&["brr ends", "tweet"]);
}

#[test]
fn a_script_runs_the_handler_of_the_file_on_another_entity() {
    let mut rig = Rig::new();
    let (this, egg) = (rig.spawn(()), rig.spawn(Script::new("creature/egg").with("warmth", 3)));
    rig.start(tricks::poke(this, egg));
    rig.expect(&["warmth 3", "true"]);
    rig.world().despawn(egg.entity());
    rig.start(tricks::poke(this, egg));
    rig.expect(&["false"]);
}
