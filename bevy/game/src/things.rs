//! The things of the world, and how they touch.

use crate::{Scripts, scripts::ZoneScript};
use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use waitscript::Line;
use waitscript_bevy::Script;

/// Anything in the world. It is one component so that a save is a plain list.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Thing {
    /// Scripts find it by this.
    pub id: String,
    /// Drawn above it.
    pub caption: Line,
    pub at: Vec2,
    pub size: Vec2,
    /// Changes how large it looks, but not what it touches.
    pub scale: f32,
    pub shape: Shape,
    /// As `0xRRGGBB`.
    pub color: u32,
    pub layer: Layer,
    pub solid: bool,
    /// For a zone: whether the hero is in it.
    pub entered: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    Block,
    Disc,
    Hexagon,
}

/// From the back to the front.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Layer {
    Ground,
    Path,
    Props,
    People,
    Effects,
}

impl Default for Thing {
    fn default() -> Self {
        Self {
            id: String::new(),
            caption: Line::default(),
            at: Vec2::ZERO,
            size: Vec2::ZERO,
            scale: 1.0,
            shape: Shape::Block,
            color: 0,
            layer: Layer::Props,
            solid: false,
            entered: false,
        }
    }
}

impl Thing {
    fn touches(&self, at: Vec2, size: Vec2) -> bool {
        (self.at - at).abs().cmplt((self.size + size) / 2.0).all()
    }
}

/// Moves along each axis on which nothing solid is in the way, and gives whether both were free.
pub(crate) fn slide(In((entity, step)): In<(Entity, Vec2)>, mut things: Query<&mut Thing>) -> bool {
    let Ok(&Thing { mut at, size, .. }) = things.get(entity) else { return false };
    let mut free = true;
    for along in [step.with_y(0.0), step.with_x(0.0)] {
        // The whole way counts, so that a long frame jumps no wall. What it touches already does not hold it.
        let blocks = |other: &Thing| other.touches(at + along / 2.0, size + along.abs()) && !other.touches(at, size);
        if things.iter().any(|other| other.solid && blocks(other)) {
            free = false;
        } else {
            at += along;
        }
    }
    things.get_mut(entity).map(|mut thing| thing.at = at).is_ok() && free
}

pub(crate) fn with_id(InRef(id): InRef<str>, things: Query<(Entity, &Thing)>) -> Option<Entity> {
    things.iter().find(|(_, thing)| thing.id == id).map(|(entity, _)| entity)
}

/// The things with scripts that are within a distance of a point, the nearest first.
pub(crate) fn in_reach(In((at, reach)): In<(Vec2, f32)>, things: Query<(Entity, &Thing), With<Script>>) -> Vec<Entity> {
    let mut near: Vec<_> = things.iter().filter(|(_, thing)| thing.at.distance(at) <= reach).collect();
    near.sort_by(|(_, a), (_, b)| a.at.distance(at).total_cmp(&b.at.distance(at)));
    near.into_iter().map(|(entity, _)| entity).collect()
}

pub(crate) fn enter_zones(mut things: Query<(Entity, &mut Thing, &Script)>, mut scripts: ResMut<Scripts>) {
    let hero = things.iter().find(|(.., script)| script.name() == "actor/hero");
    let Some((hero, &Thing { at, size, .. }, _)) = hero else { return };
    for (entity, mut thing, script) in &mut things {
        let Some(file) = ZoneScript::find(&scripts, script.name()) else { continue };
        let inside = thing.touches(at, size);
        if !std::mem::replace(&mut thing.entered, inside)
            && inside
            && let Some(start) = file.on_enter(&scripts, entity, hero)
        {
            scripts.start(start);
        }
    }
}
