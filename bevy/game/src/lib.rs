//! The rules that the scripts build on: things that move and collide, dialogs, keys and saves. Nothing here draws.

mod controls;
mod host;
pub mod language;
mod level;
mod packs;
mod saving;
pub mod screen;
pub mod things;

pub mod scripts {
    waitscript::include_scripts!("scripts");
}

pub use packs::PackFolder;
pub use saving::SaveFile;

use bevy::prelude::*;
use scripts::{ActorScript, ZoneScript, ui};
use waitscript_bevy::{ScriptsPlugin, StepScripts};

pub type Scripts = waitscript_bevy::Scripts<scripts::Runtime>;

/// The whole game but for its window. The app must have a [`SaveFile`].
pub fn plugin(app: &mut App) {
    app.add_plugins(
        ScriptsPlugin::new(Update, scripts::Runtime::new())
            .attach(ActorScript::find, ActorScript::on_spawn)
            .attach(ZoneScript::find, |_, _, _: Entity| None),
    );
    app.init_resource::<controls::Controls>()
        .init_resource::<language::Language>()
        .init_resource::<screen::Screen>()
        .add_observer(screen::close_abandoned_dialog)
        .add_systems(Startup, (packs::load, level::spawn, start_ui, packs::start_on_load).chain())
        .add_systems(Update, language::on_key.before(StepScripts))
        .add_systems(Update, (saving::on_keys, controls::read_keys, things::enter_zones).chain().before(StepScripts));
}

fn start_ui(mut scripts: ResMut<Scripts>) {
    scripts.start(ui::hud::main());
    scripts.start(ui::pause::main());
}
