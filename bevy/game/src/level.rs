//! Reads `level.ron`.

use crate::things::Thing;
use bevy::prelude::*;
use serde::Deserialize;
use std::collections::BTreeMap;
use waitscript::Setting;
use waitscript_bevy::Script;

/// A thing that no script can reach. Saves leave it out, so a patch may change it.
#[derive(Component)]
pub struct Scenery;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Room {
    origin: Vec2,
    things: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    thing: Thing,
    script: Option<String>,
    #[serde(default)]
    params: BTreeMap<String, Setting>,
}

pub fn spawn(mut commands: Commands) -> Result {
    let level = ron::from_str::<Vec<Room>>(include_str!("../level.ron"));
    for room in level.map_err(|error| format!("level.ron:{error}"))? {
        for Entry { mut thing, script, params } in room.things {
            thing.at += room.origin;
            let is_nameless = thing.id.is_empty();
            let mut entity = commands.spawn(thing);
            if let Some(script) = script.map(Script::new) {
                entity.insert(params.into_iter().fold(script, |script, (name, value)| script.with(name, value)));
            } else if is_nameless {
                entity.insert(Scenery);
            }
        }
    }
    Ok(())
}
