//! The way through the game, in stretches that the tests put together.

use crate::player::{LANE, Player};
use adventure::scripts::{Item, Label};
use bevy::prelude::KeyCode::{KeyA, KeyD, Space, Tab};

pub fn buy_a_sword(player: &mut Player) {
    player.visit("smith");
    player.answer(&["Buy", "Sword"]);
    assert_eq!(player.listen(), ["You are 15 coins short."]);
    player.answer(&["Back", "Goodbye"]);

    player.go_to(-400.0, LANE);
    for (x, ore) in [(-400.0, 3), (-310.0, 5), (-220.0, 7)] {
        player.walk_to(x, -100.0);
        player.press(&[Space]);
        player.hold_until(&[], |player| player.count(Item::Ore) == ore);
    }
    player.visit("smith");
    player.answer(&["Sell", "Ore x7, for 21 coins", "Buy", "Sword", "Back", "Goodbye"]);
    assert_eq!(player.label(Label::Status), "Health 8/8   6 coins");
}

pub fn enter_the_cave(player: &mut Player) {
    player.go_to(0.0, LANE);
    player.hold_until(&[KeyD], |player| player.screen().cinema_bars);
}

pub fn begin_the_battle(player: &mut Player) {
    player.walk_to(250.0, LANE);
    player.press(&[Space]);
    assert_eq!(player.dialog().speaker.text(), "Battle");
}

/// Strikes, but braces whenever the foe has wound up.
pub fn win_the_battle(player: &mut Player) {
    let warnings = ["It lifts both fists", "She dives", "A thousand little picks"];
    let mut heard = player.listen();
    while !player.screen().dialogs.is_empty() {
        let is_warned = heard.iter().any(|words| warnings.iter().any(|warning| words.starts_with(warning)));
        player.answer(&[if is_warned { "Brace" } else { "Strike" }]);
        heard = player.listen();
        assert!(!heard.iter().any(|words| words.starts_with("Everything goes dark")), "the hero has lost");
    }
}

pub fn go_down_the_mine(player: &mut Player) {
    player.hold_until(&[], |player| player.find("golem").is_none());
    player.go_to(0.0, LANE);
    player.chase("guard", "Space: Talk");
    player.answer(&["It was only the door"]);
    player.listen();
    player.leave(KeyD);
    player.hold_until(&[], |player| player.label(Label::Banner) == "Chapter 2: The Long Shift");
}

pub fn send_the_foreman_home(player: &mut Player) {
    player.visit("foreman");
    player.answer(&["Those are nice", "You do know", "Goodbye"]);
    player.leave(KeyA);
    player.visit("granny");
    player.answer(&["I met a foreman", "Mostly", "Goodbye"]);
    player.leave(KeyD);
    player.visit("foreman");
    player.answer(&["Supper"]);
    player.listen();
    player.hold_until(&[], |player| player.find("foreman").is_none());
}

pub fn open_the_gate(player: &mut Player) {
    for lever in ["copper", "silver", "iron"] {
        player.visit(lever);
    }
    player.wait(15);
    assert!(!player.globals().mine_gate_open);
    for lever in ["iron", "copper", "silver"] {
        player.visit(lever);
    }
    player.visit("mine_chest");
    player.hold_until(&[], |player| player.find("gate").is_none());
}

pub fn learn_the_lullaby(player: &mut Player) {
    player.visit("pedlar");
    player.answer(&["Buy", "Fishing rod", "Back", "Goodbye"]);
    player.go_to(-220.0, -130.0);
    player.hold_until(&[], |player| !player.screen().dialogs.is_empty());
    player.listen();

    player.go_to(60.0, -160.0);
    for _ in 0..3 {
        player.wait(30);
        player.press(&[Space]);
        player.hold_until(&[], |player| player.things().iter().any(|thing| thing.caption.text() == "NOW!"));
        player.press(&[Space]);
    }
    assert_eq!(player.listen().last().unwrap(), "The stars are your blanket, the snow is your crown");
    player.visit("ferryman");
    player.answer(&["Try the riddles", "A hole", "An echo", "A mushroom"]);
}

/// From the ferryman's menu, with the fare settled.
pub fn cross_the_lake(player: &mut Player) {
    player.answer(&["Take me across"]);
    player.wait(60);
    player.press(&[Tab]);
    player.hold_until(&[], |player| player.label(Label::Banner) == "Chapter 4: The Heart of the Hill");
}

/// Ends at the cradle's menu.
pub fn beat_the_nightmare(player: &mut Player) {
    for brazier in ["brazier_1", "brazier_2", "brazier_3"] {
        player.visit(brazier);
    }
    player.hold_until(&[], |player| player.find("nightmare").is_some() && !player.screen().cinema_bars);
    player.visit("nightmare");
    for last_words in ["THAT WAS ONLY", "but... i was only"] {
        win_the_battle(player);
        player.wait(1);
        assert!(player.words().starts_with(last_words));
    }
    player.listen();
    player.hold_until(&[], |player| player.globals().heart_nightmare_beaten);
    player.go_to(320.0, LANE);
    player.press(&[Space]);
}
