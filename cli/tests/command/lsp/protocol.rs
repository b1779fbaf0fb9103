use super::{SMITH, client::Editor, game};
use serde_json::json;

#[test]
fn malformed_messages_leave_the_server_running() {
    let mut editor = game();
    for (body, code) in [("{ not json", -32700), ("[1]", -32600), ("7", -32600), (r#"{"id":"a"}"#, -32600)] {
        editor.send(body);
        assert_eq!(editor.receive(|message| message.get("error").is_some())["error"]["code"], code, "{body}");
    }
    for header in ["Content-Length: many", "Content-Length: 1"] {
        editor.write_raw(&format!("{header}\r\n\r\n{{}}"));
        assert_eq!(editor.receive(|message| message.get("error").is_some())["error"]["code"], -32700);
    }
    assert_eq!(editor.request("textDocument/dance", json!({}))["error"]["code"], -32601);
    assert_eq!(editor.request("textDocument/hover", json!({ "position": "top" }))["error"]["code"], -32602);
    let closed =
        json!({ "textDocument": { "uri": editor.uri("closed.wait") }, "position": { "line": 0, "character": 0 } });
    assert_eq!(editor.request("textDocument/hover", closed)["error"]["code"], -32803);
    editor.notify("textDocument/didOpen", json!(3));
    editor.receive(|message| message["method"] == "window/logMessage");
    // Past the end of the line, past the end of the file, and in the middle of a character.
    for (line, character, is_on_name) in [(0, 999, true), (999, 0, true), (0, 6, false)] {
        let position = json!({ "position": { "line": line, "character": character } });
        assert_eq!(editor.ask_with("hover", SMITH, "x = '😀' y = x", position)["result"].is_object(), is_on_name);
    }
}

#[test]
fn scripts_at_the_limits_get_answers() {
    let mut editor = game();
    let nested = format!("x = {}gold.‸{}", "(".repeat(120), ")".repeat(120));
    for text in [nested, "(".repeat(5000) + "‸", "a.".repeat(5000) + "‸", "'{".repeat(500) + "‸", "\0‸".into()]
    {
        for method in [
            "completion",
            "hover",
            "signatureHelp",
            "semanticTokens/full",
            "documentSymbol",
            "formatting",
            "codeAction",
        ] {
            editor.ask(method, SMITH, &text);
        }
        assert!(!editor.diagnose(SMITH, &text).is_empty());
    }
}

#[test]
fn the_life_cycle_is_the_protocols() {
    let mut editor = Editor::uninitialized(&[]);
    assert_eq!(editor.request("shutdown", json!(null))["error"]["code"], -32002);
    let initialize = json!({ "capabilities": {}, "rootUri": null, "initializationOptions": { "hasGrammar": true } });
    assert_eq!(editor.request("initialize", initialize.clone())["result"]["serverInfo"]["name"], "waitscript");
    assert_eq!(editor.request("initialize", initialize)["error"]["code"], -32600);
    assert_eq!(editor.ask("semanticTokens/full", "a.wait", "yield // no names")["data"], json!([]));

    editor.project.write("added/scripts/a.wait", "print(oops)");
    let folder = json!([{ "uri": editor.uri("added"), "name": "added" }]);
    for (added, removed, errors) in [(&folder, &json!([]), &["`oops`"][..]), (&json!([]), &folder, &[])] {
        editor
            .notify("workspace/didChangeWorkspaceFolders", json!({ "event": { "added": added, "removed": removed } }));
        editor.sees("added/scripts/a.wait", errors);
    }

    assert_eq!(editor.request("shutdown", json!(null)).get("result"), Some(&json!(null)));
    assert_eq!(editor.request("workspace/symbol", json!({ "query": "" }))["error"]["code"], -32600);
    editor.notify("exit", json!(null));
    assert!(editor.server.wait().unwrap().success());
}
