//! Reads `level.ron`.

use crate::things::Thing;
use bevy::prelude::*;
use serde::Deserialize;
use std::collections::BTreeMap;
use waitscript::Setting;
use waitscript_bevy::Script;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    thing: Thing,
    script: Option<String>,
    #[serde(default)]
    params: BTreeMap<String, Setting>,
}

pub fn spawn(mut commands: Commands) -> Result {
    let level = ron::from_str::<Vec<Entry>>(include_str!("../level.ron"));
    for Entry { thing, script, params } in level.map_err(|error| format!("level.ron:{error}"))? {
        let mut entity = commands.spawn(thing);
        if let Some(script) = script.map(Script::new) {
            entity.insert(params.into_iter().fold(script, |script, (name, value)| script.with(name, value)));
        }
    }
    Ok(())
}
