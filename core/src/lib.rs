//! The types, values and operators of Waitscript.
//!
//! The compiler works out constants with the same code that the runtime runs, so each operator is written once. This
//! crate has no stable interface of its own: use what `waitscript` re-exports.
#![no_std]

extern crate alloc;

// Each imports only from those above it.
pub mod hashing;

mod problem;

mod meter;

mod task;

mod show;

mod text;

mod vector;

mod value;

mod rng;

mod line;

mod types;

pub mod ops;

pub mod tables;

pub mod patching;

pub use line::{Line, LineArgument, stored_line};
pub use meter::{ALLOCATION, Allocation, Allowance, Meter, Scale};
pub use problem::Problem;
pub use rng::Rng;
pub use show::{Decimals, Show, show_list, show_map, show_record, show_variant};
pub use task::{SKIP, TaskId, task_id, task_serial};
pub use text::Text;
pub use types::{BUILT_IN_TYPES, CLOSED_WAIT, Declarations, Type, fields_of_variant, fit_in_words};
pub use value::{Data, List, Map, Scalar, Twins, Value, WORDS, Words};
pub use vector::{Vec2, Vec3};

/// The default limit on the length of a list or string.
pub const MAX_LENGTH: usize = 16 << 20;
/// The compiler's limit on lists, optionals and structs in a type. The loader of saves relies on it.
pub const TYPE_NESTING: usize = 16;
/// The same for `race` and `sync` within each other.
pub const BRANCH_NESTING: usize = 16;
