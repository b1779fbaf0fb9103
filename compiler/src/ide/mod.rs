//! What an editor asks about scripts. Answers are spans, text and Markdown, and know of no protocol.
//!
//! A [`Snapshot`] is a parsed folder, and a [`View`] is a check of some of its files. All of it must run on a large stack.

pub mod colours;
pub mod completion;
pub mod declarations;
pub mod hover;
pub mod markdown;
pub mod navigation;
pub mod offer;
pub mod outline;
pub mod rename;
pub mod signatures;
pub mod values;

mod callables;
mod cursor;
mod places;
#[cfg(test)]
mod prefixes;
mod snapshot;
mod stages;
mod view;

pub use crate::syntax::{File, Lexed, Token, ast};
pub use snapshot::Snapshot;
pub use stages::{Analysis, analyse, lex, parse, parse_with_lines};
pub use view::{View, Waiting};
