//! Gives each key to the open dialog, or else to the scripts.

use crate::{
    Scripts,
    screen::{Reply, Screen},
    scripts::{MenuPressed, SkipPressed},
};
use bevy::prelude::*;

const UP: [KeyCode; 2] = [KeyCode::ArrowUp, KeyCode::KeyW];
const DOWN: [KeyCode; 2] = [KeyCode::ArrowDown, KeyCode::KeyS];
const LEFT: [KeyCode; 2] = [KeyCode::ArrowLeft, KeyCode::KeyA];
const RIGHT: [KeyCode; 2] = [KeyCode::ArrowRight, KeyCode::KeyD];
const USE: [KeyCode; 2] = [KeyCode::Space, KeyCode::Enter];

/// What the player asks of the hero in this frame.
#[derive(Resource, Default)]
pub struct Controls {
    pub steering: Vec2,
    pub using: bool,
}

pub fn read_keys(
    keys: Res<ButtonInput<KeyCode>>,
    mut controls: ResMut<Controls>,
    mut screen: ResMut<Screen>,
    mut scripts: ResMut<Scripts>,
) {
    if keys.just_pressed(KeyCode::Escape) {
        scripts.emit(MenuPressed {});
    }
    if keys.just_pressed(KeyCode::Tab) {
        scripts.emit(SkipPressed {});
    }

    let Some(dialog) = screen.dialogs.last_mut() else {
        let axis = |less, more| f32::from(keys.any_pressed(more)) - f32::from(keys.any_pressed(less));
        let steering = Vec2::new(axis(LEFT, RIGHT), axis(DOWN, UP)).normalize_or_zero();
        *controls = Controls { steering, using: keys.any_just_pressed(USE) };
        return;
    };
    *controls = Controls::default();
    if keys.any_just_pressed(UP) {
        dialog.cursor = dialog.cursor.saturating_sub(1);
    }
    if keys.any_just_pressed(DOWN) && dialog.answers.iter().skip(dialog.cursor).len() > 1 {
        dialog.cursor += 1;
    }
    if keys.any_just_pressed(USE) {
        match dialog.reply {
            Reply::Heard(ticket) => scripts.finish(ticket, ()),
            Reply::Picked(ticket) => scripts.finish(ticket, dialog.cursor as i64),
        };
        screen.dialogs.pop();
    }
}
