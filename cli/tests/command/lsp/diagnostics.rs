//! Diagnostics across buffers, files and folders, their quick fixes, and formatting.

use super::{
    API, LIBRARY, SMITH,
    client::{Editor, edited, excerpt},
    game,
};
use serde_json::json;

#[test]
fn they_follow_typing_with_exact_places() {
    let mut editor = game();
    let text = "unread = 1\r\nfunction F() { Say('😀') SetLabel('é') }\r\nfunction G() { defer { Nap(1) } }";
    let found = editor.diagnose(SMITH, text);
    let places: Vec<_> =
        found.iter().map(|one| (excerpt(text, &one["range"]), one["severity"].as_u64().unwrap())).collect();
    assert_eq!(places, [("unread".into(), 2), ("SetLabel".into(), 1), ("Nap(1)".into(), 1)]);
    assert!(found[1]["message"].as_str().unwrap().contains("\nhelp: call it in a `shared function` of scope `Menu`"));
    let private = editor.diagnose(SMITH, "Doze(1)");
    assert_eq!(editor.show(&private[0]["relatedInformation"][0]["location"]), "library.wait:5:Doze");
    assert!(editor.diagnose(SMITH, "Nap(1)").is_empty());
    editor.set(SMITH, "if gold ~= 0 then");
    editor.sees(SMITH, &["braces take the place of `then`", "write `!=`"]);
}

#[test]
fn an_unsaved_buffer_counts_for_other_files_until_it_is_closed() {
    let mut editor = game();
    editor.project.write(SMITH, "Nap(1)");
    editor.set("my scripts/library.wait", &LIBRARY.replace("Nap", "Rest"));
    editor.sees(SMITH, &["there is no function `Nap`"]);
    editor.close("my scripts/library.wait");
    editor.sees(SMITH, &[]);
}

#[test]
fn files_that_are_created_and_deleted_are_noticed() {
    let mut editor = game();
    editor.set(SMITH, "Dance()");
    editor.sees(SMITH, &["there is no function `Dance`"]);
    editor.project.write("my scripts/world/new folder/dance.wait", "shared function Dance() { print(oops) }");
    editor.sees(SMITH, &[]);
    editor.sees("my scripts/world/new folder/dance.wait", &["`oops`"]);
    std::fs::remove_dir_all(editor.project.path("my scripts/world")).unwrap();
    editor.sees("my scripts/world/new folder/dance.wait", &[]);
    editor.sees(SMITH, &["there is no function `Dance`"]);
    editor.project.write("my scripts/latin.wait", b"print('\xe9')");
    let shown = editor.receive(|message| message["method"] == "window/showMessage");
    assert!(shown["params"]["message"].as_str().unwrap().contains("latin.wait` is not UTF-8"));
}

#[test]
fn script_folders_are_found_and_kept_apart() {
    let mut editor = Editor::on(&[
        (".git/HEAD", ""),
        ("crate/Cargo.toml", "[package]\nbuild = 'make.rs'"),
        ("crate/make.rs", "use waitscript_compiler::build; fn main() { build(r\"../assets/logic\") }"),
        ("assets/logic/a.wait", "shared function Same() { print(one) }"),
        ("assets/logic/b/b.wait", "Same()"),
        ("mod/Scripts/a.wait", "shared function Same() { print(two) }"),
        ("design/api.wait", API),
        ("loose/a.wait", "shared function Same() { }"),
    ]);
    editor.sees("assets/logic/a.wait", &["`one`"]);
    editor.sees("mod/Scripts/a.wait", &["`two`"]);
    for (name, text, errors) in [
        ("assets/logic/b/b.wait", "Same()", 0),
        ("mod/Scripts/b.wait", "Same()", 0),
        ("design/npc/a.wait", "Say('a')", 0),
        ("loose/b.wait", "Same()", 1),
        ("mod/Scripts/.backup.wait", "Same()", 1),
        ("untitled:Untitled-1", "Same()", 1),
    ] {
        assert_eq!(editor.diagnose(name, text).len(), errors, "{name}");
    }
    editor.close("untitled:Untitled-1");
    editor.sees("untitled:Untitled-1", &[]);
}

#[test]
fn quick_fixes_mend_the_mistake() {
    let mut editor = game();
    for (text, mended) in [
        ("Say('😀') ‸Sya('a')", "Say('😀') Say('a')"),
        ("‸gold = 1", "global.gold = 1"),
        ("‸local x = 1 print(x)", "var x = 1 print(x)"),
        ("‸var x: int? = nil print(x)", "var x: int? = none print(x)"),
        ("‸print(self)", "print(this)"),
        ("‸IsNight", "IsNight()"),
        ("‸Say(“it's”)", "Say(\"it's\")"),
        ("‸-- note", "// note"),
        ("‸gold++", "gold += 1"),
        ("‸if (not IsNight()) { }", "if (! IsNight()) { }"),
        ("‸if (true) { } elseif (false) { }", "if (true) { } else if (false) { }"),
        ("‸if gold > 0 { }", "if (gold > 0) { }"),
        ("‸if gold ~= 0 then\n    yield\nend", "if (gold != 0) {\n    yield\n}"),
        ("‸print([1].length)", "print([1].Len())"),
        ("‸print([1].size())", "print([1].Len())"),
        ("‸x = 1", "_x = 1"),
        ("‸print(\u{200b}1)", "print(1)"),
        (
            "‸switch (Mood.Calm)\r\n{\r\n    case Mood.Calm { }\r\n}",
            "switch (Mood.Calm)\r\n{\r\n    case Mood.Calm { }\r\n    case Mood.Angry { }\r\n}",
        ),
        ("‸Doze(1)", "Doze(1)"),
    ] {
        let mut current = text.to_owned();
        for _ in 0..3 {
            let all = json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 9, "character": 0 } });
            let fixes = editor.ask_with(
                "codeAction",
                SMITH,
                &current,
                json!({ "range": all, "context": { "diagnostics": [] } }),
            );
            fixes["result"].get(0).inspect(|fix| editor.apply(&fix["edit"]));
            current = editor.text(SMITH);
        }
        assert_eq!(current, mended);
        assert_eq!(editor.diagnose(SMITH, mended), [json!(null); 0], "{text}");
    }
    assert!(editor.text("my scripts/library.wait").contains("\nshared function Doze"));
    assert_eq!(editor.ask("codeAction", SMITH, "Sya('a')\n‸"), json!([]));
    assert_eq!(editor.ask("codeAction", SMITH, "Sya('a')‸\n")[0]["title"], "Change to `Say`");
}

#[test]
fn formatting_keeps_line_endings_and_leaves_broken_text_alone() {
    let mut editor = game();
    for (text, formatted) in [
        ("if(true){\r\nSay( '😀' )}", "if (true)\r\n{\r\n    Say('😀')\r\n}\r\n"),
        ("\u{feff}Say( '😀' )", "\u{feff}Say('😀')\n"),
    ] {
        assert_eq!(edited(text, &editor.ask("formatting", SMITH, text)), formatted);
        assert_eq!(editor.ask("formatting", SMITH, formatted), json!([]));
    }
    assert_eq!(editor.ask("formatting", SMITH, "if(true){"), json!(null));
}
