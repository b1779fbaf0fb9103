//! Two folders of scripts in one app, each with its plugin.

use crate::{
    rig::{Rig, note},
    scripts::{self, creature::tricks},
};
use bevy_app::Update;
use bevy_ecs::prelude::*;
use menus::{Context, MenuScope, MenuScript, Panel};
use waitscript::{Result, Ticket};
use waitscript_bevy::{EntityHandle, Script, Scripts, ScriptsPlugin, TicketAbandoned, WorldHost};

mod menus {
    waitscript::script! {
        handle Panel
        scope Menu { this: Panel  handler OnOpen()  wait function Choose() }

        script pause in Menu
        {
            function OnOpen() { print("paused") Choose() }
        }
    }
}

impl MenuScope for WorldHost<'_> {
    fn choose(&mut self, _: &mut Context, _: Panel, _: Ticket<()>) -> Result<()> {
        Ok(())
    }
}

fn both() -> Rig {
    let mut rig = Rig::new();
    rig.0.add_plugins(ScriptsPlugin::new(Update, menus::Runtime::new()).attach(MenuScript::find, MenuScript::on_open));
    rig
}

#[test]
fn a_script_starts_in_the_program_that_has_it_and_ends_with_its_entity() {
    let mut rig = both();
    let panel = rig.spawn(Script::new("pause"));
    rig.expect(&["paused"]);
    let crow = rig.bird("caw");
    rig.expect(&["caw"]);
    rig.world().despawn(panel.entity());
    rig.world().despawn(crow.entity());
    rig.expect(&["caw ends"]);
    assert!(rig.world().resource::<Scripts<menus::Runtime>>().is_idle());
}

#[test]
fn a_script_that_one_program_attaches_is_no_mistake_to_the_other() {
    let mut rig = both();
    let hen = rig.spawn(());
    rig.start(tricks::lay(hen));
    rig.expect(&["tweet"]);
}

#[test]
fn a_name_that_neither_has_is_logged_once_with_the_nearest_of_both() {
    let mut rig = both();
    for (name, meant) in [("puase", "pause"), ("brid", "creature/bird")] {
        let entity = rig.spawn(Script::new(name)).entity();
        rig.expect(&[&format!("ERROR entity {entity}: there is no script `{name}`; did you mean `{meant}`?")]);
    }
}

#[test]
fn an_abandoned_ticket_says_whose_it_is() {
    let mut rig = both();
    rig.0.add_observer(|event: On<TicketAbandoned>| {
        note(format!("{} {}", event.is_from::<menus::Program>(), event.is_from::<scripts::Program>()));
    });
    let panel = rig.spawn(Script::new("pause"));
    rig.expect(&["paused"]);
    rig.world().despawn(panel.entity());
    rig.expect(&["true false"]);
}
