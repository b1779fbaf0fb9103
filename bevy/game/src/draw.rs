//! Draws the things and the screen, with plain shapes and text.

use adventure::{
    screen::Screen,
    scripts::Label,
    things::{Shape, Thing},
};
use bevy::{camera::ScalingMode, prelude::*, sprite::Anchor};
use std::collections::HashMap;
use waitscript_bevy::StepScripts;

pub const SIZE: Vec2 = Vec2::new(960.0, 640.0);

const INK: u32 = 0x11121A;
const PAPER: u32 = 0xECEAF4;
const GOLD: u32 = 0xFFC857;
const FAINT: u32 = 0x8D8FA8;
const KEYS: &str = "Arrows walk   Space use   Esc pause   F5 save   F9 load";

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(rgb(INK)))
        .add_systems(Startup, set_stage)
        .add_systems(Update, ((dress_things, draw_things).chain(), draw_screen).after(StepScripts));
}

/// A thing's shape and caption. They are separate children, so that the caption is not scaled.
#[derive(Component)]
struct Parts {
    shape: Entity,
    caption: Entity,
}

/// Gives the text of an entity.
#[derive(Component)]
struct Shows(Box<dyn Fn(&Screen) -> String + Send + Sync>);

/// Gives whether an entity is seen.
#[derive(Component)]
struct SeenIf(fn(&Screen) -> bool);

fn rgb(color: u32) -> Color {
    let [_, red, green, blue] = color.to_be_bytes();
    Color::srgb_u8(red, green, blue)
}

fn text(size: f32, color: u32, anchor: Anchor, at: Vec3) -> impl Bundle {
    (TextFont::from_font_size(size), TextColor(rgb(color)), anchor, Transform::from_translation(at))
}

fn set_stage(mut commands: Commands) {
    let scaling_mode = ScalingMode::AutoMin { min_width: SIZE.x, min_height: SIZE.y };
    let projection = OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    commands.spawn((Camera2d, Projection::from(projection), Transform::from_xyz(0.0, -15.0, 0.0)));

    let mut panel = |color, size, at, seen| {
        commands.spawn((Sprite::from_color(rgb(color), size), Transform::from_translation(at), SeenIf(seen)));
    };
    for y in [260.0, -290.0] {
        panel(INK, vec2(SIZE.x, 150.0), vec3(0.0, y, 30.0), |screen| screen.cinema_bars);
    }
    panel(FAINT, vec2(644.0, 154.0), vec3(0.0, -195.0, 40.0), |screen| !screen.dialogs.is_empty());
    panel(INK, vec2(640.0, 150.0), vec3(0.0, -195.0, 41.0), |screen| !screen.dialogs.is_empty());

    commands.spawn((Text2d::new(KEYS), text(14.0, FAINT, Anchor::CENTER_LEFT, vec3(-468.0, -317.0, 20.0))));
    let skip = text(14.0, FAINT, Anchor::CENTER, vec3(0.0, -300.0, 31.0));
    commands.spawn((Text2d::new("Tab skips"), skip, SeenIf(|screen| screen.cinema_bars)));

    for (label, style) in [
        (Label::Status, text(18.0, PAPER, Anchor::CENTER_LEFT, vec3(-468.0, 282.0, 20.0))),
        (Label::Goal, text(18.0, GOLD, Anchor::CENTER_RIGHT, vec3(468.0, 282.0, 20.0))),
        (Label::Banner, text(40.0, GOLD, Anchor::CENTER, vec3(0.0, 80.0, 20.0))),
        (Label::Subtitle, text(22.0, PAPER, Anchor::CENTER, vec3(0.0, -258.0, 31.0))),
        (Label::Notice, text(14.0, GOLD, Anchor::CENTER_RIGHT, vec3(468.0, -317.0, 31.0))),
    ] {
        commands.spawn((Text2d::default(), style, Shows(Box::new(move |screen| screen.label(label).into()))));
    }
    for (shows, color, y) in [(Shows(Box::new(speaker)), GOLD, -130.0), (Shows(Box::new(speech)), PAPER, -158.0)] {
        commands.spawn((Text2d::default(), text(18.0, color, Anchor::TOP_LEFT, vec3(-300.0, y, 42.0)), shows));
    }
}

fn speaker(screen: &Screen) -> String {
    screen.dialogs.last().map(|dialog| dialog.speaker.clone()).unwrap_or_default()
}

fn speech(screen: &Screen) -> String {
    let Some(dialog) = screen.dialogs.last() else { return String::new() };
    let answers = dialog.answers.iter().enumerate();
    let answers =
        answers.map(|(index, answer)| format!("\n{} {answer}", if index == dialog.cursor { '>' } else { ' ' }));
    dialog.line.clone() + &answers.collect::<String>()
}

fn draw_screen(
    screen: Res<Screen>,
    mut texts: Query<(&mut Text2d, &Shows)>,
    mut panels: Query<(&mut Visibility, &SeenIf)>,
) {
    for (text, shows) in &mut texts {
        text.map_unchanged(|text| &mut text.0).set_if_neq(shows.0(&screen));
    }
    for (mut visibility, seen) in &mut panels {
        visibility.set_if_neq(if seen.0(&screen) { Visibility::Visible } else { Visibility::Hidden });
    }
}

fn dress_things(
    mut commands: Commands,
    things: Query<(Entity, &Thing), Without<Parts>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut unit_meshes: Local<Option<[Handle<Mesh>; 3]>>,
) {
    let [block, disc, hexagon] = unit_meshes.get_or_insert_with(|| {
        [
            meshes.add(Rectangle::from_length(1.0)),
            meshes.add(Circle::new(0.5)),
            meshes.add(RegularPolygon::new(0.55, 6)),
        ]
    });
    for (entity, thing) in &things {
        let mesh = match thing.shape {
            Shape::Block => block.clone(),
            Shape::Disc => disc.clone(),
            Shape::Hexagon => hexagon.clone(),
        };
        commands.entity(entity).insert((Transform::default(), Visibility::default()));
        let shape = commands.spawn((Mesh2d(mesh), MeshMaterial2d::<ColorMaterial>::default(), ChildOf(entity))).id();
        let style = text(14.0, PAPER, Anchor::BOTTOM_CENTER, Vec3::ZERO);
        let caption = commands.spawn((Text2d::new(&thing.name), style, ChildOf(entity))).id();
        commands.entity(entity).insert(Parts { shape, caption });
    }
}

fn draw_things(
    things: Query<(Entity, &Thing, &Parts), Changed<Thing>>,
    mut transforms: Query<&mut Transform>,
    mut paints: Query<&mut MeshMaterial2d<ColorMaterial>>,
    mut inks: Query<&mut TextColor>,
    mut materials: ResMut<Assets<ColorMaterial>>,
    mut palette: Local<HashMap<u32, Handle<ColorMaterial>>>,
) -> Result {
    for (entity, thing, parts) in &things {
        let size = thing.size * thing.scale;
        transforms.get_mut(entity)?.translation = thing.at.extend(f32::from(thing.layer as u8));
        transforms.get_mut(parts.shape)?.scale = size.extend(1.0);
        transforms.get_mut(parts.caption)?.translation = vec3(0.0, size.y * 0.55 + 2.0, 10.0);
        inks.get_mut(parts.caption)?.set_if_neq(TextColor(rgb(thing.color)));
        let material = palette.entry(thing.color).or_insert_with(|| materials.add(rgb(thing.color)));
        paints.get_mut(parts.shape)?.set_if_neq(MeshMaterial2d(material.clone()));
    }
    Ok(())
}
