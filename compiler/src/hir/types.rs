use super::Program;
use super::{Declared, Field};
use waitscript_core::Declarations;
use waitscript_core::{Data, Value};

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

    fn variant_ends(&self, named: usize) -> &[u32] {
        &self.types[named].variant_ends
    }
}

impl Program {
    /// The type that a struct, event or enum is.
    pub fn type_named(&self, named: usize) -> Type {
        match &self.types[named] {
            declared if declared.variants.is_empty() => Type::Struct(named),
            declared if declared.fields.is_empty() => Type::Enum(named),
            _ => Type::Tagged(named),
        }
    }

    /// The variant of a value of an enum with fields, and the declarations and values of its fields.
    pub fn variant_of<'a>(&'a self, named: usize, value: &'a Value) -> (&'a Declared, &'a [Field], &'a [Value]) {
        let (declared, variant) = (&self.types[named], value.ordinal() as usize);
        (&declared.variants[variant], &self.fields[declared.fields_of(variant)], &value.parts()[1..])
    }

    /// Whether it can hold no list or string.
    pub fn is_flat(&self, ty: &Type) -> bool {
        ty.is_flat(self)
    }

    /// As a script would write it.
    pub fn type_name(&self, ty: &Type) -> String {
        ty.name(self)
    }
}
