//! How deep structs nest, and how many values they hold.

use super::Checker;
use crate::{hir::Type, limits};

impl Checker<'_> {
    pub(super) fn measure_structs(&mut self) {
        let mut sizes = vec![None; self.program.types.len()];
        (0..sizes.len()).for_each(|named| self.measure(named, &mut sizes, &mut Vec::new()));
    }

    /// Works out how deep a struct nests and how many values it holds. A field that breaks a rule loses its type.
    fn measure(&mut self, named: usize, sizes: &mut [Option<usize>], path: &mut Vec<usize>) {
        if sizes[named].is_some() {
            return;
        }
        path.push(named);
        let (mut size, mut depth) = (0, 0);
        for field in self.program.types[named].fields.clone() {
            let (ty, span) = (self.program.fields[field].ty.clone(), self.program.fields[field].declared.span);
            let (innermost, mut field_depth) = ty.innermost();
            let (name, mut field_size) = (self.program.types[named].declared.name.clone(), 1);
            if let Type::Struct(inner) | Type::Tagged(inner) = *innermost {
                if path.contains(&inner) {
                    self.error(
                        span,
                        format!(
                            "`{name}` holds itself through this field; a type cannot, even in a list, map or optional"
                        ),
                    );
                    self.program.fields[field].ty = Type::Error;
                    continue;
                }
                if path.len() <= limits::TYPE_NESTING {
                    self.measure(inner, sizes, path);
                }
                field_depth += if sizes[inner].is_some() { self.type_depths[inner] } else { limits::TYPE_NESTING };
                field_size = if matches!(ty.required(), Type::Struct(_) | Type::Tagged(_)) {
                    sizes[inner].unwrap_or(1).max(1)
                } else {
                    1
                };
            }
            if field_depth >= limits::TYPE_NESTING {
                self.error(
                    span,
                    format!(
                        "`{name}` nests lists, optionals and structs deeper than the limit of {}",
                        limits::TYPE_NESTING
                    ),
                );
            } else if size + field_size > limits::STRUCT_VALUES {
                self.error(
                    span,
                    format!(
                        "`{name}` holds more values than the limit of {}, counting those of its structs",
                        limits::STRUCT_VALUES
                    ),
                );
            } else {
                (size, depth) = (size + field_size, depth.max(field_depth));
                continue;
            }
            self.program.fields[field].ty = Type::Error;
        }
        path.pop();
        (sizes[named], self.type_depths[named]) = (Some(size), depth + 1);
    }
}
