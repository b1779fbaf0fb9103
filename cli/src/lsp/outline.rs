//! The declarations of a file as a tree, and a search through those of a folder.

use super::{snapshot::Snapshot, uris::uri_of};
use lsp_types::{DocumentSymbol, Location, OneOf, SymbolKind as Kind, WorkspaceSymbol};
use waitscript_compiler::__private::{
    Span,
    editor::ast::{Field, Item, ItemKind, Member, MemberKind, Name, Storage},
};

pub fn of_file(snapshot: &Snapshot, file: u32) -> Vec<DocumentSymbol> {
    Outliner(snapshot).items(&snapshot.trees[file as usize].items)
}

/// In source order, each with the name of what holds it.
pub fn flat(snapshot: &Snapshot, file: u32) -> Vec<WorkspaceSymbol> {
    let (uri, unit) = (uri_of(snapshot.path(file)), snapshot.sources.file(file).segments.join("/"));
    let mut pending: Vec<_> = of_file(snapshot, file).into_iter().rev().map(|symbol| (symbol, unit.clone())).collect();
    let mut all = Vec::new();
    while let Some((DocumentSymbol { name, kind, selection_range, children, .. }, container)) = pending.pop() {
        pending.extend(children.into_iter().flatten().rev().map(|child| (child, name.clone())));
        let location = OneOf::Left(Location::new(uri.clone(), selection_range));
        all.push(WorkspaceSymbol { name, kind, location, container_name: Some(container), tags: None, data: None });
    }
    all
}

/// Finds the names that have the letters of `query` in its order, in any letter case.
pub fn search(snapshot: &Snapshot, query: &str) -> Vec<WorkspaceSymbol> {
    let query = query.to_lowercase();
    let matches = |symbol: &WorkspaceSymbol| {
        let mut letters = symbol.name.chars().flat_map(char::to_lowercase);
        query.chars().all(|wanted| letters.any(|letter| letter == wanted))
    };
    snapshot.sources.ids().flat_map(|file| flat(snapshot, file)).filter(matches).collect()
}

struct Outliner<'a>(&'a Snapshot);

impl Outliner<'_> {
    fn items(&self, items: &[Item]) -> Vec<DocumentSymbol> {
        let symbol = |item: &Item| {
            let (name, kind, children) = match &item.kind {
                ItemKind::Function(signature, _) => (&signature.name, Kind::FUNCTION, Vec::new()),
                ItemKind::Variable(Storage::Const, field) => (&field.name, Kind::CONSTANT, Vec::new()),
                ItemKind::Variable(_, field) => (&field.name, Kind::VARIABLE, Vec::new()),
                ItemKind::Struct(name, fields) => (name, Kind::STRUCT, self.fields(fields)),
                ItemKind::Event(name, fields) => (name, Kind::EVENT, self.fields(fields)),
                ItemKind::Enum(name, variants) => (name, Kind::ENUM, self.leaves(variants, Kind::ENUM_MEMBER)),
                ItemKind::Handle(name) => (name, Kind::CLASS, Vec::new()),
                ItemKind::Scope { name, members, .. } => {
                    (name, Kind::NAMESPACE, members.iter().filter_map(|member| self.member(member)).collect())
                }
                ItemKind::Script { name, items, .. } => (name, Kind::MODULE, self.items(items)),
                ItemKind::Header(_) | ItemKind::Statement(_) => return None,
            };
            Some(self.symbol(name, kind, item.span, children))
        };
        items.iter().filter_map(symbol).collect()
    }

    fn member(&self, member: &Member) -> Option<DocumentSymbol> {
        let (name, kind, children) = match &member.kind {
            MemberKind::Function { signature, .. } => (&signature.name, Kind::FUNCTION, Vec::new()),
            MemberKind::Handler(_, signature) => (&signature.name, Kind::METHOD, Vec::new()),
            MemberKind::Event(name, fields) => (name, Kind::EVENT, self.fields(fields)),
            MemberKind::This(_) | MemberKind::Broken => return None,
        };
        Some(self.symbol(name, kind, member.span, children))
    }

    fn fields(&self, fields: &[Field]) -> Vec<DocumentSymbol> {
        self.leaves(fields.iter().map(|field| &field.name), Kind::FIELD)
    }

    fn leaves<'n>(&self, names: impl IntoIterator<Item = &'n Name>, kind: Kind) -> Vec<DocumentSymbol> {
        names.into_iter().map(|name| self.symbol(name, kind, name.span, Vec::new())).collect()
    }

    #[expect(deprecated, reason = "the field `deprecated` must be given")]
    fn symbol(&self, name: &Name, kind: Kind, whole: Span, children: Vec<DocumentSymbol>) -> DocumentSymbol {
        DocumentSymbol {
            name: name.text.to_string(),
            kind,
            range: self.0.range(whole),
            selection_range: self.0.range(name.span),
            children: Some(children),
            detail: None,
            tags: None,
            deprecated: None,
        }
    }
}
