//! The limits on what the compiler accepts. Each keeps the compiler, rustc or the game's stack from being exhausted.

pub use waitscript_core::{BRANCH_NESTING, TYPE_NESTING};

pub const FILE_BYTES: usize = 16 << 20;
/// Of blocks and brackets, and of `?:` between `?` and `:`.
pub const NESTING: usize = 128;
/// A chain of calls, in which the functions of one recursion count as one.
pub const CALL_CHAIN: usize = 512;
/// Expressions within each other, counting through constants that are declared after their use.
pub const EXPRESSION_DEPTH: usize = 2048;
/// The values in one struct, counting those of the structs in it.
pub const STRUCT_VALUES: usize = 1024;
/// The values and characters in one constant.
pub const CONSTANT_VALUES: usize = 1 << 20;
/// The same in all constants and first values, since a short line can copy a large one.
pub const ALL_CONSTANT_VALUES: usize = 1 << 22;
/// In units of work, for all of those: about a second.
pub const CONSTANT_WORK: u64 = 1 << 28;
/// A filter on an event has a bit for each field.
pub const EVENT_FIELDS: usize = 64;
pub const PARAMETERS: usize = 255;
/// Of scopes, and of handle types. The runtime keeps each in a byte.
pub const KINDS: usize = 255;
pub const DECIMALS: u8 = 100;
/// Of errors, and of warnings, in one run.
pub const DIAGNOSTICS: usize = 500;
/// Of the scripts in a pack, with those of its kept releases. A pack is compiled while its player waits.
pub const PACK_BYTES: usize = 2 << 20;
pub const PACK_FILES: usize = 4096;
pub const PACK_RELEASES: usize = 8;
/// The files and folders of any kind in a pack.
pub const PACK_ENTRIES: usize = 100_000;
/// A pack is compiled and run as WebAssembly too, whose engines have a small stack that cannot grow.
pub const PACK_EXPRESSION_DEPTH: usize = 256;
/// Of calls, branches and defers within each other, while a pack's script runs.
pub const PACK_RUNNING_DEPTH: u32 = 256;
