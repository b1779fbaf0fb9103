//! Tables as bytes, which cost rustc far less than the same tables as constants.
//!
//! The bytes never leave a build, and one version of Waitscript writes and reads them. So they describe nothing of
//! their own form: numbers take seven bits a byte, a sequence starts with its length, and a variant with its position.

use super::Modes;
use crate::{List, TaskId, Text, Type, Value, Vec2, Vec3, task_id, task_serial};
use alloc::{boxed::Box, sync::Arc, vec::Vec};

pub trait Encoded: Sized {
    fn write(&self, out: &mut Vec<u8>);
    /// Takes one from the front. Its texts borrow the bytes, so they allocate nothing.
    fn read(bytes: &mut &'static [u8]) -> Option<Self>;

    fn encode(&self) -> Vec<u8> {
        let mut out = Vec::new();
        self.write(&mut out);
        out
    }

    /// Gives nothing unless the bytes are exactly one of this type.
    fn decode(mut bytes: &'static [u8]) -> Option<Self> {
        Self::read(&mut bytes).filter(|_| bytes.is_empty())
    }
}

/// Declares structs that are encoded as their fields in order.
macro_rules! records {
    ($($(#[$meta:meta])* pub struct $name:ident { $($(#[$doc:meta])* pub $field:ident: $ty:ty,)+ })+) => {$(
        $(#[$meta])*
        #[derive(Clone)]
        pub struct $name {
            $($(#[$doc])* pub $field: $ty,)+
        }

        impl $crate::tables::Encoded for $name {
            fn write(&self, out: &mut alloc::vec::Vec<u8>) {
                $($crate::tables::Encoded::write(&self.$field, out);)+
            }

            fn read(bytes: &mut &'static [u8]) -> Option<Self> {
                Some(Self { $($field: $crate::tables::Encoded::read(bytes)?),+ })
            }
        }
    )+};
}

/// Encodes an enum, given every variant with a name for each of its fields.
macro_rules! variants {
    ($name:ident { $($variant:ident $(($($field:ident),+))?),+ $(,)? }) => {
        const _: () = {
            use $crate::tables::Encoded;

            enum Tag {
                $($variant),+
            }

            impl Encoded for $name {
                fn write(&self, out: &mut alloc::vec::Vec<u8>) {
                    match self {
                        $(Self::$variant $(($($field),+))? => {
                            out.push(Tag::$variant as u8);
                            $($(Encoded::write($field, out);)+)?
                        })+
                    }
                }

                fn read(bytes: &mut &'static [u8]) -> Option<Self> {
                    Some(match [$(Tag::$variant),+].get(usize::from(*bytes.split_off_first()?))? {
                        $(Tag::$variant => {
                            $($(let $field = Encoded::read(bytes)?;)+)?
                            Self::$variant $(($($field),+))?
                        })+
                    })
                }
            }
        };
    };
}

pub(super) use {records, variants};

variants!(Type {
    Nothing, Bool, Int, Float, Text, Vec2, Vec3, Task, Handle(handle), Struct(named), Enum(named), List(inner),
    Optional(inner), Listener(event),
    Unknown,
    Error,
    Rng,
    Tagged(named),
    Map(types),
    Line,
});

variants!(Value {
    None, Bool(flag), Int(number), Float(number), Text(text), Vec2(vector), Vec3(vector), Task(task), Handle(id),
    Variant(index),
    List(parts),
    Map(entries),
});

impl Encoded for u64 {
    fn write(&self, out: &mut Vec<u8>) {
        let mut rest = *self;
        while rest >= 0x80 {
            out.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        out.push(rest as u8);
    }

    fn read(bytes: &mut &'static [u8]) -> Option<Self> {
        let (mut number, mut shift) = (0, 0);
        loop {
            let byte = *bytes.split_off_first()?;
            number |= Self::from(byte & 0x7F).checked_shl(shift)?;
            if byte < 0x80 {
                return Some(number);
            }
            shift += 7;
        }
    }
}

/// Encodes each type as another, given the way there and the way back.
macro_rules! encoded_as {
    ($($ty:ty as $other:ty: |$value:ident| $there:expr, $back:expr;)+) => {$(
        impl Encoded for $ty {
            fn write(&self, out: &mut Vec<u8>) {
                let $value = self;
                <$other>::write(&$there, out);
            }

            fn read(bytes: &mut &'static [u8]) -> Option<Self> {
                let $value = <$other>::read(bytes)?;
                Some($back)
            }
        }
    )+};
}

encoded_as! {
    bool as u64: |it| u64::from(*it), it != 0;
    u8 as u64: |it| u64::from(*it), it.try_into().ok()?;
    u32 as u64: |it| u64::from(*it), it.try_into().ok()?;
    usize as u64: |it| *it as u64, it.try_into().ok()?;
    i64 as u64: |it| it.cast_unsigned(), it.cast_signed();
    // The low bytes of a round number are zero, so they go last.
    f32 as u32: |it| it.to_bits().swap_bytes(), f32::from_bits(it.swap_bytes());
    f64 as u64: |it| it.to_bits().swap_bytes(), f64::from_bits(it.swap_bytes());
    Vec2 as (f32, f32): |it| (it.x, it.y), Vec2::from([it.0, it.1]);
    Vec3 as (f32, f32, f32): |it| (it.x, it.y, it.z), Vec3::from([it.0, it.1, it.2]);
    TaskId as u64: |it| task_serial(*it), task_id(it);
    Modes as u8: |it| it.0, Modes(it);
    crate::Map<Value, Value> as Box<[(Value, Value)]>:
        |it| it.iter().map(|(key, value)| (key.clone(), value.clone())).collect(), it.into_iter().collect();
}

impl<T: Encoded> Encoded for Arc<T> {
    fn write(&self, out: &mut Vec<u8>) {
        T::write(self, out);
    }

    fn read(bytes: &mut &'static [u8]) -> Option<Self> {
        T::read(bytes).map(Self::new)
    }
}

fn write_text(text: &str, out: &mut Vec<u8>) {
    text.len().write(out);
    out.extend_from_slice(text.as_bytes());
}

impl Encoded for &'static str {
    fn write(&self, out: &mut Vec<u8>) {
        write_text(self, out);
    }

    fn read(bytes: &mut &'static [u8]) -> Option<Self> {
        let length = usize::read(bytes)?;
        str::from_utf8(bytes.split_off(..length)?).ok()
    }
}

impl Encoded for Text {
    fn write(&self, out: &mut Vec<u8>) {
        write_text(self, out);
    }

    fn read(bytes: &mut &'static [u8]) -> Option<Self> {
        Encoded::read(bytes).map(Self::from_static)
    }
}

impl<T: Encoded> Encoded for Option<T> {
    fn write(&self, out: &mut Vec<u8>) {
        self.is_some().write(out);
        self.iter().for_each(|item| item.write(out));
    }

    fn read(bytes: &mut &'static [u8]) -> Option<Self> {
        if bool::read(bytes)? { T::read(bytes).map(Some) } else { Some(None) }
    }
}

macro_rules! sequences {
    ($($ty:ty),+) => {$(
        impl<T: Encoded> Encoded for $ty {
            fn write(&self, out: &mut Vec<u8>) {
                self.len().write(out);
                self.iter().for_each(|item| item.write(out));
            }

            fn read(bytes: &mut &'static [u8]) -> Option<Self> {
                // Every item takes a byte at least.
                let length = usize::read(bytes).filter(|&length| length <= bytes.len())?;
                let mut items = Vec::with_capacity(length);
                for _ in 0..length {
                    items.push(T::read(bytes)?);
                }
                Some(items.into())
            }
        }
    )+};
}

sequences!(Box<[T]>, List<T>);

macro_rules! tuples {
    ($(($($part:ident $position:tt),+)),+) => {$(
        impl<$($part: Encoded),+> Encoded for ($($part),+) {
            fn write(&self, out: &mut Vec<u8>) {
                $(self.$position.write(out);)+
            }

            fn read(bytes: &mut &'static [u8]) -> Option<Self> {
                Some(($($part::read(bytes)?),+))
            }
        }
    )+};
}

tuples!((A 0, B 1), (A 0, B 1, C 2));

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::vec;

    #[test]
    fn values_and_types_come_back_as_they_were_and_only_from_whole_bytes() {
        let parts = vec![
            Value::None,
            Value::Bool(true),
            Value::Int(i64::MIN),
            Value::Float(-0.1),
            Value::Text("né\n".into()),
            Value::Vec3([1.0, f32::INFINITY, -2.5].into()),
            Value::Handle(u64::MAX),
            Value::Variant(128),
        ];
        let table = (Value::List(parts.into()), Type::Struct(300).optional().list());
        let bytes: &[u8] = table.encode().leak();
        assert_eq!(<(Value, Type)>::decode(bytes), Some(table));
        assert!((0..bytes.len()).all(|length| <(Value, Type)>::decode(&bytes[..length]).is_none()));
        assert_eq!(Value::decode(bytes), None);
    }
}
