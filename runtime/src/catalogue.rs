//! Lines into the words of one language.

use crate::{Line, LineArgument};
use alloc::{
    borrow::ToOwned,
    collections::BTreeSet,
    format,
    string::{String, ToString},
    vec::Vec,
};
use core::fmt;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue, concurrent::FluentBundle};
use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
    time::SystemTime,
};
use unic_langid::LanguageIdentifier;

/// Of lines within lines, and of the braces and brackets in a file. Deeper ones could use up the stack.
const DEEPEST: usize = 100;

/// The translations of one language, from a [Fluent](https://projectfluent.org) file. Needs the feature `fluent`.
///
/// It is no part of a runtime, so changing the language changes no save and no checksum.
pub struct Catalogue {
    locale: LanguageIdentifier,
    bundle: FluentBundle<FluentResource>,
    isolates: bool,
    /// As problems show it.
    name: String,
    file: Option<(PathBuf, Stamp)>,
    /// The name and text of each file that was added.
    added: Vec<(String, String)>,
    problems: Mutex<Problems>,
}

/// When a file was last changed, and its length.
type Stamp = Option<(SystemTime, u64)>;

#[derive(Default)]
struct Problems {
    /// The ids of the lines that have had one.
    told: BTreeSet<String>,
    new: Vec<CatalogueError>,
}

/// Something that is wrong with a [`Catalogue`]. It displays the cause and the place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CatalogueError(String);

impl fmt::Display for CatalogueError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl core::error::Error for CatalogueError {}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

fn read(path: &Path) -> Result<String, CatalogueError> {
    fs::read_to_string(path).map_err(|error| CatalogueError(format!("could not read `{}`: {error}", path.display())))
}

/// The line at which braces, and the brackets within them, nest too deep.
fn too_deep(text: &str) -> Option<usize> {
    let mut depth = 0usize;
    let mut deepens = |byte| {
        depth += usize::from(byte == b'{' || byte == b'(' && depth > 0);
        depth = depth.saturating_sub(usize::from(byte == b'}' || byte == b')'));
        depth > DEEPEST
    };
    text.lines().position(|line| !line.starts_with('#') && line.bytes().any(&mut deepens)).map(|index| index + 1)
}

/// With the entries that are broken.
fn parse(name: &str, text: &str) -> Result<(FluentResource, Vec<CatalogueError>), CatalogueError> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    if let Some(line) = too_deep(&text) {
        return Err(CatalogueError(format!("{name}:{line}: braces nest deeper than the limit of {DEEPEST}")));
    }
    let (resource, broken) = FluentResource::try_new(text).map_or_else(|partly| partly, |whole| (whole, Vec::new()));
    let breaks: Vec<_> = resource.source().match_indices('\n').map(|(at, _)| at).collect();
    let line_of = |offset| 1 + breaks.partition_point(|&at| at < offset);
    let broken = broken.iter().map(|it| CatalogueError(format!("{name}:{}: {it}", line_of(it.pos.start)))).collect();
    Ok((resource, broken))
}

impl Catalogue {
    /// Takes a language such as `de` or `pt-BR`, and the text of its file. An entry that is broken is left out, and is
    /// among the [problems](Self::take_problems).
    ///
    /// # Errors
    /// If `locale` is not the name of a language, or the text nests past all reason.
    pub fn new(locale: &str, text: &str) -> Result<Self, CatalogueError> {
        Self::named(format!("{locale}.ftl"), locale, text)
    }

    /// As [`new`](Self::new), for a file that is named after its language, such as `locales/de.ftl`.
    ///
    /// # Errors
    /// Also if the file cannot be read as UTF-8.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, CatalogueError> {
        let (path, stamp) = (path.as_ref(), stamp(path.as_ref()));
        let locale = path.file_stem().unwrap_or_default().to_string_lossy();
        Ok(Self {
            file: Some((path.to_owned(), stamp)),
            ..Self::named(path.display().to_string(), &locale, &read(path)?)?
        })
    }

    fn named(name: String, locale: &str, text: &str) -> Result<Self, CatalogueError> {
        let unknown = |_| CatalogueError(format!("{name}: `{locale}` is not a language, such as `de` or `pt-BR`"));
        let (locale, bundle) = (locale.parse().map_err(unknown)?, FluentBundle::new_concurrent(Vec::new()));
        let mut catalogue =
            Self { locale, bundle, isolates: false, name, file: None, added: Vec::new(), problems: Mutex::default() };
        catalogue.fill(text).map(|()| catalogue)
    }

    fn fill(&mut self, text: &str) -> Result<(), CatalogueError> {
        let (resource, mut new) = parse(&self.name, text)?;
        self.bundle = FluentBundle::new_concurrent([self.locale.clone()].into());
        self.bundle.set_use_isolating(self.isolates);
        let refused = [
            self.bundle.add_builtins().err().into_iter().collect(),
            self.bundle.add_resource(resource).err().unwrap_or_default(),
        ];
        new.extend(refused.iter().flatten().map(|error| CatalogueError(format!("{}: {error}", self.name))));
        self.problems = Mutex::new(Problems { told: BTreeSet::new(), new });
        core::mem::take(&mut self.added).iter().try_for_each(|(name, text)| self.add(name, text))
    }

    /// Adds the translations in the text of another file, such as a pack's. A line that has one keeps it. `name` is for
    /// the [problems](Self::take_problems).
    ///
    /// # Errors
    /// If the text nests past all reason.
    pub fn add(&mut self, name: &str, text: &str) -> Result<(), CatalogueError> {
        let (resource, broken) = parse(name, text)?;
        // Lines with the same words have one id, so the two may well both have some.
        drop(self.bundle.add_resource(resource));
        self.problems().new.extend(broken);
        self.added.push((name.into(), text.into()));
        Ok(())
    }

    /// Reads its file again if that has changed, and says whether it did. It is cheap enough to call in every frame.
    /// While the file cannot be read, the translations stay as they were.
    pub fn reload(&mut self) -> bool {
        let Some((path, known)) = &mut self.file else { return false };
        if core::mem::replace(known, stamp(path)) == *known {
            return false;
        }
        let outcome = read(path).and_then(|text| self.fill(&text));
        outcome.map_err(|error| self.problems().new.push(error)).is_ok()
    }

    /// Puts Unicode's isolation marks around each argument, as text that mixes directions needs. They are off at first,
    /// since many game fonts draw them.
    pub fn set_isolating(&mut self, isolates: bool) {
        self.isolates = isolates;
        self.bundle.set_use_isolating(isolates);
    }

    /// The line in this language. If its translation is missing or broken, that is the line as it was written.
    pub fn show(&self, line: &Line) -> String {
        self.show_within(line, 0)
    }

    fn show_within(&self, line: &Line, depth: usize) -> String {
        let Some(id) = line.id() else { return line.text().into() };
        self.translate(id, line, depth).unwrap_or_else(|why| {
            let mut problems = self.problems();
            if problems.told.insert(id.into()) {
                problems.new.push(CatalogueError(format!("{}: `{id}` {why}", self.name)));
            }
            line.text().into()
        })
    }

    fn translate(&self, id: &str, line: &Line, depth: usize) -> Result<String, String> {
        let pattern = self.bundle.get_message(id).and_then(|message| message.value()).ok_or("has no translation")?;
        if depth > DEEPEST {
            return Err(format!("is inserted deeper than the limit of {DEEPEST} lines"));
        }
        let value = |argument| match argument {
            // Fluent's numbers are floats.
            LineArgument::Int(number) if number.unsigned_abs() > 1 << 53 => FluentValue::from(number.to_string()),
            LineArgument::Int(number) => number.into(),
            LineArgument::Float(number) if !(0.0..1e15).contains(&number.abs()) => number.to_string().into(),
            LineArgument::Float(number) => number.into(),
            LineArgument::Text(text) => text.into(),
            LineArgument::Line(inner) => self.show_within(&inner, depth + 1).into(),
        };
        let arguments: FluentArgs<'_> = line.arguments().map(|(name, argument)| (name, value(argument))).collect();
        let mut errors = Vec::new();
        let text = self.bundle.format_pattern(pattern, Some(&arguments), &mut errors).into_owned();
        errors.first().map_or(Ok(text), |error| Err(format!("cannot be shown: {error}")))
    }

    /// What has been found wrong since this was last called: broken entries, and once each the lines that were shown as
    /// written.
    pub fn take_problems(&self) -> Vec<CatalogueError> {
        core::mem::take(&mut self.problems().new)
    }

    fn problems(&self) -> std::sync::MutexGuard<'_, Problems> {
        self.problems.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Catalogue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Catalogue").field(&self.name).finish()
    }
}
