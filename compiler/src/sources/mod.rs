//! The text of the scripts. Nothing else in the compiler touches the disk.

mod embedded;
mod file;
mod kept;
mod linkage;
mod pack;

pub use file::SourceFile;
pub use kept::{KeptFolder, Release, kept_folders};
pub use linkage::{Binding, Library, Linkage};
pub use pack::{GAME_FOLDER, PackFiles, read_pack};

use crate::{
    diagnostic::Diagnostic,
    hashing::{combine, hash_bytes},
    limits,
    span::Span,
};
use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};
use unicode_normalization::UnicodeNormalization;

/// Lines and columns count from 1, columns in characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

/// The files of one folder of scripts, in an order that does not depend on the file system.
#[derive(Clone, Default)]
pub struct Sources {
    files: Vec<SourceFile>,
    problems: Vec<Diagnostic>,
    /// Newest first.
    releases: Vec<Release>,
    /// Those of their files that differ. They are numbered after today's.
    kept: Vec<SourceFile>,
    has_tests: bool,
    is_pack: bool,
    pack_name: Option<String>,
    pub linkage: Linkage,
}

impl Sources {
    /// Reads a folder or a file.
    pub fn load(path: &Path) -> Self {
        Self::load_from(Path::new(""), path)
    }

    /// Reads `path` from `root`, which messages do not show.
    pub fn load_from(root: &Path, path: &Path) -> Self {
        Self::load_with(root, path, Self::default())
    }

    /// The same, beside the files of its libraries.
    pub fn load_with(root: &Path, path: &Path, libraries: Self) -> Self {
        // Generated code must not hold a path of the machine that built it.
        let shown = if path.is_absolute() { Path::new(path.file_name().unwrap_or_default()) } else { path };
        let mut sources = Self::read_folder(root, path, shown).and(libraries);
        sources.read_releases(root, path, shown);
        if root.join(path).join(GAME_FOLDER).is_dir() {
            if sources.problems.is_empty() {
                sources.problems = Self::problems_of_pack(&root.join(path), shown);
            }
            return sources.against(Self::read_folder(root, &path.join(GAME_FOLDER), &shown.join(GAME_FOLDER)));
        }
        sources
    }

    fn read_folder(root: &Path, path: &Path, shown_top: &Path) -> Self {
        let (mut sources, top) = (Self::default(), root.join(path));
        let walk = walkdir::WalkDir::new(&top).follow_links(true).into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden_or_backup(entry.path())) {
            match entry {
                Ok(entry) if entry.file_type().is_file() && is_script(entry.path()) => {
                    let within = entry.path().strip_prefix(&top).unwrap_or(entry.path());
                    let relative = if entry.depth() == 0 { Path::new(entry.file_name()) } else { within };
                    sources.read(entry.path(), slashed(&shown_top.join(within)), segments(relative));
                }
                Ok(_) => {}
                Err(error) => sources.report_unreadable(&error, path, &top),
            }
        }
        if sources.files.is_empty() && sources.problems.is_empty() {
            let message = format!("there are no scripts in `{}`", path.display());
            sources.problems.push(Diagnostic::unplaced(message).note("a script is a file whose name ends in `.wait`"));
        }
        sources.sorted()
    }

    fn report_unreadable(&mut self, error: &walkdir::Error, path: &Path, top: &Path) {
        let missing = error.io_error().is_some_and(|error| error.kind() == io::ErrorKind::NotFound);
        let problem = match error.path() {
            Some(culprit) if missing && culprit == top => {
                let message = format!("the scripts folder `{}` does not exist", path.display());
                Diagnostic::unplaced(message).note("in a crate, the path starts from the folder that holds Cargo.toml")
            }
            // Editors keep their locks as dangling links.
            Some(culprit) if missing && (is_hidden_or_backup(culprit) || !is_script(culprit)) => return,
            _ => Diagnostic::unplaced(format!("could not read `{}`: {error}", path.display())),
        };
        self.problems.push(problem);
    }

    /// Takes each file's path within the scripts folder, and its text.
    pub fn from_texts(files: impl IntoIterator<Item = (impl AsRef<Path>, impl Into<String>)>) -> Self {
        let mut sources = Self::default();
        for (path, text) in files {
            sources.add(slashed(path.as_ref()), segments(path.as_ref()), text.into().into_bytes());
        }
        sources.sorted()
    }

    /// The script of a `script! { … }` in the Rust file `path`.
    pub fn inline(path: &str, text: String) -> Self {
        let mut sources = Self::default();
        sources.add(path.into(), Vec::new(), text.into_bytes());
        sources
    }

    /// Puts an editor's text in the place of the file at `on_disk`, which need not exist. `within` is its path in the folder.
    pub fn overlay(mut self, on_disk: &Path, within: &Path, text: String) -> Self {
        self = self.without_releases();
        let old = self.files.iter().position(|file| file.on_disk.as_deref() == Some(on_disk));
        let path = old.map_or_else(|| slashed(within), |old| self.files.remove(old).path);
        if let Some(file) = self.add(path, segments(within), text.into_bytes()) {
            file.on_disk = Some(on_disk.into());
        }
        self.sorted()
    }

    /// For running the tests, which no save has to do with.
    pub fn with_tests(self) -> Self {
        Self { has_tests: true, ..self.without_releases() }
    }

    pub fn has_tests(&self) -> bool {
        self.has_tests
    }

    /// Whether a scripts folder would take the file with this path in it for a script.
    pub fn would_read(within: &Path) -> bool {
        is_script(within) && !within.ancestors().any(is_hidden_or_backup)
    }

    fn read(&mut self, on_disk: &Path, path: String, segments: Vec<String>) {
        let mut bytes = Vec::new();
        match File::open(on_disk).and_then(|file| file.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)) {
            Ok(_) => {
                if let Some(file) = self.add(path, segments, bytes) {
                    file.on_disk = Some(on_disk.into());
                }
            }
            Err(error) => self.problems.push(Diagnostic::unplaced(format!("could not read `{path}`: {error}"))),
        }
    }

    fn add(&mut self, path: String, segments: Vec<String>, bytes: Vec<u8>) -> Option<&mut SourceFile> {
        let problem = match String::from_utf8(bytes) {
            Ok(text) if text.len() <= limits::FILE_BYTES => {
                self.files.push(SourceFile::new(path, segments, text));
                return self.files.last_mut();
            }
            Err(error) if error.as_bytes().len() <= limits::FILE_BYTES => {
                let line = error.as_bytes()[..error.utf8_error().valid_up_to()].split(|&byte| byte == b'\n').count();
                Diagnostic::unplaced(format!("`{path}` is not UTF-8 text, from line {line} on"))
                    .note("save it again with the encoding UTF-8")
            }
            _ => Diagnostic::unplaced(format!("`{path}` is larger than the limit of {} MiB", limits::FILE_BYTES >> 20)),
        };
        self.problems.push(problem);
        None
    }

    fn sorted(mut self) -> Self {
        self.files.sort_by(|a, b| a.path.cmp(&b.path));
        self.problems.sort_by(|a, b| a.message.cmp(&b.message));
        self
    }

    pub fn file(&self, id: u32) -> &SourceFile {
        self.files.get(id as usize).unwrap_or_else(|| &self.kept[id as usize - self.files.len()])
    }

    /// Today's files.
    pub fn ids(&self) -> std::ops::Range<u32> {
        0..self.files.len() as u32
    }

    /// A hash of the scripts' names and texts that is the same on every machine, whatever its line endings.
    pub fn fingerprint(&self) -> u64 {
        let files = self.files.iter().chain(&self.kept).flat_map(|file| file.segments.iter().chain([&file.text]));
        let parts = files.chain(self.releases.iter().map(|release| &release.name));
        parts.flat_map(|part| part.lines().chain([""])).map(|line| hash_bytes(line.as_bytes())).fold(0, combine)
    }

    /// Makes messages name files by paths that open them from the working folder, which generated code must not hold.
    pub fn show_paths_on_disk(&mut self) {
        for file in self.files.iter_mut().chain(&mut self.kept) {
            if let Some(path) = &file.on_disk {
                file.path = path.strip_prefix(".").unwrap_or(path).display().to_string();
            }
        }
    }

    pub fn paths_on_disk(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().chain(&self.kept).filter_map(|file| file.on_disk.as_deref())
    }

    /// The errors of files that could not be read.
    pub fn problems(&self) -> &[Diagnostic] {
        &self.problems
    }

    pub fn location(&self, span: Span) -> Location {
        let file = self.file(span.file);
        let (line, column) = file.line_and_column(span.start);
        Location { file: file.path.clone(), line, column }
    }

    pub fn locate(&self, diagnostic: &Diagnostic) -> Option<Location> {
        diagnostic.span.map(|span| self.location(span))
    }
}

fn is_script(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("wait"))
}

fn is_hidden_or_backup(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(['.', '#', '~']))
}

/// Some systems store accented names decomposed, and others as typed.
fn parts(path: &Path) -> impl Iterator<Item = String> {
    path.components().map(|part| part.as_os_str().to_string_lossy().nfc().collect())
}

fn slashed(path: &Path) -> String {
    parts(path).filter(|part| part != ".").collect::<Vec<_>>().join("/")
}

fn segments(relative: &Path) -> Vec<String> {
    parts(&relative.with_extension("")).collect()
}
