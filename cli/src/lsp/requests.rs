//! What the server offers, and which code answers each request.

use super::{
    answers, builtins, client::Client, diagnostics, positions, semantic_tokens, uris::path_of, workspace::Workspace,
};
use crate::fmt;
use lsp_server::{ErrorCode, ResponseError};
use lsp_types::{
    CodeActionParams, Position, Range, ReferenceParams, RenameParams, TextDocumentIdentifier,
    TextDocumentPositionParams, TextEdit, WorkspaceSymbolParams,
};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use std::{path::Path, rc::Rc};
use waitscript_compiler::__private::{
    Sources, Span,
    ide::{Snapshot, View, colours, completion, hover, navigation, outline, rename, signatures},
};

pub enum Refusal {
    Unreadable(String),
    Invalid(&'static str),
    UnknownMethod(String),
    WrongParameters(String),
    TooEarly,
    /// The request is in order, but cannot be granted. The author is shown why.
    Failed(String),
    Bug,
}

impl Refusal {
    pub fn into_error(self) -> ResponseError {
        let (code, message) = match self {
            Self::Unreadable(why) => (ErrorCode::ParseError, format!("a message was left out: {why}")),
            Self::Invalid(why) => (ErrorCode::InvalidRequest, why.into()),
            Self::UnknownMethod(method) => (ErrorCode::MethodNotFound, format!("there is no method `{method}`")),
            Self::WrongParameters(why) => (ErrorCode::InvalidParams, format!("wrong parameters: {why}")),
            Self::Bug => (ErrorCode::InternalError, "the server has a bug; its log says where".into()),
            Self::TooEarly => (ErrorCode::ServerNotInitialized, "`initialize` must come first".into()),
            Self::Failed(why) => (ErrorCode::RequestFailed, why),
        };
        ResponseError { code: code as i32, message, data: None }
    }
}

/// The parameters of a request about a whole file.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FileParams {
    text_document: TextDocumentIdentifier,
}

pub fn parameters<T: DeserializeOwned>(params: Value) -> Result<T, Refusal> {
    serde_json::from_value(params).map_err(|error| Refusal::WrongParameters(error.to_string()))
}

pub fn capabilities(client: &Client) -> Value {
    let rename = if client.prepares_renames() { json!({ "prepareProvider": true }) } else { json!(true) };
    let actions =
        if client.takes_edits_as_actions() { json!({ "codeActionKinds": ["quickfix"] }) } else { json!(false) };
    json!({
        "textDocumentSync": { "openClose": true, "change": 1, "save": true },
        "completionProvider": { "triggerCharacters": ["."] },
        "signatureHelpProvider": { "triggerCharacters": ["(", ","], "retriggerCharacters": [":", ")"] },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "renameProvider": rename,
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "semanticTokensProvider": { "legend": semantic_tokens::legend(), "full": true },
        "codeActionProvider": actions,
        "documentFormattingProvider": true,
        "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
    })
}

pub fn answer(workspace: &mut Workspace, client: &Client, method: &str, params: Value) -> Result<Value, Refusal> {
    let at_cursor: &dyn Fn(&View, u32, u32) -> Result<Value, Refusal> = match method {
        "textDocument/completion" => &|view, file, offset| {
            let offers = completion::complete(view, file, offset, builtins::docs).into_iter();
            Ok(json!(offers.map(|offer| answers::completion(offer, client.takes_snippets())).collect::<Vec<_>>()))
        },
        "textDocument/signatureHelp" => &|view, file, offset| {
            Ok(json!(signatures::signature_help(view, file, offset, builtins::docs).map(answers::signature_help)))
        },
        "textDocument/hover" => &|view, file, offset| {
            Ok(json!(
                hover::hover(view, file, offset, builtins::docs).map(|found| answers::hover(&view.snapshot, found))
            ))
        },
        "textDocument/definition" => &|view, file, offset| {
            Ok(json!(navigation::definition(view, file, offset).map(|span| positions::location(&view.snapshot, span))))
        },
        "textDocument/documentHighlight" => &|view, file, offset| {
            Ok(json!(
                navigation::highlights(view, file, offset).map(|spans| answers::highlights(&view.snapshot, spans))
            ))
        },
        "textDocument/prepareRename" => &|view, file, offset| {
            let span = rename::prepare(view, file, offset).map_err(Refusal::Failed)?;
            Ok(json!(positions::range(&view.snapshot, span)))
        },
        _ => return answer_other(workspace, client, method, params),
    };
    let (view, file, offset) = locate(workspace, &parameters(params)?)?;
    at_cursor(&view, file, offset)
}

fn answer_other(workspace: &mut Workspace, client: &Client, method: &str, params: Value) -> Result<Value, Refusal> {
    Ok(match method {
        "textDocument/references" => {
            let ReferenceParams { text_document_position: place, context, .. } = parameters(params)?;
            let (view, file, offset) = locate(workspace, &place)?;
            let uses = navigation::references(&view, file, offset, context.include_declaration);
            json!(uses.map(|spans| answers::locations(&view.snapshot, spans)))
        }
        "textDocument/rename" => {
            let RenameParams { text_document_position: place, new_name, .. } = parameters(params)?;
            // Edits made for an older text would damage a file.
            workspace.read_again(&path_of(&place.text_document.uri));
            let (view, file, offset) = locate(workspace, &place)?;
            let spans = rename::rename(&view, file, offset, &new_name).map_err(Refusal::Failed)?;
            match rename::keep_old_name(&view, file, offset).filter(|_| client.confirms_edits()) {
                Some(offer) => answers::replacement_with_offer(&view.snapshot, spans, &new_name, offer),
                None => json!(answers::replacement(&view.snapshot, spans, &new_name)),
            }
        }
        "textDocument/codeAction" => {
            let CodeActionParams { text_document, range, .. } = parameters(params)?;
            let (view, file) = open(workspace, &text_document)?;
            json!(diagnostics::quick_fixes(&view, file, range))
        }
        "textDocument/documentSymbol" => {
            let (view, file) = open(workspace, &parameters::<FileParams>(params)?.text_document)?;
            if client.takes_symbol_trees() {
                json!(answers::symbol_tree(&view.snapshot, outline::of_file(&view.snapshot, file)))
            } else {
                json!(answers::symbol_list(&view.snapshot, outline::flat(&view.snapshot, file)))
            }
        }
        "textDocument/semanticTokens/full" => {
            let (view, file) = open(workspace, &parameters::<FileParams>(params)?.text_document)?;
            let colours = colours::of_file(&view, file, client.has_grammar());
            json!({ "data": semantic_tokens::packed(&view.snapshot, &colours) })
        }
        "textDocument/formatting" => {
            let path = path_of(&parameters::<FileParams>(params)?.text_document.uri);
            json!(formatting(&path, workspace.buffer(&path).ok_or_else(|| not_open(&path))?))
        }
        "workspace/symbol" => {
            let WorkspaceSymbolParams { query, .. } = parameters(params)?;
            let search = |snapshot: &Snapshot| answers::symbol_list(snapshot, outline::search(snapshot, &query));
            json!(workspace.snapshots().flat_map(|snapshot| search(&snapshot)).collect::<Vec<_>>())
        }
        _ => return Err(Refusal::UnknownMethod(method.into())),
    })
}

fn not_open(path: &Path) -> Refusal {
    Refusal::Failed(format!("`{}` is not open, or is too large", path.display()))
}

fn open(workspace: &mut Workspace, document: &TextDocumentIdentifier) -> Result<(Rc<View>, u32), Refusal> {
    let path = path_of(&document.uri);
    workspace.view(&path).ok_or_else(|| not_open(&path))
}

fn locate(workspace: &mut Workspace, place: &TextDocumentPositionParams) -> Result<(Rc<View>, u32, u32), Refusal> {
    let (view, file) = open(workspace, &place.text_document)?;
    let offset = positions::offset(&view.snapshot, file, place.position);
    Ok((view, file, offset))
}

/// A file with syntax errors gets no edits, and no complaint either, since editors format on every save.
fn formatting(path: &Path, text: &str) -> Option<Vec<TextEdit>> {
    let snapshot = Snapshot::new(Sources::default().overlay(path, path, text.into()), None);
    let file = snapshot.sources.ids().next()?;
    let (old, new) = (snapshot.text(file), fmt::formatted(&snapshot.sources, file).ok()?);
    let mut end = positions::range(&snapshot, Span { file, start: 0, end: old.len() as u32 }).end;
    // A byte order mark, which the editor counts and the compiler does not, stays.
    let start = Position::new(0, u32::from(text.len() > old.len()));
    end.character += if end.line == 0 { start.character } else { 0 };
    Some((new != old).then(|| TextEdit::new(Range::new(start, end), new)).into_iter().collect())
}
