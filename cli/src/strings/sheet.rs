//! The lines as CSV, for recording.

use super::{Source, catalogue::Catalogue};
use crate::{outcome::Outcome, output};
use std::{
    collections::HashMap,
    io::{self, Write},
};

pub fn print(lines: &[Source<'_>], catalogue: Option<&Catalogue>) -> Outcome {
    let translated = catalogue.iter().flat_map(|it| &it.entries).filter(|entry| !entry.is_untranslated());
    let translated: HashMap<_, _> = translated.filter_map(|entry| Some((entry.id.as_deref()?, entry))).collect();
    let row = |Source { line, file, number }: &Source<'_>| {
        let translation = translated.get(&*line.id).map(|entry| entry.value()).unwrap_or_default();
        // Only a plural has several lines, and each of its forms is to be recorded.
        let text = if line.pattern.contains('\n') { &line.pattern } else { &line.spoken };
        [&*line.id, file, &number.to_string(), text, &line.note, &translation].map(as_text)
    };
    let head = ["id", "file", "line", "text", "note", "translation"].map(String::from);
    // Without the mark, a spreadsheet may read the accents in another encoding.
    let mut sheet = csv::Writer::from_writer(Vec::from("\u{feff}"));
    for row in [head].into_iter().chain(lines.iter().map(row)) {
        output::written(sheet.write_record(&row[..5 + usize::from(catalogue.is_some())]).map_err(io::Error::from))?;
    }
    output::written(sheet.flush().and_then(|()| io::stdout().write_all(sheet.get_ref())))
}

/// A spreadsheet would take some for formulas.
fn as_text(cell: &str) -> String {
    if cell.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell.into() }
}
