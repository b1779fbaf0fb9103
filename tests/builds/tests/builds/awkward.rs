//! The folders in `awkward`: each `case.wait` checks itself with `Assert`, and prints the folder's name at its end.

use crate::consumer::{Consumer, Way, copy_folder, fixture};

fn check(way: Way) {
    let game = Consumer::new("awkward", way);
    copy_folder(&fixture("awkward"), &game.path(""));
    assert_eq!(game.play(&["text", "foreign", "flow"], ""), "text\nforeign\nflow\n");
}

#[test]
fn through_a_build_script() {
    check(Way::BuildScript);
}

#[test]
fn through_the_macro() {
    check(Way::Macro);
}

/// These are not fixtures, since not every system can check them out.
#[cfg(unix)]
#[test]
fn file_names() {
    let names = [
        "2nd-floor",
        "it's \"here\"",
        "a*",
        "*b",
        "back\\slash",
        "line\nbreak",
        "`tick`",
        "{brace}",
        "dots.in.name",
        "\u{202e}lanif",
        "🚪",
        "x²",
        "é/é",
        "дверь",
        "门",
        "٣",
        "ǅ",
        "ß",
        "İ",
        "ⅷ",
        "\u{301}x",
        "ⓐ",
        "folder*/*file",
    ];
    for way in [Way::BuildScript, Way::Macro] {
        let (game, mut calls) = (Consumer::new("files", way), String::new());
        for (index, name) in names.iter().enumerate() {
            let script = format!("state n = {index} shared function F{index}() -> int {{ yield return n }}");
            game.write(&format!("scripts/{name}.wait"), &script);
            calls += &format!("Assert(F{index}() == {index})\n");
        }
        game.write("scripts/case.wait", &format!("{calls}print('done')"));
        assert_eq!(game.play(&["scripts"], "const _: fn() -> scripts::Start = scripts::_2nd_floor::f0;"), "done\n");
    }
}
