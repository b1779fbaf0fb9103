//! Runs cold functions. Nearly all of a game's waits are in them, so their generated code does the least that it can:
//! it runs from one state to the next, and says where that is. This does the waiting, branching and unwinding.

mod faults;
mod frame;
mod saving;
mod turn;

pub use faults::*;
pub use frame::{ColdCode, ColdStates, cold};
#[cfg(feature = "save")]
pub use saving::rebuild_cold;
pub use turn::{Next, Turn};
