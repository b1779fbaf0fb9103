//! One script's text, with its lines and columns.

use std::path::PathBuf;

const CHECKPOINT: usize = 64;

#[derive(Clone)]
pub struct SourceFile {
    /// As messages show it, with `/` between folders.
    pub path: String,
    /// The folders from the scripts folder down, then the file's name without its ending. An inline script has none.
    pub segments: Vec<String>,
    pub text: String,
    pub on_disk: Option<PathBuf>,
    /// The crate that it comes from, if that is not the game.
    pub library: Option<String>,
    line_starts: Vec<u32>,
    /// The characters before every `CHECKPOINT`th byte, so that a column is cheap even on a very long line.
    characters: Vec<u32>,
}

impl SourceFile {
    pub(super) fn new(path: String, segments: Vec<String>, mut text: String) -> Self {
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        let bytes = text.as_bytes();
        let ends_line = |&at: &usize| bytes[at] == b'\n' || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n');
        let line_starts = [0].into_iter().chain((0..bytes.len()).filter(ends_line).map(|at| at as u32 + 1)).collect();
        let mut characters = vec![0];
        for chunk in bytes.chunks(CHECKPOINT) {
            characters.push(characters[characters.len() - 1] + count_characters(chunk));
        }
        Self { path, segments, text, on_disk: None, library: None, line_starts, characters }
    }

    /// Counts from 1.
    pub fn line_of(&self, offset: u32) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset) as u32
    }

    pub fn line_count(&self) -> u32 {
        self.line_starts.len() as u32
    }

    /// The bytes of a line, without its ending.
    pub fn line_range(&self, line: u32) -> std::ops::Range<usize> {
        let start = self.line_starts[line as usize - 1] as usize;
        let end = self.line_starts.get(line as usize).map_or(self.text.len(), |&next| next as usize);
        start..start + self.text[start..end].trim_end_matches(['\n', '\r']).len()
    }

    pub fn line_and_column(&self, offset: u32) -> (u32, u32) {
        let before = |offset: usize| {
            let checkpoint = offset / CHECKPOINT;
            self.characters[checkpoint] + count_characters(&self.text.as_bytes()[checkpoint * CHECKPOINT..offset])
        };
        let line = self.line_of(offset);
        (line, before(offset as usize) - before(self.line_starts[line as usize - 1] as usize) + 1)
    }
}

fn count_characters(bytes: &[u8]) -> u32 {
    bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count() as u32
}
