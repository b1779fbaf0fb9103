//! Definitions, references and renaming.

use super::{API, LIBRARY, SMITH, client::Editor, game};
use serde_json::json;

#[test]
fn definitions_are_found_in_any_file() {
    let mut editor = game();
    for (text, expected) in [
        ("Sa‸y('a')", "api.wait:13:Say"),
        ("spawn Walk‸To(vec2(0, 0))", "api.wait:14:WalkTo"),
        ("Say('a', mo‸od: Mood.Calm)", "api.wait:13:mood"),
        ("print(Mood.An‸gry)", "api.wait:2:Angry"),
        ("print(WaitFor(Hit).dam‸age)", "api.wait:7:damage"),
        ("function OnT‸alk(t: string) { }", "api.wait:18:OnTalk"),
        ("function OnTalk(t: string) { }\nOnT‸alk('a')", "smith é.wait:1:OnTalk"),
        ("in Wor‸ld", "api.wait:4:World"),
        ("this.OnT‸alk('a')", "api.wait:18:OnTalk"),
        ("module Mines\nglobal stage = 0\nMines.sta‸ge = 1", "smith é.wait:2:stage"),
        ("enum Prize { Gold(amount: int) }\nswitch (Prize.Gold(1)) { case Go‸ld(_) { } }", "smith é.wait:1:Gold"),
        ("test 'it' { mock IsNi‸ght() { return true } }", "api.wait:6:IsNight"),
        ("test 'it' { var dark = true\nmock IsNight() { return da‸rk } }", "smith é.wait:1:dark"),
        ("function M(o: [line]) -> int { return 0 }\nchoose ‸M { option 'a' { } }", "smith é.wait:1:M"),
        ("n = 1\nprint($'{‸n:plural(other: \"#\")}')", "smith é.wait:1:n"),
        ("jump Na‸p(1)", "library.wait:4:Nap"),
        ("var l: Lo‸ot? = none", "api.wait:3:Loot"),
        ("global.go‸ld = 1", "library.wait:2:gold"),
        ("if (Na‸p(", "library.wait:4:Nap"),
        ("if (true) { x = 1 }\r\nSay('😀') x = 2\r\nSay('😀 {‸x}')", "smith é.wait:2:x"),
        ("\u{feff}x = 2 print(‸x)", "smith é.wait:1:x"),
    ] {
        let location = editor.ask("definition", SMITH, text);
        assert!(location.is_object(), "{text}");
        assert_eq!(editor.show(&location), expected, "{text}");
    }
    assert_eq!(editor.ask("definition", SMITH, "pri‸nt(1)"), json!(null));
}

#[test]
fn references_tell_namesakes_apart() {
    let mut editor = game();
    let text = "Nap(sec‸onds: 1)\nseconds = 2\nprint(seconds)";
    let found = editor.ask("references", SMITH, text);
    let shown: Vec<_> = found.as_array().unwrap().iter().map(|location| editor.show(location)).collect();
    assert_eq!(shown, ["library.wait:4:seconds", "library.wait:4:seconds", "smith é.wait:1:seconds"]);
    let uses = editor.ask_with("references", SMITH, text, json!({ "context": { "includeDeclaration": false } }));
    assert_eq!(uses["result"].as_array().unwrap()[..], found.as_array().unwrap()[1..]);
    let lit = editor.ask("documentHighlight", SMITH, "Nap(seconds: 1)\nseconds = 2\nprint(sec‸onds)");
    assert_eq!(lit.as_array().unwrap().iter().map(|one| &one["range"]["start"]["line"]).collect::<Vec<_>>(), [1, 2]);
}

#[test]
fn renaming_changes_every_use() {
    for (text, old, new) in [
        ("go‸ld += 1\r\nSay('😀 {gold} {global.gold}')", "gold", "münzen"),
        ("function On‸Talk(t: string) { }", "OnTalk", "OnChat"),
        ("l = Loot('a', count: 2)\nl.cou‸nt += 1\nprint(l)", "count", "amount"),
        ("function F(m: [Mo‸od]) { print(m == [Mood.Calm]) }", "Mood", "Temper"),
        ("for (h in Events(H‸it)) { Emit(Hit(this, h.damage)) }", "Hit", "Struck"),
        ("test 'it' { mock IsNi‸ght() { return true } Assert(IsNight()) }", "IsNight", "IsDark"),
        ("skippable (H‸it) { yield }", "Hit", "Struck"),
        ("in Wo‸rld", "World", "Land"),
        ("enum Prize { Gem(carats: int) }\nprint(Prize.Gem(car‸ats: 1))", "carats", "weight"),
        ("for (k‸ee, v in [1: 2]) { print([v].Map(x => x + kee)) }", "kee", "key"),
    ] {
        let mut editor = game();
        assert!(editor.ask("prepareRename", SMITH, text)["start"].is_object());
        let edit = editor.ask_with("rename", SMITH, text, json!({ "newName": new }));
        editor.apply(edit.get("result").unwrap_or_else(|| panic!("{edit}")));
        for (name, before) in [(SMITH, text), ("my scripts/api.wait", API), ("my scripts/library.wait", LIBRARY)] {
            assert_eq!(editor.text(name), before.replace('‸', "").replace(old, new));
        }
    }
}

#[test]
fn a_scope_that_a_folder_is_named_after_is_not_renamed() {
    let mut editor = game();
    editor.ask("hover", SMITH, "Sa‸y('hello')");
    let api = API.replace("scope Npc", "scope N‸pc");
    let response = editor.ask_with("rename", "my scripts/api.wait", &api, json!({ "newName": "Person" }));
    assert!(response["error"]["message"].as_str().is_some_and(|message| message.contains("folder")), "{response}");
}

#[test]
fn a_rename_that_would_change_the_meaning_is_refused() {
    let mut editor = game();
    for (text, new, why) in [
        ("pri‸nt(1)", "show", "`print` is built in"),
        ("‸a = 1 print(a)", "while", "reserved word"),
        ("‸a = 1 print(a)", "b c", "not a name"),
        ("‸a = 1 b = 2 print(a + b)", "b", "mean something else"),
        ("var ‸a = 1 print(a + gold)", "gold", "mean something else"),
        ("function ‸F(x: int) { } print(Abs(1))", "Abs", "with that name"),
        ("‸Nap(1)", "IsNight", "declared twice"),
        ("in N‸pc", "Menu", "with that name"),
        ("‸a = 1\nprint(a a)", "b", "smith é.wait:2:7"),
    ] {
        let response = editor.ask_with("rename", SMITH, text, json!({ "newName": new }));
        assert!(
            response["error"]["message"].as_str().is_some_and(|message| message.contains(why)),
            "{text}: {response}"
        );
    }
}

#[test]
fn a_rename_is_refused_while_a_mistake_in_another_file_hides_a_use() {
    let stats = "shared struct Stats { h‸p: int }";
    let get = |result: &str| format!("shared function Get() -> {result} {{ return Stats(1) }}");
    let mut editor = Editor::on(&[("scripts/x.wait", "print(Get().hp)"), ("scripts/y.wait", &get("Stast"))]);
    let response = editor.ask_with("rename", "scripts/stats.wait", stats, json!({ "newName": "health" }));
    let message = response["error"]["message"].as_str().unwrap_or_else(|| panic!("{response}"));
    assert!(message.contains("x.wait:1:13") && message.contains("y.wait:1:26"), "{message}");

    // A mistake that hides nothing is no obstacle.
    editor.set("scripts/y.wait", &(get("Stats") + "\nconst Broken = missing"));
    let response = editor.ask_with("rename", "scripts/stats.wait", stats, json!({ "newName": "health" }));
    editor.apply(response.get("result").unwrap_or_else(|| panic!("{response}")));
    assert_eq!(editor.text("scripts/x.wait"), "print(Get().health)");
}

#[test]
fn only_locals_are_renamed_while_a_file_cannot_be_read() {
    let mut editor = Editor::uninitialized(&[("scripts/a.wait", "")]);
    editor.project.write("scripts/latin.wait", b"print(gold) // caf\xe9");
    editor.request("initialize", json!({ "rootUri": editor.uri(""), "capabilities": {} }));
    let mut rename = |text| editor.ask_with("rename", "scripts/a.wait", text, json!({ "newName": "coins" }));
    let response = rename("global go‸ld = 1");
    assert!(response["error"]["message"].as_str().is_some_and(|message| message.contains("latin.wait")), "{response}");
    let response = rename("var go‸ld = 1 print(gold)");
    assert!(response["result"]["changes"].is_object(), "{response}");
}

#[test]
fn a_definition_is_found_in_a_library() {
    let mut editor = Editor::on(&crate::libraries::FILES);
    let location = editor.ask("definition", "game/scripts/door/cellar.wait", "Op‸en()");
    assert_eq!(editor.show(&location), "common.wait:3:Open");
}
