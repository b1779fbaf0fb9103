use super::Program;
use waitscript_core::Declarations;

pub use waitscript_core::{BUILT_IN_TYPES, Type};

impl Declarations for Program {
    fn handle_name(&self, handle: usize) -> &str {
        &self.handles[handle].name
    }

    fn declared_name(&self, named: usize) -> &str {
        &self.types[named].declared.name
    }

    fn field_types(&self, named: usize) -> impl ExactSizeIterator<Item = &Type> {
        self.fields_of(named).iter().map(|field| &field.ty)
    }

    fn variant_count(&self, named: usize) -> usize {
        self.types[named].variants.len()
    }
}

impl Program {
    /// Whether it can hold no list or string.
    pub fn is_flat(&self, ty: &Type) -> bool {
        ty.is_flat(self)
    }

    /// As a script would write it.
    pub fn type_name(&self, ty: &Type) -> String {
        ty.name(self)
    }
}
