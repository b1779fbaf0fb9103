use crate::{
    rig::Rig,
    scripts::{
        Creature, Nest, Quest,
        api::{nest, quest},
        creature::{bird, egg, tricks},
    },
};
use bevy_ecs::prelude::*;
use waitscript_bevy::{EntityHandle, Script};

#[test]
fn despawning_cancels_that_entitys_scripts_and_drops_its_state() {
    let mut rig = Rig::new();
    let (crow, _) = (rig.bird("caw"), rig.bird("coo"));
    let laid = rig.spawn(Script::new("creature/egg").with("warmth", 3));
    rig.expect(&["caw", "coo"]);
    rig.world().despawn(crow.entity());
    rig.world().despawn(laid.entity());
    rig.expect(&["caw ends", "coo"]);
    assert_eq!(egg::state(&rig.scripts(), laid).warmth, 0);
}

#[test]
fn an_owner_needs_no_script_component() {
    let mut rig = Rig::new();
    let plain = rig.spawn(());
    rig.start(bird::on_spawn(plain));
    rig.expect(&["tweet"]);
    rig.world().despawn(plain.entity());
    rig.expect(&["tweet ends"]);
}

#[test]
fn what_a_script_despawns_gets_no_further_turn_and_nor_do_its_children() {
    for by_command in [false, true] {
        let mut rig = Rig::new();
        let (hawk, crow) = (rig.spawn(()), rig.spawn(()));
        rig.start(tricks::hunt(hawk, crow, by_command));
        rig.start(bird::on_spawn(crow));
        rig.spawn((Script::new("creature/bird").with("song", "peep"), ChildOf(crow.entity())));
        rig.expect(&["tweet", "peep"]);
        let mut lines = rig.update();
        lines.sort();
        assert_eq!(lines, ["peep ends", "tweet ends"]);
        assert!(rig.scripts().is_idle());
    }
}

#[test]
fn a_script_can_despawn_its_owner_in_its_first_turn() {
    let mut rig = Rig::new();
    let plain = rig.spawn(());
    rig.start(tricks::vanish(plain));
    rig.expect(&["cancelled: true"]);
    rig.expect(&[]);
}

#[test]
fn a_script_does_not_begin_for_an_entity_that_is_gone() {
    let mut rig = Rig::new();
    let plain = rig.spawn(());
    rig.start(bird::on_spawn(plain));
    rig.start(bird::on_spawn(Creature(0)));
    rig.world().despawn(plain.entity());
    rig.expect(&[]);
    assert!(rig.scripts().is_idle());
}

#[test]
fn a_persistent_script_outlives_its_entity() {
    let mut rig = Rig::new();
    let laid = rig.spawn(Script::new("creature/egg"));
    rig.start(bird::on_spawn(laid).persistent());
    rig.world().despawn(laid.entity());
    rig.expect(&["tweet"]);
}

#[test]
fn an_entity_is_retired_as_each_of_its_handle_types_also_when_it_is_cleared() {
    let mut rig = Rig::new();
    let entity = rig.bird("caw").entity();
    rig.start(nest::stand(Nest::from_entity(entity)));
    rig.expect(&["caw"]);
    rig.world().entity_mut(entity).clear();
    rig.expect(&["caw ends", "the nest falls"]);
}

#[test]
fn other_handles_are_not_taken_for_entities() {
    let mut rig = Rig::new();
    rig.start(quest::begin(Quest(7)));
    rig.expect(&["Quest#7 begins"]);
}

#[test]
fn an_entity_that_commands_have_yet_to_spawn_is_not_gone() {
    for steps_while_spawned in 0..2 {
        let mut rig = Rig::new();
        let (reserved, mut commands) = rig.reserve();
        rig.start(bird::on_spawn(reserved));
        (0..2).for_each(|_| rig.expect(&["tweet"]));
        commands.apply(rig.world());
        (0..steps_while_spawned).for_each(|_| rig.expect(&["tweet"]));
        rig.world().despawn(reserved.entity());
        rig.expect(&["tweet ends"]);
    }
}
