//! The tables in which a program describes itself. The compiler builds them, and generated code holds them as bytes.

mod catalog;
mod encoding;
mod interface;
mod layout;
mod modes;
mod outline;
mod parts;

pub use catalog::*;
pub use encoding::Encoded;
pub use interface::*;
pub use layout::*;
pub use modes::Modes;
pub use outline::*;
pub use parts::*;
