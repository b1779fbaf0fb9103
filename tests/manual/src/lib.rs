//! Checks the fenced `wait` and `rust` blocks of `README.md` and of every page in `docs/`, and the pages' links.
//!
//! Words after a fence's language say how a block is checked. Markdown viewers do not show them.
//!
//! | fence | meaning |
//! |---|---|
//! | `wait` | A program by itself, in `scripts/example.wait`. It compiles without warnings. |
//! | `wait file=npc/guard.wait` | A file of the page's own folder `scripts`, which compiles without warnings. |
//! | `wait error`, `wait warning` | It gives an error, or only warnings. With `file=`, it is checked together with the page's folder, but is no part of it. |
//! | `rust` | Items and statements. A page's blocks, in order, are the body of one function, which is run and may use `?`. The page's folder is in view as the module `scripts`. A block with a `fn main` keeps its names to itself, and its `main` is called. |
//! | `rust no_run` | It is compiled but not run, and keeps its names to itself. |
//! | `wait excerpt`, `rust excerpt` | It is not compiled. With `excerpt=path`, its lines must be in that file of the repository. |
//! | `text output` | What the block before it gives: the diagnostics of an `error` or `warning`, the prints and faults of a `wait` program stepped at 60 Hz until it is idle, or the stdout of a `rust` block. |
//!
//! Blocks inside an HTML comment count too, for set-up that a reader does not need. Rust blocks may use `serde` and
//! `serde_json`, and the runtime has its feature `save`.
//!
//! `build.rs` turns the blocks into the program `run-snippets`, so rustc's errors point into a generated file. A
//! comment there names the page and line of each block.

mod pages;

pub use pages::*;
