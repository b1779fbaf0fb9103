//! Draws the open dialog, in a box as tall as its text.

use crate::draw::{FAINT, GOLD, INK, PAPER, rgb, seen_if, text, write};
use adventure::{language::Language, screen::Screen};
use bevy::{prelude::*, sprite::Anchor};
use waitscript_bevy::StepScripts;

const WIDTH: f32 = 780.0;
const BOTTOM: f32 = -304.0;
const FONT_SIZE: f32 = 18.0;
const ROW_HEIGHT: f32 = FONT_SIZE * 1.2;
/// The font is monospaced, so wrapping is a matter of counting.
const COLUMNS: usize = 68;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, build).add_systems(Update, draw.after(StepScripts));
}

/// Stands at the middle of the box's top edge.
#[derive(Component)]
struct DialogBox {
    speaker: Entity,
    speech: Entity,
}

/// A sheet behind the text, with this much margin.
#[derive(Component)]
struct Sheet(f32);

fn build(mut commands: Commands) {
    let frame = commands.spawn((Transform::default(), Visibility::Hidden)).id();
    for (color, margin, z) in [(FAINT, 2.0, 0.0), (INK, 0.0, 1.0)] {
        let (sprite, at) = (Sprite::from_color(rgb(color), Vec2::ZERO), Transform::from_xyz(0.0, margin, z));
        commands.spawn((Sheet(margin), sprite, Anchor::TOP_CENTER, at, ChildOf(frame)));
    }
    let [speaker, speech] = [(GOLD, -10.0), (PAPER, -38.0)].map(|(color, y)| {
        let style = text(FONT_SIZE, color, Anchor::TOP_LEFT, vec3(20.0 - WIDTH / 2.0, y, 2.0));
        commands.spawn((Text2d::default(), style, ChildOf(frame))).id()
    });
    commands.entity(frame).insert(DialogBox { speaker, speech });
}

fn wrap(words: &str) -> Vec<String> {
    let mut rows: Vec<String> = Vec::new();
    for word in words.split(' ') {
        match rows.last_mut() {
            Some(row) if row.len() + word.len() < COLUMNS => row.extend([" ", word]),
            _ => rows.push(word.into()),
        }
    }
    rows
}

fn draw(
    screen: Res<Screen>,
    language: Res<Language>,
    frame: Single<(&DialogBox, &mut Transform, &mut Visibility)>,
    mut sheets: Query<(&mut Sprite, &Sheet)>,
    mut texts: Query<&mut Text2d>,
) -> Result {
    let (parts, mut transform, mut visibility) = frame.into_inner();
    visibility.set_if_neq(seen_if(!screen.dialogs.is_empty()));
    let Some(dialog) = screen.dialogs.last() else { return Ok(()) };

    let mut rows = wrap(&language.show(&dialog.words));
    for (index, answer) in dialog.answers.iter().enumerate() {
        rows.push(format!("{} {}", if index == dialog.cursor { '>' } else { ' ' }, language.show(answer)));
    }
    write(texts.get_mut(parts.speaker)?, language.show(&dialog.speaker));
    write(texts.get_mut(parts.speech)?, rows.join("\n"));

    let height = 52.0 + rows.len() as f32 * ROW_HEIGHT;
    transform.translation = (screen.view + vec2(0.0, BOTTOM + height)).extend(40.0);
    for (mut sprite, Sheet(margin)) in &mut sheets {
        sprite.custom_size = Some(vec2(WIDTH, height) + 2.0 * margin);
    }
    Ok(())
}
