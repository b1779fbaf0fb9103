//! The variables of a cold function, or of a file's `state`.

use super::StateRows;
use crate::node::{AnyData, Fields};
use alloc::boxed::Box;
use waitscript_core::Value;

/// A tuple of them where they are few, so that most need no type and no methods of their own.
pub trait Variables: Send + Sync + 'static {
    fn show(&self, to: &mut dyn FnMut(&[&dyn AnyData]));
    fn duplicate(&self) -> Self;
    fn from_fields(fields: &mut Fields<'_>) -> Self;
}

/// The interpreter's: a list of them.
impl Variables for Value {
    fn show(&self, to: &mut dyn FnMut(&[&dyn AnyData])) {
        to(&self.parts().iter().map(|part| part as &dyn AnyData).collect::<alloc::vec::Vec<_>>());
    }

    fn duplicate(&self) -> Self {
        self.clone()
    }

    fn from_fields(fields: &mut Fields<'_>) -> Self {
        Self::List(fields.values.by_ref().cloned().collect())
    }
}

#[inline(never)]
pub fn duplicate_variable<T: Clone>(variable: &T) -> T {
    variable.clone()
}

crate::__variables!(<> (), ());
crate::__variables!(<A> (A,), (0));
crate::__variables!(<A, B> (A, B), (0 1));
crate::__variables!(<A, B, C> (A, B, C), (0 1 2));
crate::__variables!(<A, B, C, D> (A, B, C, D), (0 1 2 3));
crate::__variables!(<A, B, C, D, E> (A, B, C, D, E), (0 1 2 3 4));
crate::__variables!(<A, B, C, D, E, F> (A, B, C, D, E, F), (0 1 2 3 4 5));
crate::__variables!(<A, B, C, D, E, F, G> (A, B, C, D, E, F, G), (0 1 2 3 4 5 6));
crate::__variables!(<A, B, C, D, E, F, G, H> (A, B, C, D, E, F, G, H), (0 1 2 3 4 5 6 7));

pub fn make_state<S: Variables>(fields: &Value) -> Box<dyn StateRows> {
    Box::new(alloc::vec![S::from_fields(&mut Fields::new(fields.parts(), None))])
}
