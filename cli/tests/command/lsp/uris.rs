//! URIs as editors write them.

use super::client::{Editor, each};
use serde_json::{Value, json};

/// Gives the diagnostics, which must come under this very spelling.
#[track_caller]
fn open(editor: &mut Editor, uri: &str, text: &str) -> Value {
    let document = json!({ "uri": uri, "version": 1, "languageId": "waitscript", "text": text });
    editor.notify("textDocument/didOpen", json!({ "textDocument": document }));
    let mut published =
        editor.receive(|message| message["method"] == "textDocument/publishDiagnostics")["params"].take();
    assert_eq!(published["uri"], uri);
    published["diagnostics"].take()
}

#[test]
fn a_buffer_that_names_a_folder_is_checked_alone() {
    let mut editor = Editor::on(&[("notes/library.wait", "shared function Elsewhere() { }")]);
    let uri = editor.uri("notes").to_string();
    let diagnostics = open(&mut editor, &uri, "Elsewhere()");
    assert!(diagnostics[0]["message"].as_str().unwrap().contains("`Elsewhere`"), "{diagnostics}");
    assert_eq!(editor.request("workspace/symbol", json!({ "query": "Elsewhere" }))["result"], json!([]));
}

#[test]
fn neovims_unnamed_buffer_gets_answers_but_no_diagnostics() {
    let mut editor = Editor::on(&[]);
    let text = "function Here() { Elsewhere() }";
    let document = json!({ "uri": "file://", "version": 0, "languageId": "waitscript", "text": text });
    editor.notify("textDocument/didOpen", json!({ "textDocument": document }));
    // Buffers are checked in the order of their URIs, so `open` would meet diagnostics for the unnamed one first.
    assert_eq!(open(&mut editor, "untitled:1", "yield"), json!([]));
    let symbols = editor.request("workspace/symbol", json!({ "query": "" }))["result"].take();
    assert_eq!((each(&symbols, "name"), &symbols[0]["location"]["uri"]), (vec!["Here"], &json!("file://")));
}

#[test]
fn spellings_of_a_uri_are_one_buffer_which_keeps_the_one_it_was_opened_by() {
    for is_file in [true, false] {
        let mut editor = Editor::on(&[]);
        let start = if is_file { editor.uri("scripts/").to_string() } else { "untitled:".into() };
        let (opened, other) = (format!("{start}%c3%a9%40%281%29.wait"), format!("{start}%C3%A9@(1).wait"));
        assert_eq!(open(&mut editor, &opened, "var x = 1 print(x)"), json!([]));
        let at =
            json!({ "textDocument": { "uri": other }, "position": { "line": 0, "character": 16 }, "newName": "y" });
        assert_eq!(editor.request("textDocument/definition", at.clone())["result"]["uri"], opened);
        let renamed = editor.request("textDocument/rename", at);
        assert_eq!(renamed["result"]["changes"][&opened].as_array().map(Vec::len), Some(2), "{renamed}");
    }
}
