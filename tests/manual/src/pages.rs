//! Reads the pages. `build.rs` includes this file too.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use std::{
    fs,
    path::{Path, PathBuf},
};

/// The line that `run-snippets` prints after each Rust block.
pub const END_OF_BLOCK: &str = "\u{1e}\n";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Script,
    ScriptError,
    ScriptWarning,
    Rust,
    RustNotRun,
    Excerpt,
}

pub struct Block {
    /// The page and line, as in `docs/tour.md:12`.
    pub place: String,
    pub kind: Kind,
    /// A script's path in the page's folder, or an excerpt's in the repository.
    pub file: Option<String>,
    pub code: String,
    pub output: Option<String>,
}

impl Block {
    fn new(place: String, info: &str, code: String) -> Self {
        let (kind, file) = match info.split_whitespace().collect::<Vec<_>>()[..] {
            ["rust"] => (Kind::Rust, None),
            ["rust", "no_run"] => (Kind::RustNotRun, None),
            [_, "excerpt"] => (Kind::Excerpt, None),
            [_, word] if word.starts_with("excerpt=") => (Kind::Excerpt, word.strip_prefix("excerpt=")),
            ["wait", ref words @ ..] => {
                let file = words.iter().find_map(|word| word.strip_prefix("file="));
                match words.iter().filter(|word| !word.starts_with("file=")).collect::<Vec<_>>()[..] {
                    [] => (Kind::Script, file),
                    [&"error"] => (Kind::ScriptError, file),
                    [&"warning"] => (Kind::ScriptWarning, file),
                    _ => panic!("{place}: unknown words in the fence `{info}`"),
                }
            }
            _ => panic!("{place}: unknown words in the fence `{info}`"),
        };
        Self { place, kind, file: file.map(String::from), code, output: None }
    }

    /// Whether it is a script that compiles by itself.
    pub fn is_program(&self) -> bool {
        self.kind == Kind::Script && self.file.is_none()
    }

    /// A script's path in its folder, and its text.
    pub fn source(&self) -> (&str, &str) {
        (self.file.as_deref().unwrap_or("example.wait"), &self.code)
    }
}

#[derive(Default)]
pub struct Page {
    /// From the repository's root.
    pub path: String,
    pub text: String,
    pub blocks: Vec<Block>,
    pub links: Vec<String>,
    /// Those that GitHub gives the headings.
    pub anchors: Vec<String>,
}

impl Page {
    pub fn read(path: &str) -> Self {
        let text = fs::read_to_string(repository().join(path)).unwrap_or_else(|error| panic!("{path}: {error}"));
        let text = text.replace("\r\n", "\n");
        let mut page = Self { path: path.into(), ..Self::default() };
        page.scan(&text, 1);
        Self { text, ..page }
    }

    /// The paths and texts of the page's own folder of scripts.
    pub fn folder(&self) -> impl Iterator<Item = (&str, &str)> {
        self.blocks.iter().filter(|block| block.kind == Kind::Script && block.file.is_some()).map(Block::source)
    }

    fn scan(&mut self, markdown: &str, first_line: usize) {
        let (mut info, mut text) = (String::new(), String::new());
        for (event, range) in Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter() {
            let line = || first_line + markdown[..range.start].matches('\n').count();
            match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(words))) => {
                    info = words.replace(',', " ");
                    text.clear();
                }
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::Text(part) | Event::Code(part) => text += &part,
                Event::End(TagEnd::CodeBlock) => self.add_block(line(), &std::mem::take(&mut info), text.clone()),
                Event::End(TagEnd::Heading(_)) => self.anchors.push(anchor(&text)),
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    self.links.push(dest_url.into_string());
                }
                Event::Start(Tag::HtmlBlock) => {
                    let html = markdown[range.clone()].trim();
                    if let Some(comment) = html.strip_prefix("<!--").and_then(|rest| rest.strip_suffix("-->")) {
                        self.scan(comment, line());
                    }
                }
                _ => {}
            }
        }
    }

    fn add_block(&mut self, line: usize, info: &str, text: String) {
        let place = format!("{}:{line}", self.path);
        match info.split_whitespace().collect::<Vec<_>>()[..] {
            ["wait" | "rust", ..] => self.blocks.push(Block::new(place, info, text)),
            ["text", "output"] => {
                let gives_output = |block: &&mut Block| {
                    block.is_program() || matches!(block.kind, Kind::ScriptError | Kind::ScriptWarning | Kind::Rust)
                };
                let block = self.blocks.last_mut().filter(gives_output).filter(|block| block.output.is_none());
                block.unwrap_or_else(|| panic!("{place}: the block before this gives no output")).output = Some(text);
            }
            _ => {}
        }
    }
}

fn anchor(heading: &str) -> String {
    let kept = |character: char| character.is_alphanumeric() || " -_".contains(character);
    heading.to_lowercase().replace(|character| !kept(character), "").replace(' ', "-")
}

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The Markdown files in `docs/`, and the README.
pub fn pages() -> Vec<Page> {
    let listing = fs::read_dir(repository().join("docs")).expect("docs/ can be listed");
    let names = listing.map(|entry| entry.expect("docs/ can be listed").file_name());
    let mut paths: Vec<_> = names.map(|name| format!("docs/{}", name.display())).collect();
    paths.extend(repository().join("README.md").exists().then(|| "README.md".into()));
    paths.sort();
    paths.iter().filter(|path| path.ends_with(".md")).map(|path| Page::read(path)).collect()
}
