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
    Scripts::restore_in(new.world(), &snapshot, &EntityHashMap::new()).unwrap();
    let warning = "is not mapped to one that exists, so `OnSpawn` of `creature/bird` is cancelled";
    new.expect(&[&format!("WARN saved entity {} {warning}", crow.entity()), "caw ends"]);
    let friend = new.scripts().globals().friend.unwrap();
    assert!(new.world().get_entity(friend.entity()).is_err());
}

#[test]
fn an_entity_that_had_gone_before_the_save_is_no_cause_to_warn() {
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
