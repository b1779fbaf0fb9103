//! Between the scripts' own types and those of the game that are bound to them.

use super::{Data, Scheduler, pay_to_convert};
use crate::{Error, Line, List, Map, Result, Rng, TaskId, Text, Vec2, Vec3};
use alloc::{collections::BTreeMap, format, string::String, vec::Vec};
use core::{any::type_name, fmt::Display};
use waitscript_core::{Meter, ops::Checked};

/// A type of the game that can stand for the scripts' type `Own`. `Via` keeps the implementations apart, and is inferred.
#[diagnostic::on_unimplemented(message = "the Rust type `{Self}` cannot stand for the script's `{Own}`")]
pub trait Convert<Own, Via>: Sized {
    fn to_script(&self) -> Result<Own>;
    fn from_script(own: &Own) -> Result<Self>;
}

/// The same, with two types that only name the field in an error.
#[diagnostic::on_unimplemented(
    message = "the field `{Name}` of `{Of}` is a `{Self}` in Rust, which cannot stand for the script's `{Own}`",
    label = "in a type that is bound here",
    note = "a newtype needs `From` both ways, and a struct or enum a `bind` of its own"
)]
pub trait FieldOf<Of, Name, Own, Via>: Convert<Own, Via> {}

#[diagnostic::do_not_recommend]
impl<Of, Name, Own, Via, T: Convert<Own, Via>> FieldOf<Of, Name, Own, Via> for T {}

/// The `Via` of a type that is converted by code of its own, and the `How` of a result.
pub enum Bound {}

#[inline]
pub fn to_script<Own, Via, T: Convert<Own, Via>>(value: &T) -> Result<Own> {
    value.to_script()
}

#[inline]
pub fn from_script<T: Convert<Own, Via>, Own, Via>(own: &Own) -> Result<T> {
    T::from_script(own)
}

#[inline]
pub fn each_from_script<T: Convert<Own, Via>, Own, Via>(own: &[Own]) -> Result<Vec<T>> {
    own.iter().map(T::from_script).collect()
}

#[inline]
pub fn field_to_script<Of, Name, Own, Via, T: FieldOf<Of, Name, Own, Via>>(value: &T, field: &str) -> Result<Own> {
    value.to_script().map_err(|error| within(field, &error))
}

#[inline]
pub fn field_from_script<Of, Name, Own, Via, T: FieldOf<Of, Name, Own, Via>>(own: &Own, field: &str) -> Result<T> {
    T::from_script(own).map_err(|error| within(field, &error))
}

#[cold]
fn within(field: &str, error: &Error) -> Error {
    format!("in `{field}`, {}", error.message()).into()
}

#[cold]
pub fn unfit<T>(value: impl Display) -> Error {
    format!("{value} does not fit a `{}`", type_name::<T>()).into()
}

/// For what the game gives where no script could fault.
#[inline]
#[track_caller]
pub fn fitted<Own>(converted: Result<Own>) -> Own {
    match converted {
        Ok(own) => own,
        Err(error) => panic!("{}", error.message()),
    }
}

#[inline]
pub fn retyped<Own, T>(ticket: crate::Ticket<Own>) -> crate::Ticket<T> {
    crate::Ticket::new(ticket.id())
}

/// A script can pass a long list in each round.
pub fn pay_to_lend<Own: Data>(parts: &[Own], meter: &mut Scheduler) -> Checked<()> {
    meter.work(2 * Own::VALUES * parts.len() as u64)?;
    parts.iter().try_for_each(|part| pay_to_convert(part, meter))
}

/// Stands in for the methods that an engine's ids have. Those come first, where they exist.
pub trait PlainId: Into<u64> + TryFrom<u64> {
    #[inline]
    fn to_bits(self) -> u64 {
        self.into()
    }

    #[inline]
    fn from_bits(id: u64) -> Option<Self> {
        id.try_into().ok()
    }
}

impl<T: Into<u64> + TryFrom<u64>> PlainId for T {}

/// As a supertrait, `Implies<T, Is: Trait>` tells generic code that `T: Trait`, which a `where` would not.
pub trait Implies<T>: Names<T, Is = T> {}

pub trait Names<T> {
    type Is;
}

impl<T, U> Implies<T> for U {}

impl<T, U> Names<T> for U {
    type Is = T;
}

/// Each Rust type converts, and so does whatever has `From` both ways with it.
macro_rules! convert_through {
    ($own:ty: $($via:ty),+ => $to:expr, $from:expr) => {$(
        impl<T: From<$via> + Into<$via> + Clone> Convert<$own, $via> for T {
            #[inline]
            fn to_script(&self) -> Result<$own> {
                let to: fn($via) -> Result<$own> = $to;
                to(self.clone().into())
            }

            #[inline]
            fn from_script(own: &$own) -> Result<Self> {
                let from: fn(&$own) -> Result<$via> = $from;
                from(own).map(T::from)
            }
        }
    )+};
}

#[inline]
fn whole<A: Copy + Display, B: TryFrom<A>>(number: A) -> Result<B> {
    number.try_into().map_err(|_| unfit::<B>(number))
}

#[inline]
fn narrowed(&wide: &f64) -> Result<f32> {
    Some(wide as f32)
        .filter(|narrow| narrow.is_finite() == wide.is_finite())
        .ok_or_else(|| unfit::<f32>(format!("{wide:e}")))
}

convert_through!(i64: i8, i16, i32, i64, isize, u8, u16, u32, u64, usize => whole, |&own| whole(own));
convert_through!(f64: f32 => |narrow| Ok(narrow.into()), narrowed);
convert_through!(f64: f64 => Ok, |&own| Ok(own));
convert_through!(bool: bool => Ok, |&own| Ok(own));
convert_through!(Text: String => |text| Ok(text.into()), |own| Ok(own.as_str().into()));
convert_through!(Vec2: [f32; 2] => |parts| Ok(parts.into()), |&own| Ok(own.into()));
convert_through!(Vec3: [f32; 3] => |parts| Ok(parts.into()), |&own| Ok(own.into()));

#[doc(hidden)]
#[macro_export]
macro_rules! __as_itself {
    ($($own:ty),*) => {$(
        impl $crate::__private::Convert<$own, $crate::__private::Bound> for $own {
            #[inline]
            fn to_script(&self) -> $crate::Result<Self> {
                Ok(::core::clone::Clone::clone(self))
            }

            #[inline]
            fn from_script(own: &Self) -> $crate::Result<Self> {
                Ok(::core::clone::Clone::clone(own))
            }
        }
    )*};
}

__as_itself!(Line, TaskId, Rng);

impl<Own, Via, T: Convert<Own, Via>> Convert<Option<Own>, (Via,)> for Option<T> {
    #[inline]
    fn to_script(&self) -> Result<Option<Own>> {
        self.as_ref().map(T::to_script).transpose()
    }

    #[inline]
    fn from_script(own: &Option<Own>) -> Result<Self> {
        own.as_ref().map(T::from_script).transpose()
    }
}

macro_rules! convert_lists {
    ($($list:ty $(where $bound:path)?),+) => {$(
        impl<Own: Data, Via, T: Convert<Own, Via> $(+ $bound)?> Convert<List<Own>, (Via,)> for $list {
            fn to_script(&self) -> Result<List<Own>> {
                self.iter().map(T::to_script).collect()
            }

            fn from_script(own: &List<Own>) -> Result<Self> {
                own.iter().map(T::from_script).collect()
            }
        }
    )+};
}

convert_lists!(Vec<T>, List<T> where Data);

macro_rules! convert_maps {
    ($($map:ty $(where $key:path $(, $value:path)?)?);+) => {$(
        impl<OwnKey: Data, Own: Data, KeyVia, Via, K, T> Convert<Map<OwnKey, Own>, (KeyVia, Via)> for $map
        where
            K: Convert<OwnKey, KeyVia> $(+ $key)?,
            T: Convert<Own, Via> $($(+ $value)?)?,
        {
            fn to_script(&self) -> Result<Map<OwnKey, Own>> {
                self.iter().map(|(key, value)| Ok((K::to_script(key)?, T::to_script(value)?))).collect()
            }

            fn from_script(own: &Map<OwnKey, Own>) -> Result<Self> {
                own.iter().map(|(key, value)| Ok((K::from_script(key)?, T::from_script(value)?))).collect()
            }
        }
    )+};
}

// A `HashMap` would give scripts another order in each run.
convert_maps!(Vec<(K, T)>; BTreeMap<K, T> where Ord; Map<K, T> where Data, Data);

/// Gives serde to the game's form of a type, through the scripts' own.
#[doc(hidden)]
#[macro_export]
macro_rules! __serde_through {
    ($name:ident, $own:ty) => {
        $crate::__if_saving! {
            const _: () = {
                use $crate::__private::{self as __rt, serde::{self as __serde, de::Error as _, ser::Error as _}};

                impl __serde::Serialize for $name {
                    fn serialize<__S: __serde::Serializer>(&self, to: __S) -> ::core::result::Result<__S::Ok, __S::Error> {
                        let own: $own = __rt::to_script(self).map_err(|error| __S::Error::custom(error.message()))?;
                        __serde::Serialize::serialize(&own, to)
                    }
                }

                impl<'de> __serde::Deserialize<'de> for $name {
                    fn deserialize<__D: __serde::Deserializer<'de>>(from: __D) -> ::core::result::Result<Self, __D::Error> {
                        let own: $own = __serde::Deserialize::deserialize(from)?;
                        __rt::from_script(&own).map_err(|error| __D::Error::custom(error.message()))
                    }
                }
            };
        }
    };
}
