//! Between the compiler's offsets and the protocol's positions.

use super::uris::uri_of;
use lsp_types::{Location, Position, Range};
use waitscript_compiler::__private::{Span, ide::Snapshot};

pub fn range(snapshot: &Snapshot, span: Span) -> Range {
    let [start, end] = [span.start, span.end].map(|offset| {
        let (line, column) = snapshot.line_and_column(span.file, offset);
        Position::new(line, column)
    });
    Range::new(start, end)
}

pub fn location(snapshot: &Snapshot, span: Span) -> Location {
    Location::new(uri_of(snapshot.path(span.file)), range(snapshot, span))
}

pub fn offset(snapshot: &Snapshot, file: u32, position: Position) -> u32 {
    snapshot.offset(file, (position.line, position.character))
}
