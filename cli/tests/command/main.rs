//! Runs the real `waitscript` binary on folders that each test writes.

mod awkward;
mod check;
mod dap;
mod docs;
mod expand;
mod fmt;
mod init;
mod libraries;
mod lsp;
mod packs;
mod project;
mod release;
mod run;
mod saves;
mod strings;
mod terminal;
mod testing;
mod watch;

// The writer of random programs, which the interpreter is tested with too.
#[path = "../../../tests/live/build/author.rs"]
mod author;
#[path = "../../../tests/live/build/grammar.rs"]
mod grammar;
