//! The rules that the scripts build on: things that move and collide, dialogs, keys and saves. Nothing here draws.

mod controls;
mod host;
pub mod language;
mod level;
mod saving;
pub mod screen;
pub mod things;

pub mod scripts {
    waitscript::include_scripts!("scripts");
}

pub use saving::SaveFile;

use bevy::prelude::*;
use scripts::{ActorScript, WorldScript, ZoneScript, ui};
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
        .add_systems(Startup, (level::spawn, start_ui, start_on_load).chain())
        .add_systems(Update, language::on_key.before(StepScripts))
        .add_systems(Update, (saving::on_keys, controls::read_keys, things::enter_zones).chain().before(StepScripts));
}

fn start_ui(mut scripts: ResMut<Scripts>) {
    scripts.start(ui::hud::main());
    scripts.start(ui::pause::main());
}

/// Starts `OnLoad` in every file that has it.
fn start_on_load(mut scripts: ResMut<Scripts>) {
    let files = scripts.file_names().filter_map(|name| WorldScript::find(&scripts, name));
    let starts: Vec<_> = files.filter_map(|file| file.on_load(&scripts)).collect();
    for start in starts {
        scripts.start(start);
    }
}
