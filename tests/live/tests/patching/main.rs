//! Patches to saved games, on the interpreter. `tests/patches` has those that are compiled.

mod cases;
mod edits;
mod game;
mod menus;
mod property;
mod stories;
