use crate::{
    rig::{Fetching, Rig, Scripts, Weight, note},
    scripts::{Creature, creature::tricks},
};
use bevy_ecs::prelude::*;
use bevy_math::vec3;
use waitscript_bevy::{EntityHandle, TicketAbandoned, TicketCovered, ToBevy, ToScript};

#[test]
fn host_functions_read_and_change_components() {
    let mut rig = Rig::new();
    let hen = rig.spawn(Weight(4));
    assert_eq!(Scripts::call_in(rig.world(), tricks::grow(hen)).unwrap(), 5);
    assert_eq!(rig.world().get::<Weight>(hen.entity()).unwrap().0, 5);
}

#[test]
fn a_missing_component_is_a_fault_in_the_log() {
    let mut rig = Rig::new();
    let ghost = rig.spawn(());
    rig.start(tricks::grow(ghost));
    let (entity, place) = (ghost.entity(), "Grow (tests/plugin/scripts/creature/tricks.wait:19:5)");
    rig.expect(&[&format!("ERROR script fault: entity {entity} has no `plugin::rig::Weight`\n  in {place}")]);
}

#[test]
fn a_call_gives_its_fault_and_does_not_log_it() {
    let mut rig = Rig::new();
    let gone = rig.spawn(Weight(1));
    rig.world().despawn(gone.entity());
    let fault = Scripts::call_in(rig.world(), tricks::grow(gone)).unwrap_err();
    assert_eq!(fault.message(), format!("entity {} does not exist", gone.entity()));
    rig.expect(&[]);
}

#[test]
fn an_entity_that_is_not_spawned_yet_is_told_from_one_that_is_gone() {
    let mut rig = Rig::new();
    let (reserved, mut commands) = rig.reserve();
    let fault = Scripts::call_in(rig.world(), tricks::grow(reserved)).unwrap_err();
    assert!(fault.message().starts_with(&format!("entity {} is not spawned yet", reserved.entity())), "{fault}");
    commands.apply(rig.world());
}

#[test]
fn observers_hear_of_covered_and_abandoned_tickets() {
    let mut rig = Rig::new();
    rig.0.add_observer(|event: On<TicketCovered>, fetching: Res<Fetching>| {
        assert_eq!(event.ticket, fetching.0.id());
        note(format!("covered: {}", event.covered));
    });
    rig.0.add_observer(|event: On<TicketAbandoned>, fetching: Res<Fetching>, mut commands: Commands| {
        assert_eq!(event.ticket, fetching.0.id());
        commands.remove_resource::<Fetching>();
    });
    let dog = rig.spawn(());
    let errand = rig.start(tricks::errand(dog));
    rig.start(tricks::nap(dog).interrupt());
    rig.expect(&["covered: true"]);
    rig.expect(&["covered: false"]);
    rig.scripts().cancel(errand);
    assert!(rig.world().contains_resource::<Fetching>());
    rig.expect(&[]);
    assert!(!rig.world().contains_resource::<Fetching>());
}

#[test]
fn a_handle_shows_the_bits_of_its_entity() {
    let entity = Entity::from_bits(4294967278);
    assert_eq!(entity.to_string(), "17v0");
    assert_eq!(waitscript::Owner::from(Creature::from_entity(entity)).to_string(), "Creature#4294967278");
}

#[test]
fn vectors_keep_their_parts() {
    assert_eq!(vec3(1.0, 2.0, 3.0).to_script(), waitscript::Vec3::new(1.0, 2.0, 3.0));
    assert_eq!(waitscript::Vec3::new(1.0, 2.0, 3.0).to_bevy(), vec3(1.0, 2.0, 3.0));
}
