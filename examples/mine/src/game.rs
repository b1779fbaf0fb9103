//! The host: the game's state, and the functions that `scripts/api.wait` declares.

use crate::scripts::{Context, Entity, EntityScope, GameScope, SystemScope, UIScope};
use std::{collections::BTreeMap, fmt::Display};
use waitscript::{Host, Result, Text, Vec2};

#[derive(Default)]
pub struct Game {
    pub frame: u32,
    pub held_item: Text,
    pub ore: i64,
    pub positions: BTreeMap<Entity, Vec2>,
}

impl Game {
    pub fn show(&self, what: impl Display) {
        println!("frame {:>3}  {what}", self.frame);
    }
}

impl Host for Game {}

impl SystemScope for Game {
    fn log(&mut self, _: &mut Context, text: &str) -> Result<()> {
        self.show(text);
        Ok(())
    }
}

impl GameScope for Game {
    fn held_item(&mut self, _: &mut Context) -> Result<Text> {
        Ok(self.held_item.clone())
    }

    fn queue_dialog(&mut self, _: &mut Context, line: &str) -> Result<()> {
        self.show(format_args!("dialog: {line}"));
        Ok(())
    }

    fn get_position(&mut self, _: &mut Context, entity: Entity) -> Result<Vec2> {
        Ok(*self.positions.get(&entity).ok_or("no such entity")?)
    }

    fn destroy_entity(&mut self, cx: &mut Context, entity: Entity) -> Result<()> {
        self.show(format_args!("Entity#{} vanishes", entity.0));
        self.positions.remove(&entity);
        cx.retire(entity);
        Ok(())
    }
}

impl EntityScope for Game {
    fn drop_item(&mut self, _: &mut Context, this: Entity, item: &str, count: i64, at: Vec2) -> Result<()> {
        self.show(format_args!("Entity#{} drops {count} {item} at ({}, {})", this.0, at.x, at.y));
        self.ore += count;
        Ok(())
    }
}

impl UIScope for Game {
    fn set_label(&mut self, _: &mut Context, id: &str, text: &str) -> Result<()> {
        self.show(format_args!("label {id}: {text}"));
        Ok(())
    }
}
