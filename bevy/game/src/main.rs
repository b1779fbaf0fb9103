//! Plays the game in a window. With the feature `dev`, it reloads its scripts whenever they are saved.

mod dialog_box;
mod draw;

use adventure::{PackFolder, SaveFile};
use bevy::prelude::*;
use std::path::Path;

fn main() -> AppExit {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let window = Window { title: "Waitscript adventure".into(), resolution: draw::SIZE.as_uvec2().into(), ..default() };

    let mut app = App::new();
    app.add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }))
        .add_plugins((adventure::plugin, draw::plugin, dialog_box::plugin))
        .insert_resource(PackFolder(folder.join("packs")))
        .insert_resource(SaveFile(folder.join("quicksave.ron")));
    #[cfg(feature = "dev")]
    app.world_mut().resource_mut::<adventure::Scripts>().watch(folder.join("scripts"));
    app.run()
}
