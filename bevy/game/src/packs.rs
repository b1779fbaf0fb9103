//! Mods and downloads: each folder in one folder is a pack.

use crate::{Scripts, language::Language, scripts::WorldScript};
use bevy::prelude::*;
use std::{fs, path::PathBuf};

/// Where the packs are. Without it the game has none.
#[derive(Resource)]
pub struct PackFolder(pub PathBuf);

pub fn load(folder: Option<Res<PackFolder>>, mut scripts: ResMut<Scripts>, mut language: ResMut<Language>) {
    let entries = folder.iter().flat_map(|folder| fs::read_dir(&folder.0)).flatten().flatten();
    let mut packs: Vec<_> =
        entries.map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path())).collect();
    packs.sort();
    for (name, path) in packs {
        match scripts.load_pack(&name, &path) {
            // It has no symbolic links, or it would have been refused.
            Ok(_) => language.add_german(&path.join("locales/de.ftl")),
            Err(refusal) => log::warn!("{refusal}"),
        }
    }
}

/// Starts `OnLoad` in every file that has it.
pub fn start_on_load(mut scripts: ResMut<Scripts>) {
    let files = scripts.file_names().filter_map(|name| WorldScript::find(&scripts, name));
    let starts: Vec<_> = files.filter_map(|file| file.on_load(&scripts)).collect();
    for start in starts {
        scripts.start(start);
    }
}
