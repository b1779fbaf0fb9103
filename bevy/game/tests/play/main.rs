mod player;
mod walkthrough;

use adventure::{
    scripts::{Item, Label, heart::Ending},
    things::Layer,
};
use bevy::{
    prelude::{
        KeyCode::{Escape, F5, F9, KeyA, KeyD, KeyL, Space, Tab},
        *,
    },
    time::TimeUpdateStrategy,
};
use player::{LANE, Player};
use std::{fs, time::Duration};
use waitscript::Line;
use walkthrough::*;

fn bullets(player: &mut Player) -> usize {
    player.things().iter().filter(|thing| thing.layer == Layer::Effects && thing.size != Vec2::ZERO).count()
}

/// Saves now. Then the game that plays on, that game after loading, and a new one that loads must all be alike in each
/// of the next frames. Gives the new one.
fn save_and_compare(mut player: Player, save: &str, frames: usize) -> Player {
    let film = |player: &mut Player, key| {
        let frame = |index| {
            player.press(if index == 0 { std::slice::from_ref(&key) } else { &[] });
            let shown = (player.label(Label::Subtitle), player.screen().cinema_bars);
            let dialogs: Vec<_> = player.screen().dialogs.iter().map(|dialog| dialog.words.clone()).collect();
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
fn scripts() {
    waitscript::test_scripts("scripts")
}

#[test]
fn the_game_can_be_played_to_its_best_ending_with_every_side_quest() {
    let mut player = Player::new("best.ron");
    player.visit("granny");
    player.answer(&["Can I help", "Goodbye"]);
    buy_a_sword(&mut player);
    for hen in ["hen_1", "hen_2", "hen_3"] {
        player.chase(hen, "Space: Pick up");
    }
    player.visit("granny");
    player.answer(&["Your hens", "Goodbye"]);
    assert_eq!(player.label(Label::Goal), "Deal with whatever is in the cave");

    enter_the_cave(&mut player);
    player.press(&[Tab]);
    begin_the_battle(&mut player);
    player.press(&[KeyL]);
    assert_eq!(player.words(), "Der Golem hat noch 14 Kraft.");
    assert_eq!(player.answers().last().unwrap(), "Zurueckweichen");
    player.answer(&["In Deckung"]);
    assert_eq!(player.listen(), ["Er schlaegt nach dir. Du haeltst stand."]);
    player.press(&[KeyL]);
    win_the_battle(&mut player);
    go_down_the_mine(&mut player);

    send_the_foreman_home(&mut player);
    open_the_gate(&mut player);
    player.go_to(-300.0, -100.0);
    player.press(&[Space]);
    player.hold_until(&[], |player| player.count(Item::Gem) == 2);
    player.visit("mole");
    player.answer(&["That is the clapper", "Offer two gems"]);
    player.listen();
    player.leave(KeyD);

    learn_the_lullaby(&mut player);
    cross_the_lake(&mut player);
    beat_the_nightmare(&mut player);
    player.answer(&["Sing", "Hush", "The stars", "And morning"]);
    player.hold_until(&[], |player| player.label(Label::Subtitle).starts_with("Granny Moss lays two plates"));
    player.hold_until(&[], |player| player.label(Label::Banner) == "The End");
    assert_eq!(player.globals().heart_ending, Some(Ending::Soothed));
    assert_eq!(player.globals().journal.iter().filter(|(_, quest)| quest.done).count(), 7);
}

#[test]
fn a_save_of_the_kept_release_can_be_played_to_the_other_ending() {
    let mut player = Player::new("kept.ron");
    fs::write(player.save_file(), include_str!("1.0.ron")).unwrap();
    player.press(&[F9]);
    assert_eq!(player.words(), "The golem has 8 strength left.");
    assert_eq!(player.globals().purse, 6, "it was `gold` then");
    player.answer(&["Brace"]);
    player.listen();
    assert_eq!(player.answers(), ["Strike", "Brace", "Back away"], "this battle goes on in the kept code");
    win_the_battle(&mut player);
    go_down_the_mine(&mut player);

    open_the_gate(&mut player);
    player.visit("mole");
    player.answer(&["Fight", "Size it up"]);
    assert_eq!(player.listen(), ["It has an eye on your purse."], "the next battle has today's");
    win_the_battle(&mut player);
    player.wait(1);
    player.listen();
    player.leave(KeyD);

    player.visit("pedlar");
    player.answer(&["Buy", "Tonic, for 4 coins", "Back", "Goodbye"]);
    player.visit("ferryman");
    player.answer(&["Pay the fare"]);
    cross_the_lake(&mut player);
    beat_the_nightmare(&mut player);
    player.answer(&["Hang the clapper", "Ring it"]);
    player.hold_until(&[Tab], |player| player.label(Label::Banner) == "The End");
    assert_eq!(player.globals().heart_ending, Some(Ending::Woken));
    assert_eq!(player.screen().view, Vec2::ZERO, "the skipped epilogue has brought the hero home");
}

#[test]
fn the_pack_adds_a_quest_and_its_saves_load_without_it() {
    let mut player = Player::with_packs("pack.ron", "packs");
    assert!(!player.0.world().resource::<adventure::Scripts>().is_reloaded());
    player.visit("hermit");
    player.answer(&["I will fetch"]);
    buy_a_sword(&mut player);
    player.press(&[F5]);

    let mut without = Player::new("pack.ron");
    let complaints = without.frame(&[F9]).concat();
    assert!(complaints.contains("the pack `hermit` is missing"), "{complaints}");
    assert_eq!(without.count(Item::Sword), 1);

    let mut player = Player::with_packs("pack.ron", "packs");
    player.press(&[F9]);
    assert_eq!(player.things().iter().filter(|thing| thing.id == "hermit").count(), 1);
    player.visit("smith");
    player.answer(&["Buy", "Kettle, for 3 coins", "Back", "Goodbye"]);
    player.press(&[KeyL]);
    assert_eq!(player.label(Label::Goal), "Bring dem Einsiedler den Kessel");
    player.visit("hermit");
    player.answer(&["Brennnessel"]);
    player.listen();
    assert_eq!(player.label(Label::Status), "Leben 9/9   3 Muenzen");
}

#[test]
fn the_font_has_every_letter_of_the_german() {
    let mut player = Player::new("german.ron");
    player.press(&[KeyL]);
    assert_eq!(player.label(Label::Status), "Leben 8/8   0 Muenzen");
    assert_eq!(player.read(&"Öffnen, TÜR".into()), "Oeffnen, TUER");
    for row in include_str!("../../locales/de.ftl").lines() {
        assert!(player.read(&Line::from(row)).is_ascii(), "{row}");
    }
}

#[test]
fn a_load_goes_on_alike_in_the_cutscene_and_in_the_battle() {
    let mut player = Player::new("alike.ron");
    enter_the_cave(&mut player);
    player.hold_until(&[KeyA], |player| player.label(Label::Subtitle) == "The floor begins to shake.");
    assert_eq!(player.at("hero"), vec2(130.0, LANE), "the keys do not move the hero");
    player.wait(20);
    let mut player = save_and_compare(player, "alike.ron", 130);
    assert!(player.globals().village_golem_awake && !player.screen().cinema_bars && bullets(&mut player) > 0);

    begin_the_battle(&mut player);
    player.wait(1);
    let frozen = player.things();
    let mut player = save_and_compare(player, "alike.ron", 5);
    player.answer(&["Strike"]);
    assert_eq!(player.listen()[0], "Your fist does 1. A sword would help.");
    assert_eq!(player.things(), frozen, "the world stands still");
}

#[test]
fn the_guard_stops_to_talk_and_walks_on_from_there() {
    let mut player = Player::new("guard.ron");
    player.walk_to(-60.0, LANE);
    player.press(&[Space]);
    let stopped = player.at("guard");
    player.wait(30);
    assert_eq!(player.at("guard"), stopped);
    assert!(player.listen()[0].starts_with("Halt!"));
    player.wait(10);
    let walked = stopped.y - player.at("guard").y;
    assert!((19.0..23.0).contains(&walked), "{walked}");
}

#[test]
fn walls_hold_even_in_long_frames() {
    let mut player = Player::new("walls.ron");
    player.0.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(250)));
    (0..20).for_each(|_| player.press(&[KeyA]));
    assert!((-460.0..-400.0).contains(&player.at("hero").x));
}

#[test]
fn a_skipped_cutscene_cleans_up_and_keeps_its_effect() {
    let mut player = Player::new("skip.ron");
    enter_the_cave(&mut player);
    player.hold_until(&[], |player| player.at("golem") != vec2(310.0, LANE));
    player.press(&[Tab]);
    assert!(player.globals().village_golem_awake && !player.screen().cinema_bars);
    assert_eq!((player.label(Label::Subtitle), player.at("golem")), (String::new(), vec2(310.0, LANE)));
    player.walk_to(0.0, LANE);
    player.walk_to(130.0, LANE);
}

#[test]
fn a_beaten_hero_wakes_at_home() {
    let mut player = Player::new("beaten.ron");
    enter_the_cave(&mut player);
    player.press(&[Tab]);
    begin_the_battle(&mut player);
    player.hold_until(&[Space], |player| player.screen().dialogs.iter().any(|it| it.speaker.text() == "Wren"));
    player.listen();
    assert_eq!((player.at("hero"), player.globals().health), (vec2(-342.0, LANE), 8));
}

#[test]
fn the_pause_menu_stops_play_but_not_the_hud() {
    let mut player = Player::new("pause.ron");
    player.press(&[Escape]);
    let frozen = player.things();
    let mut player = save_and_compare(player, "pause.ron", 5);
    assert_eq!(player.label(Label::Keys), "Loaded");
    player.hold_until(&[KeyD], |player| player.label(Label::Keys).starts_with("Arrows"));
    player.answer(&["Read the journal", "A good night"]);
    assert_eq!(player.listen(), ["Ask Granny Moss about the noise"]);
    assert_eq!(player.things(), frozen);

    player.press(&[Escape]);
    player.wait(1);
    assert!(player.screen().dialogs.is_empty() && player.things() != frozen);
    player.press(&[Escape]);
    player.answer(&["Quit"]);
    assert_eq!(player.0.should_exit(), Some(AppExit::Success));
}

#[test]
fn a_missing_or_damaged_save_is_explained_and_changes_nothing() {
    let (mut player, mut undisturbed) = (Player::new("damaged.ron"), Player::new("unused.ron"));
    let path = player.save_file();
    player.press(&[F5]);
    undisturbed.wait(1);
    let save = fs::read_to_string(&path).unwrap();
    let inside_snapshot = save.len() - 60..save.len() - 52;
    let changed = [&save[..inside_snapshot.start], "////////", &save[inside_snapshot.end..]].concat();

    for (text, cause) in [(Some(&*changed), "snapshot is damaged"), (Some(&save[..40]), "1:"), (None, "os error 2")] {
        text.map_or_else(|| fs::remove_file(&path), |text| fs::write(&path, text)).unwrap();
        let complaints = player.frame(&[F9]).concat();
        assert!(complaints.contains("damaged.ron") && complaints.contains(cause), "{complaints}");
        assert_eq!(player.label(Label::Keys), "Could not load");
        player.wait(5);
        undisturbed.wait(6);
        assert_eq!(player.things(), undisturbed.things());
    }
}
