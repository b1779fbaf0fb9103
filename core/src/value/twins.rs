//! Keeps shared lists shared, between their Rust types and [`Value`](super::Value)s.

use alloc::{boxed::Box, collections::BTreeMap};
use core::any::{Any, TypeId};

/// What each shared list has been converted to. It holds the originals too, so that no address comes twice.
#[derive(Debug, Default)]
pub struct Twins(BTreeMap<(usize, TypeId), [Box<dyn Any>; 2]>);

impl Twins {
    pub(super) fn of<Twin: Clone + 'static>(
        &mut self,
        original: &(impl Clone + 'static),
        allocation: Option<crate::Allocation>,
        convert: impl FnOnce(&mut Self) -> Twin,
    ) -> Twin {
        let Some(shared) = allocation.filter(|allocation| allocation.is_shared) else { return convert(self) };
        let key = (shared.address, TypeId::of::<Twin>());
        if let Some(twin) = self.0.get(&key).and_then(|[twin, _]| twin.downcast_ref::<Twin>()) {
            return twin.clone();
        }
        let twin = convert(self);
        self.0.insert(key, [Box::new(twin.clone()), Box::new(original.clone())]);
        twin
    }
}
