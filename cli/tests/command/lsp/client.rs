//! A small editor. In the texts that it is given, `‸` marks the cursor.

use crate::project::Project;
use lsp_types::Url;
use serde_json::{Value, json};
use std::{
    collections::HashMap,
    io::{BufRead, BufReader, Read, Write},
    process::{Child, ChildStdin, Stdio},
    sync::mpsc::{self, Receiver},
    time::Duration,
};

/// Only so that a fault fails a test instead of hanging it.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Editor {
    pub project: Project,
    pub server: Child,
    input: ChildStdin,
    output: Receiver<Value>,
    pub capabilities: Value,
    /// The open buffers, and the latest diagnostics, by file name.
    pub buffers: HashMap<String, String>,
    diagnostics: HashMap<String, Value>,
    count: u32,
}

impl Editor {
    pub fn uninitialized(files: &[(&str, &str)]) -> Self {
        let project = Project::with(files);
        let mut server = project.command("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, mut stdout) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || {
            while let [header, _] = &stdout.by_ref().lines().take(2).map(Result::unwrap).collect::<Vec<_>>()[..] {
                let mut body = vec![0; header.strip_prefix("Content-Length: ").unwrap().parse().unwrap()];
                if stdout.read_exact(&mut body).is_ok() {
                    drop(sender.send(serde_json::from_slice(&body).unwrap()));
                }
            }
        });
        let (capabilities, buffers, diagnostics, count) = Default::default();
        Self { project, server, input, output, capabilities, buffers, diagnostics, count }
    }

    pub fn on(files: &[(&str, &str)]) -> Self {
        let (formats, kinds) = (["markdown", "plaintext"], json!({ "valueSet": (1..=25).collect::<Vec<_>>() }));
        let item = json!({ "snippetSupport": true, "documentationFormat": formats, "labelDetailsSupport": true });
        let signature = json!({
            "documentationFormat": formats,
            "parameterInformation": { "labelOffsetSupport": true },
            "activeParameterSupport": true,
        });
        let literals = json!({ "codeActionKind": { "valueSet": ["quickfix"] } });
        let capabilities = json!({
            "textDocument": {
                "codeAction": { "codeActionLiteralSupport": literals, "isPreferredSupport": true },
                "completion": { "completionItem": item, "completionItemKind": kinds },
                "documentSymbol": { "hierarchicalDocumentSymbolSupport": true, "symbolKind": kinds },
                "hover": { "contentFormat": formats },
                "publishDiagnostics": { "relatedInformation": true },
                "rename": { "prepareSupport": true },
                "signatureHelp": { "signatureInformation": signature },
            },
            "workspace": { "semanticTokens": { "refreshSupport": true }, "symbol": { "symbolKind": kinds } },
        });
        Self::capable_of(capabilities, files)
    }

    pub fn capable_of(capabilities: Value, files: &[(&str, &str)]) -> Self {
        let mut editor = Self::uninitialized(files);
        let params = json!({ "rootUri": editor.uri(""), "capabilities": capabilities });
        editor.capabilities = editor.request("initialize", params)["result"]["capabilities"].take();
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, name: &str) -> Url {
        Url::parse(name).unwrap_or_else(|_| Url::from_file_path(self.project.path(name)).unwrap())
    }

    pub fn name(&self, uri: &str) -> String {
        let path = Url::parse(uri).unwrap().to_file_path().ok();
        let within = path.as_deref().and_then(|path| path.strip_prefix(self.project.path("")).ok());
        within.map_or(uri.into(), |within| within.to_str().unwrap().replace('\\', "/"))
    }

    pub fn write_raw(&mut self, bytes: &str) {
        self.input.write_all(bytes.as_bytes()).unwrap();
    }

    pub fn send(&mut self, body: impl ToString) {
        let body = body.to_string();
        self.write_raw(&format!("Content-Length: {}\r\n\r\n{body}", body.len()));
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }

    #[track_caller]
    pub fn receive(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message =
                self.output.recv_timeout(PATIENCE).unwrap_or_else(|why| panic!("{why}: {:#?}", self.diagnostics));
            assert_eq!(message["jsonrpc"], "2.0");
            if message["method"] == "textDocument/publishDiagnostics" {
                self.diagnostics
                    .insert(self.name(message["params"]["uri"].as_str().unwrap()), message["params"].clone());
            }
            if is_wanted(&message) {
                return message;
            }
        }
    }

    /// Gives the whole response.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.count += 1;
        let id = self.count;
        self.send(json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }));
        self.receive(|message| message["id"] == id && message.get("method").is_none())
    }

    /// Opens or changes a buffer, and gives the parameters of a request at its cursor.
    pub fn set(&mut self, name: &str, marked: &str) -> Value {
        let (uri, text) = (self.uri(name), marked.replace('‸', ""));
        self.count += 1;
        let document = json!({ "uri": uri, "version": self.count, "languageId": "waitscript", "text": text });
        self.diagnostics.remove(name);
        match self.buffers.insert(name.into(), text.clone()) {
            None => self.notify("textDocument/didOpen", json!({ "textDocument": document })),
            Some(_) => self.notify(
                "textDocument/didChange",
                json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
            ),
        }
        let before = marked.split('‸').next().unwrap();
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({ "line": before.matches('\n').count(), "character": character });
        json!({ "textDocument": { "uri": uri }, "position": position, "range": { "start": position, "end": position } })
    }

    pub fn close(&mut self, name: &str) {
        self.buffers.remove(name);
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(name) } }));
    }

    /// The whole response to `textDocument/METHOD`, with these further parameters.
    pub fn ask_with(&mut self, method: &str, name: &str, marked: &str, more: Value) -> Value {
        let mut params = self.set(name, marked);
        params.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        self.request(&format!("textDocument/{method}"), params)
    }

    #[track_caller]
    pub fn ask(&mut self, method: &str, name: &str, marked: &str) -> Value {
        let response = self.ask_with(method, name, marked, json!({ "context": { "includeDeclaration": true, "diagnostics": [], "triggerKind": 1, "isRetrigger": false } }));
        response.get("result").unwrap_or_else(|| panic!("{response}")).clone()
    }

    /// Those for this very text.
    pub fn diagnose(&mut self, name: &str, text: &str) -> Vec<Value> {
        self.set(name, text);
        let version = self.count;
        self.receive(|message| message["params"]["version"] == version)["params"]["diagnostics"]
            .as_array()
            .unwrap()
            .clone()
    }

    /// Waits until a file has one diagnostic for each of these parts of a message.
    #[track_caller]
    pub fn sees(&mut self, name: &str, parts: &[&str]) {
        let fits = |published: &Value| {
            let all = published["diagnostics"].as_array().unwrap();
            all.len() == parts.len()
                && all.iter().zip(parts).all(|(one, part)| one["message"].as_str().unwrap().contains(part))
        };
        while !self.diagnostics.get(name).is_some_and(fits) {
            self.receive(|_| true);
        }
    }

    pub fn text(&self, name: &str) -> String {
        self.buffers.get(name).cloned().unwrap_or_else(|| self.project.read(name))
    }

    /// `file:line:text`, with lines from 1.
    pub fn show(&self, location: &Value) -> String {
        let (name, range) = (self.name(location["uri"].as_str().unwrap()), &location["range"]);
        let (file, line) = (name.rsplit('/').next().unwrap(), range["start"]["line"].as_u64().unwrap() + 1);
        format!("{file}:{line}:{}", excerpt(&self.text(&name), range))
    }

    /// Makes the changes of a workspace edit, in buffers.
    pub fn apply(&mut self, edit: &Value) {
        for (uri, edits) in edit["changes"].as_object().unwrap() {
            let name = self.name(uri);
            self.set(&name, &edited(&self.text(&name), edits));
        }
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        drop(self.server.kill().and_then(|()| self.server.wait()));
    }
}

fn offset(text: &str, position: &Value) -> usize {
    let number = |key: &str| position[key].as_u64().unwrap() as usize;
    let start: usize = text.split_inclusive('\n').take(number("line")).map(str::len).sum();
    let units: Vec<_> = text[start..].encode_utf16().take(number("character")).collect();
    start + String::from_utf16(&units).unwrap().len()
}

pub fn excerpt(text: &str, range: &Value) -> String {
    text[offset(text, &range["start"])..offset(text, &range["end"])].into()
}

/// The edits must be in source order.
pub fn edited(text: &str, edits: &Value) -> String {
    let mut new = text.to_owned();
    for edit in edits.as_array().unwrap().iter().rev() {
        let range = offset(text, &edit["range"]["start"])..offset(text, &edit["range"]["end"]);
        new.replace_range(range, edit["newText"].as_str().unwrap());
    }
    new
}

/// One string field of each object in a list.
pub fn each<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap()).collect()
}
