//! Quick-save and load.

use crate::{
    Scripts,
    level::Scenery,
    screen::Screen,
    scripts::{SaveKeyPressed, SaveOutcome},
    things::Thing,
};
use bevy::{ecs::entity::EntityHashMap, prelude::*};
use serde::{Deserialize, Serialize};
use std::{
    error::Error,
    fs,
    path::{Path, PathBuf},
};
use waitscript::Snapshot;
use waitscript_bevy::Script;

/// Where the quick-save is kept.
#[derive(Resource)]
pub struct SaveFile(pub PathBuf);

#[derive(Serialize, Deserialize)]
struct Save {
    /// Each with the name of its script. Its params are in the snapshot.
    things: Vec<(Entity, Thing, Option<String>)>,
    screen: Screen,
    scripts: Snapshot,
}

type Outcome = Result<SaveOutcome, Box<dyn Error>>;

pub fn on_keys(world: &mut World) {
    let (keys, path) = (world.resource::<ButtonInput<KeyCode>>(), world.resource::<SaveFile>().0.clone());
    let (verb, outcome, failure) = if keys.just_pressed(KeyCode::F5) {
        ("save", save(world, &path), SaveOutcome::NotSaved)
    } else if keys.just_pressed(KeyCode::F9) {
        ("load", load(world, &path), SaveOutcome::NotLoaded)
    } else {
        return;
    };
    let outcome = outcome.unwrap_or_else(|error| {
        log::warn!("could not {verb} {}: {error}", path.display());
        failure
    });
    world.resource_mut::<Scripts>().emit(SaveKeyPressed { outcome });
}

fn save(world: &mut World, path: &Path) -> Outcome {
    let mut things = world.query_filtered::<(Entity, &Thing, Option<&Script>), Without<Scenery>>();
    let things = things.iter(world).map(|(id, thing, script)| (id, thing.clone(), script.map(|it| it.name().into())));
    let save = Save {
        things: things.collect(),
        screen: world.resource::<Screen>().clone(),
        scripts: world.resource::<Scripts>().snapshot(),
    };
    // A write that fails halfway must not take the last save with it.
    let draft = path.with_extension("draft");
    fs::write(&draft, ron::to_string(&save)?)?;
    fs::rename(draft, path)?;
    Ok(SaveOutcome::Saved)
}

fn load(world: &mut World, path: &Path) -> Outcome {
    let save: Save = ron::from_str(&fs::read_to_string(path)?)?;
    let old: Vec<_> = world.query_filtered::<Entity, (With<Thing>, Without<Scenery>)>().iter(world).collect();

    let mut new = EntityHashMap::new();
    for (saved, thing, script) in save.things {
        let mut entity = world.spawn(thing);
        if let Some(name) = script {
            entity.insert(Script::new(name));
        }
        new.insert(saved, entity.id());
    }
    let restored = Scripts::restore_in(world, &save.scripts, &new);

    // The old world stays until the scripts have loaded, so a damaged save loses nothing.
    for entity in if restored.is_ok() { old } else { new.values().copied().collect() } {
        world.despawn(entity);
    }
    let report = restored?;
    if !report.is_clean() {
        log::warn!("{report}");
    } else if !report.kept.is_empty() || !report.missing_packs.is_empty() {
        log::info!("{report}");
    }
    world.insert_resource(save.screen);
    world.run_system_cached(crate::packs::start_on_load)?;
    Ok(SaveOutcome::Loaded)
}
