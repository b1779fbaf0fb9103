//! The parsed files of one folder at one moment, and places in them as the editor counts.

use super::stages;
use crate::{diagnostic::Diagnostic, sources::Sources, span::Span, syntax::File};
use std::{path::Path, sync::Arc};

#[derive(Default)]
pub struct Snapshot {
    pub sources: Sources,
    /// By file, as are the details.
    pub trees: Vec<Arc<File>>,
    details: Vec<Arc<Details>>,
}

struct Details {
    syntax_errors: Vec<Diagnostic>,
    /// The offsets of the characters that the editor counts twice, as UTF-16 does.
    wide: Vec<u32>,
}

impl Snapshot {
    /// Parses only the files that differ from those of `earlier`.
    pub fn new(sources: Sources, earlier: Option<&Self>) -> Self {
        let parsed = |id: u32| {
            let (text, index) = (&sources.file(id).text, id as usize);
            if let Some(earlier) = earlier.filter(|earlier| index < earlier.trees.len() && earlier.text(id) == text) {
                return (earlier.trees[index].clone(), earlier.details[index].clone());
            }
            let (tree, syntax_errors) = stages::parse(&sources, id);
            let wide = text.char_indices().filter(|(_, character)| character.len_utf16() == 2);
            (tree, Arc::new(Details { syntax_errors, wide: wide.map(|(offset, _)| offset as u32).collect() }))
        };
        let (trees, details) = sources.ids().map(parsed).unzip();
        Self { sources, trees, details }
    }

    pub fn text(&self, file: u32) -> &str {
        &self.sources.file(file).text
    }

    pub fn excerpt(&self, span: Span) -> &str {
        &self.text(span.file)[span.range()]
    }

    pub fn path(&self, file: u32) -> &Path {
        self.sources.file(file).on_disk.as_deref().expect("every file was read or overlaid")
    }

    pub fn find(&self, path: &Path) -> Option<u32> {
        self.sources.ids().find(|&file| self.path(file) == path)
    }

    pub fn syntax_errors(&self, file: u32) -> &[Diagnostic] {
        &self.details[file as usize].syntax_errors
    }

    /// Both count from 0, and the column in UTF-16 units.
    pub fn line_and_column(&self, file: u32, offset: u32) -> (u32, u32) {
        let (source, wide) = (self.sources.file(file), &self.details[file as usize].wide);
        let (line, column) = source.line_and_column(offset);
        let wide_before = |offset: u32| wide.partition_point(|&at| at < offset) as u32;
        (line - 1, column - 1 + wide_before(offset) - wide_before(source.line_range(line).start as u32))
    }

    /// A place past the end of its line, or of the file, means that end.
    pub fn offset(&self, file: u32, (line, column): (u32, u32)) -> u32 {
        let source = self.sources.file(file);
        if line >= source.line_count() {
            return source.text.len() as u32;
        }
        let (line, mut units) = (source.line_range(line + 1), 0);
        let within = source.text[line.clone()].char_indices().find(|(_, character)| {
            units += character.len_utf16() as u32;
            units > column
        });
        within.map_or(line.end, |(offset, _)| line.start + offset) as u32
    }
}
