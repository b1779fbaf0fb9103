use crate::{
    rig::{Rig, Scripts},
    scripts::{
        Quest,
        api::quest,
        creature::{bird, tricks},
    },
};
use bevy_ecs::entity::EntityHashMap;
use waitscript_bevy::EntityHandle;

#[test]
fn scripts_state_and_handles_move_to_the_new_entities() {
    let mut old = Rig::new();
    let (crow, plain) = (old.bird("caw"), old.spawn(()));
    old.start(bird::on_spawn(plain));
    old.start(tricks::befriend(crow, plain));
    old.expect(&["caw", "tweet"]);
    old.start(quest::begin(Quest(7)));
    let snapshot = old.scripts().snapshot();

    let mut new = Rig::new();
    let (new_plain, new_crow) = (new.spawn(()), new.bird("a setting that the save replaces"));
    let map = [(crow, new_crow), (plain, new_plain)].map(|(old, new)| (old.entity(), new.entity()));
    assert!(Scripts::restore_in(new.world(), &snapshot, &map.into()).unwrap().is_clean());
    new.expect(&["Quest#7 begins", "caw", "tweet"]);
    assert_eq!(new.scripts().globals().friend, Some(new_plain));
    new.world().despawn(new_plain.entity());
    new.expect(&["tweet ends", "caw"]);
}

#[test]
fn an_entity_that_is_not_mapped_is_gone_even_if_another_has_its_id() {
    let mut old = Rig::new();
    let crow = old.bird("caw");
    old.start(tricks::befriend(crow, crow));
    old.expect(&["caw"]);
    let snapshot = old.scripts().snapshot();

    let mut new = Rig::new();
    assert_eq!(new.spawn(()), crow);
    let report = Scripts::restore_in(new.world(), &snapshot, &EntityHashMap::new()).unwrap();
    let ([script], [state]) = (&report.dropped[..], &report.lost[..]) else { panic!("{report}") };
    assert_eq!((&*script.function, &*state.what), ("OnSpawn", "the state of `creature/bird`"));
    assert_eq!(script.reason.to_string(), format!("its owner, saved as Creature#{}, is gone", crow.0));
    new.expect(&["caw ends"]);
    let friend = new.scripts().globals().friend.unwrap();
    assert!(new.world().get_entity(friend.entity()).is_err());
}

#[test]
fn an_entity_that_had_gone_before_the_save_is_no_loss() {
    let mut old = Rig::new();
    let crow = old.bird("caw");
    old.start(tricks::befriend(crow, crow));
    old.expect(&["caw"]);
    old.world().despawn(crow.entity());
    let snapshot = old.scripts().snapshot();

    let mut new = Rig::new();
    assert!(Scripts::restore_in(new.world(), &snapshot, &EntityHashMap::new()).unwrap().is_clean());
    new.expect(&["caw ends"]);
}

#[test]
fn an_entity_may_be_mapped_to_one_that_commands_have_yet_to_spawn() {
    let mut old = Rig::new();
    let crow = old.bird("caw");
    old.expect(&["caw"]);
    let snapshot = old.scripts().snapshot();

    let mut new = Rig::new();
    let (reserved, mut commands) = new.reserve();
    let map = [(crow.entity(), reserved.entity())].into();
    assert!(Scripts::restore_in(new.world(), &snapshot, &map).unwrap().is_clean());
    commands.apply(new.world());
    new.expect(&["caw"]);
    new.world().despawn(reserved.entity());
    new.expect(&["caw ends"]);
}
