//! A generated game, for measuring build times and for benchmarking at a real game's size.
//!
//! The same shape and scale always give the same text. A "wait" is a place where a function waits:
//! a built-in wait, a ticket, or a call of a function that waits.

mod author;
mod passages;

use std::path::Path;
use std::{fs, io};

use author::{Author, Script};
use passages::Scope;

const FILES: usize = 265;
const WAITS: usize = 11_750;
const FINALE_WAITS: usize = 500;
const ONE_FUNCTION_WAITS: usize = 5_000;

/// Cycled through to give each file its scope.
const SCOPE_MIX: [Scope; 8] = [
    Scope::Entity,
    Scope::Trigger,
    Scope::Entity,
    Scope::Game,
    Scope::Entity,
    Scope::Ui,
    Scope::Entity,
    Scope::Trigger,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// At scale 1: 265 files and 11,750 waits, 500 of them in one function.
    ManyFiles,
    /// At scale 1: 5,000 waits in one function.
    OneFunction,
}

pub struct Game {
    scripts: Vec<Script>,
}

impl Game {
    pub fn new(shape: Shape, scale: f64) -> Self {
        let scaled = |count: usize| (count as f64 * scale).round() as usize;
        let mut author = Author::default();
        let mut game = Self { scripts: vec![Script::declarations(), author.library(shape)] };
        match shape {
            Shape::OneFunction => game.scripts.push(author.finale(scaled(ONE_FUNCTION_WAITS), false)),
            Shape::ManyFiles => {
                game.scripts.push(author.finale(scaled(FINALE_WAITS), true));
                let files = scaled(FILES).saturating_sub(game.files()).max(1);
                let waits = scaled(WAITS).saturating_sub(game.waits());
                for (index, scope) in (0..files).zip(SCOPE_MIX.into_iter().cycle()) {
                    let share = waits * (index + 1) / files - waits * index / files;
                    game.scripts.push(author.file(scope, index, share));
                }
            }
        }
        game
    }

    pub fn files(&self) -> usize {
        self.scripts.len()
    }

    pub fn waits(&self) -> usize {
        self.scripts.iter().map(|script| script.waits).sum()
    }

    /// Adds the game's files to `folder`, which is made if need be.
    pub fn write_scripts(&self, folder: &Path) -> io::Result<()> {
        for script in &self.scripts {
            let path = folder.join(&script.path);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(path, &script.text)?;
        }
        Ok(())
    }

    /// Rust to include in a module that sees a type `Host` and the module `scripts`. It implements
    /// the game's scopes for `Host`, and defines `start_every_handler(&mut Runtime)`.
    pub fn host_source(&self) -> String {
        let starts = self.scripts.iter().flat_map(|script| &script.starts);
        let starts: String = starts.map(|start| format!("    runtime.start(scripts::{start});\n")).collect();
        let scopes = include_str!("../fixed/host.rs.in");
        format!("{scopes}\npub fn start_every_handler(runtime: &mut Runtime) {{\n{starts}}}\n")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_exact() {
        let size = |shape, scale| {
            let game = Game::new(shape, scale);
            (game.files(), game.waits(), game.scripts.iter().map(|script| script.waits).max())
        };
        assert_eq!(size(Shape::ManyFiles, 1.0), (265, 11_750, Some(500)));
        assert_eq!(size(Shape::ManyFiles, 0.1), (27, 1_175, Some(50)));
        assert_eq!(size(Shape::OneFunction, 1.0), (3, 5_000, Some(5_000)));
        assert_eq!(size(Shape::OneFunction, 0.1), (3, 500, Some(500)));
    }

    #[test]
    fn the_text_is_always_the_same() {
        let texts = || Game::new(Shape::ManyFiles, 0.1).scripts.into_iter().map(|script| script.text);
        assert!(texts().eq(texts()));
    }

    #[test]
    fn no_placeholder_is_left() {
        for script in Game::new(Shape::ManyFiles, 1.0).scripts {
            assert!(!script.text.contains(['~', '#', '$', '^', '…']), "{}", script.path);
        }
    }
}
