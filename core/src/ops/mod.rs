//! The operators and the built-ins. Those whose cost goes by a size take a meter last.

mod chance;
mod lines;
mod lists;
mod maps;
mod numbers;
mod ordering;
mod running;
mod spelling;
mod strings;
mod vectors;

pub use chance::*;
pub use lines::*;
pub use lists::*;
pub use maps::*;
pub use numbers::*;
pub use ordering::*;
pub use running::*;
pub use spelling::*;
pub use strings::*;
pub use vectors::*;

pub use crate::problem::Checked;
