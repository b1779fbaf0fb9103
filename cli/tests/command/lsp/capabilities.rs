//! An editor that declares no capabilities gets only what the first version of the protocol has.

use super::{
    API,
    client::{Editor, each},
};
use serde_json::{Value, json};

const NPC: &str = "scripts/npc/a.wait";

fn plain_editor() -> Editor {
    Editor::capable_of(json!({}), &[("scripts/api.wait", API)])
}

fn named<'a>(list: &'a Value, key: &str, name: &str) -> &'a Value {
    list.as_array().unwrap().iter().find(|item| item[key] == name).unwrap()
}

#[test]
fn docs_are_plain_text() {
    let mut editor = plain_editor();
    let docs = "Shows a line *now*.\n\nA function of the game, in scope Npc. Does not wait.";
    let hover = format!("function Say(line: string, mood: Mood = Mood.Calm)\n\n{docs}");
    assert_eq!(editor.ask("hover", NPC, "S‸ay('a')")["contents"], json!({ "kind": "plaintext", "value": hover }));
    assert_eq!(named(&editor.ask("completion", NPC, "S‸"), "label", "Say")["documentation"], docs);
    assert_eq!(editor.ask("hover", NPC, "yield ‸ "), Value::Null);
}

#[test]
fn parameters_are_named_by_their_text() {
    let help = plain_editor().ask("signatureHelp", NPC, "WalkTo(‸");
    let signature = &help["signatures"][0];
    assert_eq!(signature["parameters"], json!([{ "label": "spot: vec2", "documentation": "Where to." }]));
    assert_eq!((&help["activeParameter"], signature.get("activeParameter")), (&json!(0), None));
}

#[test]
fn completions_have_the_first_kinds_and_no_label_details() {
    let items = plain_editor().ask("completion", NPC, "var x = 1\n‸");
    assert_eq!(named(&items, "label", "WalkTo").get("labelDetails"), None);
    assert!(items.as_array().unwrap().iter().all(|item| item["kind"].as_u64().unwrap() <= 18), "{items}");
    assert_eq!(plain_editor().ask("completion", NPC, "print(Mood.‸")[0]["kind"], 12);
}

#[test]
fn symbols_are_a_flat_list_of_the_first_kinds() {
    let mut editor = plain_editor();
    let symbols = editor.ask("documentSymbol", NPC, "struct Bag { size: int }\nenum Way { Up }");
    assert_eq!(each(&symbols, "name"), ["Bag", "size", "Way", "Up"]);
    assert_eq!(each(&symbols, "containerName"), ["npc/a", "Bag", "npc/a", "Way"]);
    assert_eq!((&symbols[0]["kind"], editor.show(&symbols[3]["location"])), (&json!(5), "a.wait:2:Up".into()));
    assert_eq!(editor.request("workspace/symbol", json!({ "query": "Bag" }))["result"][0]["kind"], 5);
}

#[test]
fn what_needs_a_capability_is_offered_only_with_it() {
    let twice = "function F() { }\nfunction F() { }";
    for (mut editor, is_capable) in [(plain_editor(), false), (Editor::on(&[("scripts/api.wait", API)]), true)] {
        assert_eq!(editor.capabilities["renameProvider"].is_object(), is_capable);
        assert_eq!(editor.capabilities["codeActionProvider"] != false, is_capable);
        assert_eq!(editor.ask("codeAction", NPC, "Sya‸('a')") != json!([]), is_capable);
        assert_eq!(editor.diagnose(NPC, twice)[0].get("relatedInformation").is_some(), is_capable);
    }
}

#[test]
fn a_rename_offers_a_was_to_an_editor_that_can_ask() {
    let asks = json!({ "workspace": { "workspaceEdit": { "documentChanges": true, "changeAnnotationSupport": {} } } });
    let mut editor = Editor::capable_of(asks, &[("scripts/api.wait", API)]);
    for (marked, renamed) in [
        ("state ‸a = 0  print(a)", "@was(a) state b = 0  print(b)"),
        ("@was(x) shared function ‸A() { }", "@was(A, x) shared function b() { }"),
        ("struct S { ‸a: int }", "struct S { @was(a) b: int }"),
    ] {
        let edit = &editor.ask_with("rename", NPC, marked, json!({ "newName": "b" }))["result"];
        let edits = &edit["documentChanges"][0]["edits"];
        assert_eq!(edit["changeAnnotations"][edits[0]["annotationId"].as_str().unwrap()]["needsConfirmation"], true);
        assert_eq!(super::client::edited(&editor.text(NPC), edits), renamed);
    }
}
