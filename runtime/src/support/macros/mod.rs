//! The boilerplate of generated code. It is here, not in the compiler's output, so that the output stays readable and
//! so that `save` is this crate's feature rather than the game's.

mod cold;
mod control;
mod data;
mod dispatch;
mod features;
mod inspect;
mod interpreting;
