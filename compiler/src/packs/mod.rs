//! What a game shows to packs, and what a pack may use of it.

mod export;
mod reach;

pub use export::export;
pub use reach::out_of_reach;
