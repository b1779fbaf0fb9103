//! Draws the things and the labels, with plain shapes and text.

use adventure::{
    language::Language,
    screen::Screen,
    scripts::Label,
    things::{Shape, Thing},
};
use bevy::{camera::ScalingMode, prelude::*, sprite::Anchor};
use std::collections::HashMap;
use waitscript_bevy::StepScripts;

pub const SIZE: Vec2 = Vec2::new(960.0, 640.0);

pub const INK: u32 = 0x11121A;
pub const PAPER: u32 = 0xECEAF4;
pub const GOLD: u32 = 0xFFC857;
pub const FAINT: u32 = 0x8D8FA8;

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(rgb(INK)))
        .add_systems(Startup, set_stage)
        .add_systems(Update, ((dress_things, draw_things, draw_captions).chain(), draw_screen).after(StepScripts));
}

/// A thing's shape and caption. They are separate children, so that the caption is not scaled.
#[derive(Component)]
struct Parts {
    shape: Entity,
    caption: Entity,
}

/// Carries the camera and the labels from room to room.
#[derive(Component)]
struct Stage;

#[derive(Component)]
struct Shows(Label);

#[derive(Component)]
struct CinemaBar;

pub fn rgb(color: u32) -> Color {
    let [_, red, green, blue] = color.to_be_bytes();
    Color::srgb_u8(red, green, blue)
}

pub fn text(size: f32, color: u32, anchor: Anchor, at: Vec3) -> impl Bundle {
    (TextFont::from_font_size(size), TextColor(rgb(color)), anchor, Transform::from_translation(at))
}

/// Text is laid out again whenever it is touched, so this leaves it alone if it can.
pub fn write(text: Mut<Text2d>, words: String) {
    text.map_unchanged(|text| &mut text.0).set_if_neq(words);
}

pub fn seen_if(seen: bool) -> Visibility {
    if seen { Visibility::Inherited } else { Visibility::Hidden }
}

fn set_stage(mut commands: Commands) {
    let stage = commands.spawn((Stage, Transform::default(), Visibility::default())).id();
    let scaling_mode = ScalingMode::AutoMin { min_width: SIZE.x, min_height: SIZE.y };
    let projection = OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    commands.spawn((Camera2d, Projection::from(projection), Transform::from_xyz(0.0, -15.0, 0.0), ChildOf(stage)));

    for y in [260.0, -290.0] {
        let bar = Sprite::from_color(rgb(INK), vec2(SIZE.x, 150.0));
        commands.spawn((CinemaBar, bar, Transform::from_xyz(0.0, y, 30.0), ChildOf(stage)));
    }
    for (label, style) in [
        (Label::Status, text(16.0, PAPER, Anchor::CENTER_LEFT, vec3(-468.0, 282.0, 20.0))),
        (Label::Goal, text(16.0, GOLD, Anchor::CENTER_RIGHT, vec3(468.0, 282.0, 20.0))),
        (Label::Banner, text(36.0, GOLD, Anchor::CENTER, vec3(0.0, 30.0, 20.0))),
        (Label::Subtitle, text(18.0, PAPER, Anchor::CENTER, vec3(0.0, -250.0, 31.0))),
        (Label::Notice, text(16.0, GOLD, Anchor::CENTER, vec3(0.0, 250.0, 20.0))),
        (Label::Prompt, text(16.0, PAPER, Anchor::CENTER, vec3(0.0, -290.0, 31.0))),
        (Label::Keys, text(14.0, FAINT, Anchor::CENTER_LEFT, vec3(-468.0, -317.0, 20.0))),
    ] {
        commands.spawn((Shows(label), Text2d::default(), style, ChildOf(stage)));
    }
}

fn draw_screen(
    screen: Res<Screen>,
    language: Res<Language>,
    mut stage: Single<&mut Transform, With<Stage>>,
    mut labels: Query<(&mut Text2d, &Shows)>,
    mut bars: Query<&mut Visibility, With<CinemaBar>>,
) {
    stage.translation = screen.view.extend(0.0);
    for (text, shows) in &mut labels {
        write(text, language.show(&screen.label(shows.0)));
    }
    for mut visibility in &mut bars {
        visibility.set_if_neq(seen_if(screen.cinema_bars));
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
        let caption = commands.spawn((Text2d::default(), style, ChildOf(entity))).id();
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

fn draw_captions(
    things: Query<(Ref<Thing>, &Parts)>,
    language: Res<Language>,
    mut texts: Query<&mut Text2d>,
) -> Result {
    for (thing, parts) in things.iter().filter(|(thing, _)| thing.is_changed() || language.is_changed()) {
        write(texts.get_mut(parts.caption)?, language.show(&thing.caption));
    }
    Ok(())
}
