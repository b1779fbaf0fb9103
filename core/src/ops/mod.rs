//! The operators and the built-ins that need no runtime. `max` is the limit on the length of a list or string.

mod lists;
mod numbers;
mod strings;
mod vectors;

pub use lists::*;
pub use numbers::*;
pub use strings::*;
pub use vectors::*;

pub type Checked<T> = Result<T, crate::Problem>;
