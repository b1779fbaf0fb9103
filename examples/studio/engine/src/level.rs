//! Levels, which choose scripts and set their params.

use crate::{
    Body, Engine, Health, Label,
    scripts::{Context, EntityScript, Game},
};
use glam::Vec2;
use hecs::Entity;
use serde::Deserialize;
use std::collections::BTreeMap;
use waitscript::{Result, Setting};

pub type Level = Vec<Thing>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Thing {
    pub name: String,
    pub team: String,
    pub at: Vec2,
    pub health: i64,
    pub script: String,
    pub params: BTreeMap<String, Setting>,
}

impl Engine {
    pub fn load(&mut self, cx: &mut Context<impl Game>, level: Level) -> Result<()> {
        level.into_iter().try_for_each(|thing| self.add(cx, thing).map(drop))
    }

    pub fn add(&mut self, cx: &mut Context<impl Game>, thing: Thing) -> Result<Entity> {
        let Thing { name, team, at, health, script, params } = thing;
        let entity = self.world.spawn((Label { name, team }, Body { at, facing: Vec2::X, size: 1.0 }, Health(health)));
        cx.attach(entity, &script)?;
        for (name, value) in params {
            cx.set_param(entity, &name, value)?;
        }
        if let Some(start) = EntityScript::attached_to(cx, entity).and_then(|file| file.on_spawn(cx, entity)) {
            cx.start(start);
        }
        Ok(entity)
    }
}
