//! The protocol's life cycle, and the notifications that keep the workspace up to date.

use super::{
    Event,
    client::Client,
    requests::{self, Refusal, parameters},
    transport,
    uris::{Spellings, folder_of, path_of},
    workspace::Workspace,
};
use crate::outcome::{Failure, Outcome};
use lsp_server::{Message, Notification, Request, Response};
use lsp_types::{
    DidChangeTextDocumentParams, DidChangeWorkspaceFoldersParams, DidCloseTextDocumentParams,
    DidOpenTextDocumentParams, Url, WorkspaceFolder,
};
use serde_json::{Value, json};
use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::mpsc::Sender,
};

pub struct Server {
    workspace: Workspace,
    /// There is none until the editor has sent `initialize`.
    client: Option<Client>,
    spellings: Spellings,
    is_shut_down: bool,
    output: Vec<Message>,
    requests_sent: i32,
}

/// From the parameters of `initialize`. An editor that knows no workspace folders sends only the root.
#[derive(serde::Deserialize)]
#[serde(rename_all = "camelCase")]
struct Folders {
    workspace_folders: Option<Vec<WorkspaceFolder>>,
    root_uri: Option<Url>,
}

/// A bug in one answer should not cost the author all the others. The panic's message is on stderr.
fn guarded<T>(work: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(Refusal::Bug))
}

impl Server {
    pub fn new(events: Sender<Event>) -> Self {
        Self {
            workspace: Workspace::new(events),
            client: None,
            spellings: Spellings::default(),
            is_shut_down: false,
            output: Vec::new(),
            requests_sent: 0,
        }
    }

    /// Gives an outcome when it is time to end.
    pub fn handle(&mut self, event: Event) -> Option<Outcome> {
        match event {
            Event::InputEnded => return Some(Ok(())),
            Event::Message(Message::Notification(notification)) if notification.method == "exit" => {
                let early = Failure::System("the editor sent `exit` before `shutdown`".into());
                return Some(if self.is_shut_down { Ok(()) } else { Err(early) });
            }
            Event::Message(message) => self.receive(message),
            Event::Malformed(malformed) => return transport::refuse(malformed).err().map(Err),
            Event::Read(root, sources) => self.workspace.set_disk(&root, sources),
            Event::Checked(checked) => {
                if self.workspace.accept(checked) && self.client.as_ref().is_some_and(Client::refreshes_colours) {
                    self.requests_sent += 1;
                    let refresh =
                        Request::new(self.requests_sent.into(), "workspace/semanticTokens/refresh".into(), ());
                    self.output.push(refresh.into());
                }
            }
        }
        None
    }

    /// Does what can wait until no message does.
    pub fn catch_up(&mut self) {
        drop(guarded(|| {
            self.workspace.check_edits();
            Ok(())
        }));
    }

    pub fn take_output(&mut self) -> Vec<Message> {
        let notifications = self.workspace.notifications.drain(..).map(Message::from);
        let mut messages: Vec<_> = notifications.chain(self.output.drain(..)).collect();
        for message in &mut messages {
            match message {
                Message::Notification(Notification { method, params }) => {
                    if let Some(client) = &self.client {
                        client.fit(method, params);
                    }
                    self.spellings.apply(params);
                }
                Message::Response(Response { response_result: Ok(result), .. }) => self.spellings.apply(result),
                Message::Response(_) | Message::Request(_) => {}
            }
        }
        messages
    }

    fn receive(&mut self, message: Message) {
        match message {
            Message::Request(Request { id, method, params }) => {
                let response_result = guarded(|| self.request(&method, params)).map_err(Refusal::into_error);
                self.output.push(Response { id, response_result }.into());
            }
            Message::Notification(Notification { method, params }) if self.client.is_some() => {
                if let Err(refusal) = guarded(|| self.notification(&method, params)) {
                    let params = json!({ "type": 1, "message": format!("{method}: {}", refusal.into_error().message) });
                    self.output.push(Notification::new("window/logMessage".into(), params).into());
                }
            }
            Message::Notification(_) | Message::Response(_) => {}
        }
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value, Refusal> {
        match (method, &self.client) {
            _ if self.is_shut_down => Err(Refusal::Invalid("the server has been shut down")),
            ("initialize", None) => {
                let client = Client(params.clone());
                let Folders { workspace_folders, root_uri } = parameters(params)?;
                let folders = workspace_folders.into_iter().flatten().map(|folder| folder.uri).chain(root_uri);
                self.workspace.change_folders(folders.filter_map(|uri| folder_of(&uri)).collect(), &[]);
                let capabilities = requests::capabilities(self.client.insert(client));
                let info = json!({ "name": "waitscript", "version": env!("CARGO_PKG_VERSION") });
                Ok(json!({ "capabilities": capabilities, "serverInfo": info }))
            }
            ("initialize", Some(_)) => Err(Refusal::Invalid("the server has been initialized already")),
            (_, None) => Err(Refusal::TooEarly),
            ("shutdown", _) => {
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            (_, Some(client)) => {
                let mut result = requests::answer(&mut self.workspace, client, method, params)?;
                client.fit(method, &mut result);
                Ok(result)
            }
        }
    }

    fn notification(&mut self, method: &str, params: Value) -> Result<(), Refusal> {
        match method {
            "textDocument/didOpen" => {
                let spelling = params["textDocument"]["uri"].as_str().unwrap_or_default().to_owned();
                let DidOpenTextDocumentParams { text_document: document } = parameters(params)?;
                let path = path_of(&document.uri);
                self.spellings.note(&path, &spelling);
                self.workspace.edit(path, document.text, document.version);
            }
            "textDocument/didChange" => {
                let DidChangeTextDocumentParams { text_document: document, mut content_changes } = parameters(params)?;
                let change = content_changes.pop().filter(|change| change.range.is_none());
                let change = change.ok_or(Refusal::Invalid("a change must hold the whole text"))?;
                self.workspace.edit(path_of(&document.uri), change.text, document.version);
            }
            "textDocument/didClose" => {
                let DidCloseTextDocumentParams { text_document: document } = parameters(params)?;
                self.workspace.close(&path_of(&document.uri));
            }
            "textDocument/didSave" => self.workspace.regroup(),
            "workspace/didChangeWorkspaceFolders" => {
                let DidChangeWorkspaceFoldersParams { event } = parameters(params)?;
                let paths =
                    |folders: &[WorkspaceFolder]| folders.iter().filter_map(|folder| folder_of(&folder.uri)).collect();
                let (added, removed): (Vec<_>, Vec<_>) = (paths(&event.added), paths(&event.removed));
                self.workspace.change_folders(added, &removed);
            }
            _ => {}
        }
        Ok(())
    }
}
