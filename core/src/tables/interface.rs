//! What the compiled game depends on, which a reload must leave as it is, and what packs depend on.

use super::encoding::records;
use crate::{Text, Type};
use alloc::boxed::Box;

records! {
    /// What the host sees of a program, besides what its catalog tells.
    #[derive(Default)]
    pub struct Interface {
        /// The fingerprint of the scripts' text.
        pub sources: u64,
        pub shared_types: Box<[u32]>,
        pub functions: Box<[Declaration]>,
        pub handlers: Box<[Declaration]>,
    }

    /// What packs are checked against.
    #[derive(Default)]
    pub struct Export {
        /// The name and text of each file.
        pub files: Box<[(Text, Text)]>,
        /// The game's index of each type that those declare.
        pub types: Box<[u32]>,
    }

    /// A host function or a handler.
    pub struct Declaration {
        pub name: Text,
        pub scope: u8,
        pub waits: bool,
        pub parameters: Box<[Type]>,
        pub result: Type,
    }
}
