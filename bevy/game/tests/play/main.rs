mod player;

use adventure::{
    SaveFile,
    scripts::Label,
    things::{Layer, Shape, Thing},
};
use bevy::{
    prelude::{
        KeyCode::{Escape, F5, F9, KeyA, KeyD, Space, Tab},
        *,
    },
    time::TimeUpdateStrategy,
};
use player::Player;
use std::{fs, time::Duration};

fn count(player: &mut Player, is_wanted: impl Fn(&Thing) -> bool) -> usize {
    player.things().into_iter().filter(is_wanted).count()
}

fn bullets(player: &mut Player) -> usize {
    count(player, |thing| thing.layer == Layer::Effects && thing.name.is_empty())
}

fn enter_the_cave(player: &mut Player) {
    player.walk_to(0.0, -20.0);
    player.hold_until(&[KeyD], |player| player.screen().cinema_bars);
}

fn begin_the_battle(player: &mut Player) {
    player.walk_to(250.0, -20.0);
    player.press(&[Space]);
    assert_eq!(player.dialog().speaker, "Battle");
}

/// Saves now. Then the game that plays on, that game after loading, and a new one that loads must all be alike in each
/// of the next frames. Gives the new one.
fn save_and_compare(mut player: Player, save: &str, frames: usize) -> Player {
    let film = |player: &mut Player, key| {
        let frame = |index| {
            player.press(if index == 0 { std::slice::from_ref(&key) } else { &[] });
            let shown = (player.label(Label::Subtitle).to_owned(), player.screen().cinema_bars);
            let dialogs: Vec<_> = player.screen().dialogs.iter().map(|dialog| dialog.line.clone()).collect();
            (player.things(), player.globals().clone(), shown, dialogs)
        };
        (0..frames).map(frame).collect::<Vec<_>>()
    };
    let played_on = film(&mut player, F5);
    let mut fresh = Player::new(save);
    for loader in [&mut player, &mut fresh] {
        film(loader, F9).iter().zip(&played_on).for_each(|(loaded, played)| assert_eq!(loaded, played));
    }
    fresh
}

#[test]
fn the_game_can_be_won_with_a_load_in_the_cutscene_and_another_in_the_battle() {
    let mut player = Player::new("won.ron");
    player.walk_to(-342.0, 60.0);
    player.press(&[Space]);
    player.answer("A sword");
    assert_eq!(player.listen(), "You are 5 ore short. The rocks are to the south.");
    player.answer("Nothing");

    for (x, ore) in [(-400.0, 3), (-310.0, 5), (-220.0, 7)] {
        player.walk_to(x, -100.0);
        player.press(&[Space]);
        player.hold_until(&[], |player| player.globals().ore == ore);
    }
    player.wait(30);
    assert_eq!(player.label(Label::Status), "Health 8/8   Ore 7   Tonics 0");
    assert_eq!(count(&mut player, |thing| thing.shape == Shape::Hexagon), 1, "only the golem is left");

    player.walk_to(-342.0, 60.0);
    player.press(&[Space]);
    for wish in ["A sword", "A tonic"] {
        player.answer(wish);
        player.listen();
    }
    player.answer("Nothing");
    assert_eq!(player.label(Label::Status), "Health 8/8   Ore 0   Tonics 1");
    assert_eq!(player.label(Label::Goal), "See what is in the cave");

    enter_the_cave(&mut player);
    player.hold_until(&[KeyA], |player| player.label(Label::Subtitle) == "The floor begins to shake.");
    assert_eq!(player.at("Wren"), vec2(130.0, -20.0), "the keys do not move the hero");
    player.wait(20);
    let mut player = save_and_compare(player, "won.ron", 130);
    assert!(player.globals().golem_awake && !player.screen().cinema_bars && bullets(&mut player) > 0);

    begin_the_battle(&mut player);
    player.wait(1);
    let frozen = player.things();
    let mut player = save_and_compare(player, "won.ron", 5);
    player.answer("Drink");
    assert_eq!((player.globals().health, player.globals().tonics), (8, 0));
    player.listen();
    assert_eq!(player.things(), frozen, "the world stands still");
    while !player.screen().dialogs.is_empty() {
        player.listen();
        player.answer("Strike");
        assert!(player.listen().starts_with("The sword bites"));
    }
    player.hold_until(&[], |player| player.label(Label::Banner) == "The village sleeps soundly");
    player.hold_until(&[], |player| bullets(player) == 0);
    assert_eq!(count(&mut player, |thing| thing.name == "Golem"), 0);
}

#[test]
fn the_guard_stops_to_talk_and_walks_on_from_there() {
    let mut player = Player::new("guard.ron");
    player.walk_to(-60.0, -20.0);
    assert!(player.at("Guard").distance(vec2(-20.0, -20.0)) < 60.0);
    player.press(&[Space]);
    let stopped = player.at("Guard");
    player.wait(30);
    assert!(player.listen().starts_with("Halt!"));
    assert_eq!(player.at("Guard"), stopped);
    player.listen();
    player.wait(10);
    let walked = stopped.y - player.at("Guard").y;
    assert!((19.0..23.0).contains(&walked), "{walked}");
}

#[test]
fn walls_hold_even_in_long_frames() {
    let mut player = Player::new("walls.ron");
    player.0.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(250)));
    (0..20).for_each(|_| player.press(&[KeyA]));
    assert!((-460.0..-400.0).contains(&player.at("Wren").x));
}

#[test]
fn a_skipped_cutscene_cleans_up_and_keeps_its_effect() {
    let mut player = Player::new("skip.ron");
    enter_the_cave(&mut player);
    player.hold_until(&[], |player| player.at("Golem") != vec2(310.0, -20.0));
    player.press(&[Tab]);
    assert!(player.globals().golem_awake && !player.screen().cinema_bars);
    assert_eq!((player.label(Label::Subtitle).to_owned(), player.at("Golem")), (String::new(), vec2(310.0, -20.0)));
    player.walk_to(0.0, -20.0);
    player.walk_to(130.0, -20.0);
}

#[test]
fn a_beaten_hero_wakes_at_home() {
    let mut player = Player::new("beaten.ron");
    enter_the_cave(&mut player);
    player.press(&[Tab]);
    begin_the_battle(&mut player);
    player.hold_until(&[Space], |player| player.screen().dialogs.iter().any(|dialog| dialog.speaker == "Wren"));
    player.listen();
    assert_eq!((player.at("Wren"), player.globals().health), (vec2(-342.0, -20.0), 8));
}

#[test]
fn the_pause_menu_stops_play_but_not_the_hud() {
    let mut player = Player::new("pause.ron");
    player.press(&[Escape]);
    let frozen = player.things();
    let mut player = save_and_compare(player, "pause.ron", 5);
    assert_eq!(player.label(Label::Notice), "Loaded");
    player.hold_until(&[KeyD], |player| player.label(Label::Notice).is_empty());
    assert_eq!(player.things(), frozen);

    player.press(&[Escape]);
    player.wait(1);
    assert!(player.screen().dialogs.is_empty() && player.things() != frozen);
    player.press(&[Escape]);
    player.answer("Quit");
    assert_eq!(player.0.should_exit(), Some(AppExit::Success));
}

#[test]
fn a_missing_or_damaged_save_is_explained_and_changes_nothing() {
    let (mut player, mut undisturbed) = (Player::new("damaged.ron"), Player::new("unused.ron"));
    let path = player.0.world().resource::<SaveFile>().0.clone();
    player.press(&[F5]);
    undisturbed.wait(1);
    let save = fs::read_to_string(&path).unwrap();
    let inside_snapshot = save.len() - 60..save.len() - 52;
    let changed = [&save[..inside_snapshot.start], "////////", &save[inside_snapshot.end..]].concat();

    for (text, cause) in [(Some(&*changed), "snapshot is damaged"), (Some(&save[..40]), "1:"), (None, "os error 2")] {
        text.map_or_else(|| fs::remove_file(&path), |text| fs::write(&path, text)).unwrap();
        let complaints = player.frame(&[F9]).concat();
        assert!(complaints.contains("damaged.ron") && complaints.contains(cause), "{complaints}");
        assert_eq!(player.label(Label::Notice), "Could not load");
        player.wait(5);
        undisturbed.wait(6);
        assert_eq!(player.things(), undisturbed.things());
    }
}
