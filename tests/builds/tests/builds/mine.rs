//! The example game, both ways in.

use crate::consumer::{Consumer, Way, copy_folder, repository};
use std::fs;

/// A quarter of a second is 15 frames, and the roof falls after 36.
const SHOWN: &str = "\
-- A vein, by hand
frame   0  dialog: Too hard to dig by hand
frame   0  no script is left
-- The same vein, with the drill
frame   0  Entity#1 drops 1 Ore at (4, 2)
frame  15  Entity#1 drops 1 Ore at (4, 2)
frame  30  Entity#1 drops 1 Ore at (4, 2)
frame  45  Entity#1 drops 1 Ore at (4, 2)
frame  60  Entity#1 drops 1 Ore at (4, 2)
frame  75  Entity#1 vanishes
frame  75  Entity#1 is worked out
frame  75  no script is left
-- Another vein, destroyed halfway
frame   0  Entity#2 drops 1 Ore at (9, 5)
frame   0  the roof rumbles
frame  15  Entity#2 drops 1 Ore at (9, 5)
frame  30  Entity#2 drops 1 Ore at (9, 5)
frame  36  Entity#2 vanishes
frame  36  Entity#2 is cut short, and cleans up
frame  36  no script is left
frame  36  label ore: 8 ore
";

fn mine(way: Way) -> Consumer {
    let game = Consumer::new("mine", way);
    for folder in ["scripts", "src"] {
        copy_folder(&repository().join("examples/mine").join(folder), &game.path(folder));
    }
    game
}

#[test]
fn through_its_build_script() {
    let game = mine(Way::BuildScript);
    game.write("build.rs", &fs::read_to_string(repository().join("examples/mine/build.rs")).unwrap());
    assert_eq!(game.succeed("run").stdout, SHOWN);
}

#[test]
fn through_the_macro() {
    let game = mine(Way::Macro);
    let main = fs::read_to_string(game.path("src/main.rs")).unwrap();
    game.write("src/main.rs", &main.replace("include_scripts!", "script!"));
    assert_eq!(game.succeed("run").stdout, SHOWN);
}
