//! A modder has the game's interface, and none of its scripts.

use crate::project::{Project, Ran, checkout};
use std::fs;

const GAME: [(&str, &str); 3] = [
    (
        "scripts/api.wait",
        "scope Game\n{\n    /// Shows it.\n    wait function Say(words: line) // secret\n}\nglobal gold = 0\n",
    ),
    (
        "scripts/game/shop.wait",
        "module Shop\nconst Tax = 2\nshared const Title = $'Games'\nconst Secret = 7\nenum Kind { Fresh }\nstate secret = 1\n
         /// What it costs.
         shared function Price(tax: int = Tax, kind: Kind = Kind.Fresh) -> int { return Secret + tax + secret }
         shared function Haggle() -> bool { Say($'A secret')  return true }
         script till { shared struct Coin { worth: int }  function Secret() { } }",
    ),
    ("scripts/game/plot.wait", "function Secret() { }"),
];

fn modder() -> Project {
    let project = Project::with(&GAME);
    project.run("docs scripts --for-pack mod").exits(0).tells("wrote 2 files");
    fs::remove_dir_all(project.path("scripts")).unwrap();
    project
}

#[test]
fn the_interface_has_what_a_pack_can_name_and_no_more() {
    let project = modder();
    let text = ["mod/.game/api.wait", "mod/.game/game/shop.wait"].map(|file| project.read(file)).concat();
    assert!(!text.to_lowercase().contains("secret"), "{text}");
    for part in
        ["/// Shows it.", "const Tax = 2", "/// What it costs.\nshared function Price", "-> bool { yield }", "Coin"]
    {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

#[test]
fn a_pack_is_checked_tested_translated_and_released() {
    let project = modder();
    let main = "global gold = 5\n\nfunction Buy() -> int\n{\n    Shop.Haggle()\n    Say($'Mine')\n    return gold - Shop.Price()\n}\n
test 'with a blank' { Assert(Buy() == 5) }\n
test 'with a mock'\n{\n    mock Shop.Price(_tax, _kind) { return 3 }\n    Assert(Buy() == 2)\n}\n";
    project.write("mod/game/main.wait", main);
    project.run("check --deny-warnings mod").exits(0).tells("1 file");
    project.run("test mod").exits(0);
    project.run("docs mod").exits(0).prints("Shop.Price");
    let interface = project.read("mod/.game/game/shop.wait");
    project.run("fmt mod").exits(0);
    assert_eq!(project.read("mod/.game/game/shop.wait"), interface);
    project.run("strings mod --locale de").exits(0);
    let catalogue = project.read("mod/locales/de.ftl");
    assert!(catalogue.contains("Mine") && !catalogue.contains("Games"), "{catalogue}");

    project.run("release 1.0 mod").exits(0).tells("kept 1 file");
    project.write("mod/game/main.wait", "global coins = 5\n");
    project.run("check mod").exits(1).tells("@was(gold)");
    project.write("mod/game/main.wait", "@was(gold) global coins = 5\nShop.Price('x')\n");
    project.run("check mod").exits(1).tells("mod/game/main.wait:2");
    project.write("mod/game/main.wait", " ".repeat(3 << 20));
    project.run("check mod").exits(1).tells("a game would refuse this pack: its scripts are past the limit");
}

#[test]
fn the_games_own_folder_is_not_made_a_pack() {
    let project = Project::with(&GAME);
    for folder in ["scripts", ".", "scripts/game"] {
        project.run(&format!("docs scripts --for-pack {folder}")).exits(2).tells("a folder of its own");
    }
}

#[test]
fn the_adventures_pack_passes_its_tests_and_is_translated() {
    let (game, project) = (checkout().join("bevy/game"), Project::with(&[]));
    for file in ["quest.wait", "actor/hermit.wait", "locales/de.ftl"] {
        project.write(format!("hermit/{file}"), fs::read(game.join("packs/hermit").join(file)).unwrap());
    }
    Ran::of(project.command("docs --for-pack hermit").arg(game.join("scripts"))).exits(0);
    project.run("check --deny-warnings hermit").exits(0);
    project.run("test hermit").exits(0).prints("2 passed");
    project.run("strings hermit --locale de --check").exits(0).tells("17 lines");
    Ran::of(project.command("strings --locale de --check").arg(game.join("scripts"))).exits(0);
}
