//! How generated code holds the tables that describe its program.

use alloc::boxed::Box;
use core::ops::Deref;
use once_cell::race::OnceBox;

pub use waitscript_core::tables::*;

/// A table as bytes, which are decoded when it is first read.
pub struct Table<T> {
    bytes: &'static [u8],
    decoded: OnceBox<T>,
}

impl<T> Table<T> {
    pub const fn new(bytes: &'static [u8]) -> Self {
        Self { bytes, decoded: OnceBox::new() }
    }
}

impl<T: Encoded> Deref for Table<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.decoded
            .get_or_init(|| Box::new(T::decode(self.bytes).expect("the compiler and the runtime are one version")))
    }
}

/// How a program describes itself.
#[cfg(feature = "save")]
#[derive(Clone, Copy)]
pub struct Tables<'a> {
    pub catalog: &'a Catalog,
    /// By function.
    pub layouts: &'a [Layout],
}

#[cfg(feature = "save")]
impl<'a> Tables<'a> {
    pub(crate) fn layout(self, function: u32) -> &'a Layout {
        &self.layouts[function as usize]
    }
}
