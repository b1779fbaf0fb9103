//! What a pack may declare.

use super::units::Found;
use crate::{
    diagnostic::{Diagnostic, Diagnostics},
    hir::{PACK_MODULE, Unit},
    syntax::ast::ItemKind,
};

pub fn confine(found: &[Found<'_>], units: &mut [Unit], diagnostics: &mut Diagnostics) {
    for (found, unit) in found.iter().zip(units).filter(|(_, unit)| !unit.is_games()) {
        unit.module = Some(PACK_MODULE.into());
        for item in found.items {
            let (name, what, why) = match &item.kind {
                ItemKind::Scope { name, .. } => (name, "scope", "only the game's Rust can give it its functions"),
                ItemKind::Handle(name) => (name, "handle type", "only the game's Rust can make a handle"),
                ItemKind::Module(name) => {
                    (name, "module", "the whole pack is one, so its names never clash with the game's")
                }
                _ => continue,
            };
            diagnostics.push(Diagnostic::error(name.span, format!("a pack cannot declare a {what}")).note(why));
        }
    }
}
