//! A Fluent file as runs of its own lines, so that all that a translator wrote is written back as it was.

use crate::{
    outcome::{Failure, Outcome},
    output,
};
use std::{
    collections::HashMap,
    fs, io,
    path::{Path, PathBuf},
};

/// Begins each comment that this command writes and may rewrite.
pub const OURS: &str = "# | ";
pub const SOURCE: &str = "source: ";
pub const FORMER_SOURCE: &str = "changed, was: ";
pub const UNTRANSLATED: &str = "untranslated";

pub struct Catalogue {
    pub path: PathBuf,
    /// Without a byte order mark. There is none if there is no file yet.
    pub text: Option<String>,
    pub entries: Vec<Entry>,
}

/// A message with the comments just above it, or anything else.
#[derive(Default)]
pub struct Entry {
    pub id: Option<String>,
    /// The line of the file on which its message begins.
    pub number: usize,
    /// Each without its beginning.
    pub remarks: Vec<String>,
    pub comments: Vec<String>,
    pub message: Vec<String>,
}

impl Entry {
    /// Ours that begin so, as one text.
    pub fn remark(&self, kind: &str) -> Option<String> {
        let lines: Vec<_> = self.remarks.iter().filter_map(|remark| remark.strip_prefix(kind)).collect();
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    /// As a line's pattern would be, if they are the same.
    pub fn value(&self) -> String {
        let first = self.message.first().and_then(|first| first.split_once('=')).map(|(_, value)| value.trim());
        let rest = self.message.iter().skip(1).map(|line| line.strip_prefix("    ").unwrap_or(line).trim_end());
        first.into_iter().chain(rest).collect::<Vec<_>>().join("\n").trim().into()
    }

    /// A translation that is the same as its source counts once the remark is deleted.
    pub fn is_untranslated(&self) -> bool {
        self.remarks.iter().any(|remark| remark == UNTRANSLATED) && self.remark(SOURCE) == Some(self.value())
    }
}

fn id_in(line: &str) -> Option<&str> {
    let id = line.split_once('=')?.0.trim_end_matches(' ');
    let is_plain = id.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-".contains(letter));
    (is_plain && !id.is_empty()).then_some(id)
}

impl Catalogue {
    /// A broken one is refused, with the place of each error.
    pub fn read(path: &Path, may_be_new: bool) -> Outcome<Self> {
        let text = match fs::read_to_string(path) {
            Ok(text) => Some(text.trim_start_matches('\u{feff}').to_owned()),
            Err(error) if error.kind() == io::ErrorKind::NotFound && may_be_new => None,
            Err(error) => return Err(Failure::System(format!("could not read `{}`: {error}", path.display()))),
        };
        let loaded = text.as_ref().map(|_| waitscript::Catalogue::open(path));
        let problems =
            loaded.map(|it| it.map_or_else(|error| vec![error], |it| it.take_problems())).unwrap_or_default();
        let (entries, mut lines) = (entries(text.as_deref().unwrap_or_default()), HashMap::new());
        for Entry { id, number, .. } in &entries {
            if let Some((id, first)) = id.as_ref().and_then(|id| Some((id, lines.insert(id, number)?))) {
                output::error(format!("{}:{number}: `{id}` is also at line {first}", path.display()));
            }
        }
        if !problems.is_empty() {
            if text.iter().flat_map(|text| text.lines()).any(|line| line.starts_with('\t')) {
                output::tell("help: Fluent takes only spaces as an indent, and this file has tabs")?;
            }
            problems.iter().for_each(output::error);
            return Err(Failure::System(format!("`{}` was left as it is", path.display())));
        }
        Ok(Self { path: path.into(), entries, text })
    }
}

fn entries(text: &str) -> Vec<Entry> {
    let (mut all, mut open) = (Vec::new(), Entry::default());
    for (number, line) in (1..).zip(text.lines()) {
        let (is_comment, id) = (line.starts_with('#'), id_in(line));
        let is_blank = line.trim().is_empty();
        if !open.message.is_empty() && (is_comment || id.is_some()) {
            all.push(std::mem::take(&mut open));
        }
        if let Some(remark) = line.strip_prefix(OURS) {
            open.remarks.push(remark.trim_end().into());
        } else if is_comment {
            open.comments.push(line.into());
        } else if !is_blank || !open.message.is_empty() || !open.comments.is_empty() {
            if let Some(id) = id {
                (open.id, open.number) = (Some(id.into()), number);
            }
            open.message.push(line.into());
        }
    }
    all.push(open);
    for entry in &mut all {
        while entry.message.pop_if(|line| line.trim().is_empty()).is_some() {}
    }
    all.retain(|entry| !(entry.message.is_empty() && entry.comments.is_empty()));
    all
}
