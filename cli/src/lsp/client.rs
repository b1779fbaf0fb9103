//! What the editor said that it can do, and how a message is brought down to that.

use crate::markdown::plain;
use lsp_types::{CompletionItemKind as Item, SymbolKind as Symbol};
use serde_json::{Value, json};

/// The kinds that the first version of the protocol lacks, each with one that it has.
const LATER_ITEMS: [(Item, Item); 4] = [
    (Item::ENUM_MEMBER, Item::VALUE),
    (Item::CONSTANT, Item::VALUE),
    (Item::STRUCT, Item::CLASS),
    (Item::EVENT, Item::CLASS),
];
const LATER_SYMBOLS: [(Symbol, Symbol); 3] =
    [(Symbol::ENUM_MEMBER, Symbol::CONSTANT), (Symbol::STRUCT, Symbol::CLASS), (Symbol::EVENT, Symbol::CLASS)];

/// The parameters of `initialize`.
pub struct Client(pub Value);

impl Client {
    fn capability(&self, path: &str) -> &Value {
        path.split('.').fold(&self.0["capabilities"], |within, name| &within[name])
    }

    fn can(&self, path: &str) -> bool {
        !matches!(self.capability(path), Value::Null | Value::Bool(false))
    }

    pub fn has_grammar(&self) -> bool {
        self.0["initializationOptions"]["hasGrammar"] == true
    }

    pub fn prepares_renames(&self) -> bool {
        self.can("textDocument.rename.prepareSupport")
    }

    pub fn refreshes_colours(&self) -> bool {
        self.can("workspace.semanticTokens.refreshSupport")
    }

    pub fn takes_edits_as_actions(&self) -> bool {
        self.can("textDocument.codeAction.codeActionLiteralSupport")
    }

    pub fn takes_snippets(&self) -> bool {
        self.can("textDocument.completion.completionItem.snippetSupport")
    }

    /// Whether it can ask the user about a part of an edit.
    pub fn confirms_edits(&self) -> bool {
        self.can("workspace.workspaceEdit.documentChanges")
            && self.capability("workspace.workspaceEdit.changeAnnotationSupport").is_object()
    }

    pub fn takes_symbol_trees(&self) -> bool {
        self.can("textDocument.documentSymbol.hierarchicalDocumentSymbolSupport")
    }

    /// Takes the result of a request, or the parameters of a notification.
    pub fn fit(&self, method: &str, body: &mut Value) {
        match method {
            "textDocument/hover" => self.fit_markup("textDocument.hover.contentFormat", body.get_mut("contents")),
            "textDocument/completion" => elements(Some(body)).for_each(|item| self.fit_completion(item)),
            "textDocument/signatureHelp" => {
                elements(body.get_mut("signatures")).for_each(|one| self.fit_signature(one))
            }
            "textDocument/documentSymbol" => {
                self.fit_symbols("textDocument.documentSymbol.symbolKind.valueSet", Some(body))
            }
            "workspace/symbol" => self.fit_symbols("workspace.symbol.symbolKind.valueSet", Some(body)),
            "textDocument/codeAction" if !self.takes_edits_as_actions() => *body = json!([]),
            "textDocument/codeAction" => elements(Some(body)).for_each(|action| {
                self.take_unless("textDocument.codeAction.isPreferredSupport", action, "isPreferred");
                self.fit_diagnostics(action);
            }),
            "textDocument/publishDiagnostics" => self.fit_diagnostics(body),
            _ => {}
        }
    }

    fn take_unless(&self, capability: &str, object: &mut Value, field: &str) -> Option<Value> {
        object.as_object_mut().filter(|_| !self.can(capability))?.remove(field)
    }

    /// A bare string is plain text, except in a hover, where it would be Markdown.
    fn fit_markup(&self, formats: &str, markup: Option<&mut Value>) {
        let takes_markdown = self.capability(formats).as_array().is_some_and(|all| all.contains(&json!("markdown")));
        if let Some(markup) = markup.filter(|_| !takes_markdown) {
            let text = plain(markup["value"].as_str().unwrap_or_default());
            let is_hover = formats.starts_with("textDocument.hover");
            *markup = if is_hover { json!({ "kind": "plaintext", "value": text }) } else { json!(text) };
        }
    }

    /// An editor that lists its kinds also copes with those that it does not know.
    fn fit_kind(&self, list: &str, object: &mut Value, later: &[(impl serde::Serialize, impl serde::Serialize)]) {
        if !self.can(list)
            && let Some((_, older)) = later.iter().find(|(kind, _)| json!(kind) == object["kind"])
        {
            object["kind"] = json!(older);
        }
    }

    fn fit_completion(&self, item: &mut Value) {
        self.fit_markup("textDocument.completion.completionItem.documentationFormat", item.get_mut("documentation"));
        self.fit_kind("textDocument.completion.completionItemKind.valueSet", item, &LATER_ITEMS);
        self.take_unless("textDocument.completion.completionItem.labelDetailsSupport", item, "labelDetails");
    }

    fn fit_signature(&self, signature: &mut Value) {
        let capability = |name| format!("textDocument.signatureHelp.signatureInformation.{name}");
        let formats = capability("documentationFormat");
        self.fit_markup(&formats, signature.get_mut("documentation"));
        self.take_unless(&capability("activeParameterSupport"), signature, "activeParameter");
        let whole: Vec<_> = signature["label"].as_str().unwrap_or_default().encode_utf16().collect();
        for parameter in elements(signature.get_mut("parameters")) {
            self.fit_markup(&formats, parameter.get_mut("documentation"));
            let offsets = self.take_unless(&capability("parameterInformation.labelOffsetSupport"), parameter, "label");
            if let Some((start, end)) =
                offsets.and_then(|offsets| serde_json::from_value::<(usize, usize)>(offsets).ok())
            {
                parameter["label"] = String::from_utf16_lossy(&whole[start..end]).into();
            }
        }
    }

    fn fit_symbols(&self, list: &str, symbols: Option<&mut Value>) {
        for symbol in elements(symbols) {
            self.fit_kind(list, symbol, &LATER_SYMBOLS);
            self.fit_symbols(list, symbol.get_mut("children"));
        }
    }

    fn fit_diagnostics(&self, holder: &mut Value) {
        for diagnostic in elements(holder.get_mut("diagnostics")) {
            self.take_unless("textDocument.publishDiagnostics.relatedInformation", diagnostic, "relatedInformation");
        }
    }
}

fn elements(list: Option<&mut Value>) -> impl Iterator<Item = &mut Value> {
    list.and_then(Value::as_array_mut).into_iter().flatten()
}
