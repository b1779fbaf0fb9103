//! Cargo rebuilds a game when its scripts change, and only then.

use crate::consumer::{Consumer, Way, assert_mentions};
use std::fs;

fn started(way: Way) -> Consumer {
    let game = Consumer::new("rebuilt", way);
    game.write("scripts/case.wait", "print(Greeting)");
    game.write("scripts/deep/words.wait", "shared const Greeting = 'first'");
    assert_eq!(game.play(&["scripts"], ""), "first\n");
    assert_fresh(&game);
    game.write("scripts/deep/words.wait", "shared const Greeting = 'edited'");
    assert_eq!(game.succeed("run").stdout, "edited\n");
    assert_fresh(&game);
    game
}

#[track_caller]
fn assert_fresh(game: &Consumer) {
    let said = game.succeed("build --verbose").stderr;
    assert!(said.contains("Fresh rebuilt-") && !said.contains("Running"), "{said}");
}

#[test]
fn a_build_script_notices_every_change() {
    let game = started(Way::BuildScript);

    game.write("scripts/deep/added.wait", "print(oops)");
    assert_mentions(&game.fail("build"), &["scripts/deep/added.wait:1:7"]);
    game.write("scripts/deep/added.wait", "WaitSeconds(1 / 2)");
    assert_mentions(&game.succeed("build").stderr, &["scripts/deep/added.wait:1:"]);

    fs::rename(game.path("scripts/deep/added.wait"), game.path("scripts/deep/renamed.wait")).unwrap();
    assert_mentions(&game.succeed("build").stderr, &["scripts/deep/renamed.wait:1:"]);
    assert_fresh(&game);

    fs::remove_file(game.path("scripts/deep/words.wait")).unwrap();
    assert_mentions(&game.fail("build"), &["`Greeting`"]);
}

/// A macro cannot notice a new file.
#[test]
fn the_macro_notices_changes_to_the_files_it_read() {
    let game = started(Way::Macro);

    fs::rename(game.path("scripts/deep/words.wait"), game.path("scripts/deep/renamed.wait")).unwrap();
    assert_mentions(&game.succeed("build").stderr, &["Compiling rebuilt-"]);
    assert_fresh(&game);

    fs::remove_file(game.path("scripts/deep/renamed.wait")).unwrap();
    assert_mentions(&game.fail("build"), &["`Greeting`"]);
}
