//! A line is held as one string, so that it is shared, weighed, compared and saved as a string is.

use crate::{Data, Meter, Scale, Show, Text, Value, problem::Checked};
use alloc::string::String;
use core::fmt::{self, Write};

/// Begins a line that has fields: its id, its text, and then a name and a value for each argument. Each field is its
/// length in bytes, a colon, and itself. Any other line is its own text. Saves hold this form.
const MARK: char = '\u{FDD0}';

/// A script's `line`: text for the player, which the game may translate before showing it.
///
/// It displays as the script wrote it. One made from a string has no id, and is never translated.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Line(Text);

/// A value that is inserted in a [`Line`].
#[derive(Clone, Debug, PartialEq)]
pub enum LineArgument<'a> {
    /// An `int`.
    Int(i64),
    /// A `float`.
    Float(f64),
    /// A string, or any other value as it prints.
    Text(&'a str),
    /// Another line.
    Line(Line),
}

fn add_field(all: &mut String, kind: &str, field: &str) {
    let _ = write!(all, "{}:{kind}{field}", kind.len() + field.len());
}

/// A damaged line only has fewer.
fn fields(stored: &str) -> impl Iterator<Item = &str> {
    let mut rest = stored.strip_prefix(MARK).unwrap_or_default();
    core::iter::from_fn(move || {
        let (length, after) = rest.split_once(':')?;
        let field;
        (field, rest) = after.split_at_checked(length.parse().ok()?)?;
        Some(field)
    })
}

impl Line {
    /// A line of the game's own. `text` is shown where a catalogue has nothing for `id`.
    pub fn new(id: &str, text: &str) -> Self {
        let mut all = String::from(MARK);
        [id, text].into_iter().for_each(|field| add_field(&mut all, "", field));
        Self(all.into())
    }

    /// Adds an argument for translations to use. It does not change the line's own text.
    #[must_use]
    pub fn with(&self, name: &str, argument: &LineArgument<'_>) -> Self {
        let mut all: String = if self.0.starts_with(MARK) { self.0.clone() } else { Self::new("", &self.0).0 }.into();
        add_field(&mut all, "", name);
        match argument {
            LineArgument::Int(number) => add_field(&mut all, "i", itoa::Buffer::new().format(*number)),
            LineArgument::Float(number) => add_field(&mut all, "f", &alloc::format!("{}", number + 0.0)),
            LineArgument::Text(text) => add_field(&mut all, "t", text),
            LineArgument::Line(line) => add_field(&mut all, "l", &line.0),
        }
        Self(all.into())
    }

    /// What catalogues and recordings know it by.
    pub fn id(&self) -> Option<&str> {
        fields(&self.0).next().filter(|id| !id.is_empty())
    }

    /// As the script wrote it, with its arguments filled in.
    pub fn text(&self) -> &str {
        fields(&self.0).nth(1).unwrap_or(&self.0)
    }

    /// Each under the name that a catalogue knows it by.
    pub fn arguments(&self) -> impl Iterator<Item = (&str, LineArgument<'_>)> {
        let mut fields = fields(&self.0).skip(2);
        core::iter::from_fn(move || {
            let name = fields.next()?;
            let argument = match fields.next()?.split_at_checked(1)? {
                ("i", digits) => LineArgument::Int(digits.parse().ok()?),
                ("f", digits) => LineArgument::Float(digits.parse().ok()?),
                ("l", stored) => LineArgument::Line(Self(stored.into())),
                (_, text) => LineArgument::Text(text),
            };
            Some((name, argument))
        })
    }
}

/// The line that a [`Value::Text`] holds where its type is `line`.
#[inline]
pub const fn stored_line(stored: Text) -> Line {
    Line(stored)
}

impl From<Text> for Line {
    fn from(text: Text) -> Self {
        if text.starts_with(MARK) { Self::new("", &text) } else { Self(text) }
    }
}

impl From<&str> for Line {
    fn from(text: &str) -> Self {
        Text::from(text).into()
    }
}

impl From<String> for Line {
    fn from(text: String) -> Self {
        Text::from(text).into()
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text().fmt(f)
    }
}

impl fmt::Debug for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Line").field("id", &self.id()).field("text", &self.text()).finish_non_exhaustive()
    }
}

impl Show for Line {
    fn show(&self, out: &mut dyn Write) -> fmt::Result {
        out.write_str(self.text())
    }
}

impl Data for Line {
    const IS_FLAT: bool = false;

    fn blank() -> Self {
        Self::default()
    }

    fn to_value(&self) -> Value {
        self.0.to_value()
    }

    fn from_value(value: &Value) -> Self {
        Self(Text::from_value(value))
    }

    fn as_text(&self) -> Option<&str> {
        Some(&self.0)
    }

    fn weigh(&self, scale: &mut dyn Scale) -> Checked<()> {
        self.0.weigh(scale)
    }

    fn equals(&self, other: &Self, meter: &mut (impl Meter + ?Sized)) -> Checked<bool> {
        self.0.equals(&other.0, meter)
    }
}

#[test]
fn any_text_comes_back_and_any_string_can_be_read() {
    for text in ["", "3:a", "é\n", "\u{FDD0}1:a1:b"] {
        let (plain, inner) = (Line::from(text), LineArgument::Line(Line::new("in", text)));
        assert_eq!((plain.id(), plain.text()), (None, text));
        let line = Line::new("id", text).with("a", &LineArgument::Text(text)).with("b", &inner);
        assert_eq!((line.id(), line.text()), (Some("id"), text));
        assert!(line.arguments().eq([("a", LineArgument::Text(text)), ("b", inner)]));
        for (end, _) in line.0.char_indices() {
            assert!(Line(line.0[..end].into()).arguments().count() < 2);
        }
    }
}
