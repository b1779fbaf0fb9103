//! Finding files and their handlers by name, for level data.

use crate::{Context, Program};

/// The file of this name, if its scope is `scope` or a descendant with the same `this`.
pub fn find_script<P: Program>(cx: &Context<P>, scope: u8, name: &str) -> Option<u32> {
    if_within(cx, scope, cx.0.catalog.find_for_host(name)?)
}

fn if_within<P: Program>(cx: &Context<P>, scope: u8, file: u32) -> Option<u32> {
    let catalog = &cx.0.catalog;
    let this_of = |scope: u8| catalog.scopes[usize::from(scope)].this;
    let fits = |own: u8| catalog.is_within(own, scope) && this_of(own) == this_of(scope);
    let file = Some(file).filter(|&file| fits(catalog.file(file).scope));
    #[cfg(feature = "packs")]
    let file = file.map(|file| cx.0.lasting_key(file));
    file
}

/// The function with which a file defines a handler.
pub fn find_handler<P: Program>(cx: &Context<P>, file: u32, name: &str) -> Option<u32> {
    cx.0.catalog.find_function(file, name)
}

/// The file that is attached to an owner, if [`find_script`] finds it.
pub fn find_attached<P: Program>(cx: &Context<P>, scope: u8, owner: super::OwnerKey) -> Option<u32> {
    if_within(cx, scope, cx.0.catalog.file_in_use(cx.0.scheduler.attached.get(&owner)?)?)
}

/// A generated type such as `EntityScript`. With it, a plugin can tell apart handles that are bound to one Rust type.
pub trait HasThis {
    type Handle: crate::Handle;
}
