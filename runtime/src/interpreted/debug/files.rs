//! Places in the scripts as the client names them: by paths on disk, and by columns in UTF-16.

use super::protocol::Opening;
use crate::interpreted::code::Code;
use alloc::{collections::BTreeMap, sync::Arc, vec::Vec};
use serde_json::{Value as Json, json};
use std::path::{Path, PathBuf};
use waitscript_compiler::__private::Span;

#[derive(Default)]
pub struct Files {
    pub client: Opening,
    code: Option<Arc<Code>>,
    /// By file of the code.
    identities: Vec<PathBuf>,
    /// By identity. An editor opens a file a second time if it is given another path to it.
    spellings: BTreeMap<PathBuf, PathBuf>,
}

/// The same for every path to a file.
pub fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| absolute(path))
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.into())
}

impl Files {
    /// Says whether this is other code than before.
    pub fn follow(&mut self, code: &Arc<Code>) -> bool {
        if self.code.as_ref().is_some_and(|known| Arc::ptr_eq(known, code)) {
            return false;
        }
        self.identities = code.sources.paths_on_disk().map(identity).collect();
        for (identity, path) in self.identities.iter().zip(code.sources.paths_on_disk()) {
            self.spellings.entry(identity.clone()).or_insert_with(|| absolute(path));
        }
        self.code = Some(code.clone());
        true
    }

    pub fn spell(&mut self, identity: &Path, path: &Path) {
        self.spellings.insert(identity.into(), absolute(path));
    }

    pub fn find(&self, identity: &Path) -> Option<u32> {
        self.identities.iter().position(|known| known == identity).map(|file| file as u32)
    }

    /// Gives nothing for a line past the end.
    pub fn offset(&self, code: &Code, file: u32, line: u32, column: Option<u32>) -> Option<u32> {
        let (file, line) = (code.sources.file(file), line.saturating_sub(self.client.first_line).saturating_add(1));
        let range = (line <= file.line_of(file.text.len() as u32)).then(|| file.line_range(line))?;
        let mut units = column.map_or(0, |column| column.saturating_sub(self.client.first_column) as usize);
        let is_past = |character: char| units.checked_sub(character.len_utf16()).map(|left| units = left).is_none();
        Some((range.start + file.text[range.clone()].find(is_past).unwrap_or(range.len())) as u32)
    }

    /// The fields that a frame and a breakpoint both have.
    pub fn place(&self, code: &Code, span: Span) -> Json {
        let file = code.sources.file(span.file);
        let line = file.line_of(span.start);
        let units = file.text[file.line_range(line).start..span.start as usize].encode_utf16().count() as u32;
        let path = self.identities.get(span.file as usize).map(|identity| &self.spellings[identity]);
        let name = path.and_then(|path| path.file_name()).map(|name| name.to_string_lossy());
        json!({
            "source": { "name": name, "path": path.map(|path| path.to_string_lossy()) },
            "line": (line - 1).saturating_add(self.client.first_line),
            "column": units.saturating_add(self.client.first_column),
        })
    }
}
