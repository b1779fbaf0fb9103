//! Make the scripts' structs, enums and handles values that can be carried, shown and saved.

/// Makes a struct a script value. It takes each field's name in the script, in Rust, and its type. Other
/// items of `Data` may follow.
#[doc(hidden)]
#[macro_export]
macro_rules! __data_struct {
    ($name:ident as $shown:literal { $($field:ident as $label:literal: $kind:ty),* $(,)? } $($more:tt)*) => {
        $crate::__state_struct! {
            $name as $shown { $($field as $label: $kind),* }

            $($more)*

            const IS_FLAT: bool = $crate::__private::all_hold(&[$(<$kind as $crate::__private::Data>::IS_FLAT),*]);
            const VALUES: u64 = $crate::__private::values_of_record(&[$(<$kind as $crate::__private::Data>::VALUES),*]);

            #[inline]
            fn weigh(&self, scale: &mut dyn $crate::__private::Scale) -> $crate::__private::Checked<()> {
                if Self::IS_FLAT { Ok(()) } else { $crate::__private::weigh_fields(&[$(&self.$field),*], scale) }
            }

            #[inline]
            fn equals(
                &self,
                other: &Self,
                meter: &mut (impl $crate::__private::Meter + ?Sized),
            ) -> $crate::__private::Checked<bool> {
                $(match $crate::__private::Data::equals(&self.$field, &other.$field, meter) {
                    Ok(true) => {}
                    unlike => return unlike,
                })*
                Ok(true)
            }

            fn to_twin(&self, twins: &mut $crate::__private::Twins) -> $crate::__private::Value {
                $crate::__private::record([$($crate::__private::Data::to_twin(&self.$field, twins)),*])
            }

            fn from_twin(value: &$crate::__private::Value, twins: &mut $crate::__private::Twins) -> Self {
                let fields = &mut value.parts().iter();
                Self { $($field: $crate::__private::next_twin(fields, twins)),* }
            }

            #[inline]
            fn push_parts(&self, parts: &mut $crate::__private::Vec<$crate::__private::Value>) {
                $($crate::__private::push_field(parts, &self.$field);)*
            }
        }

        impl $crate::__private::Show for $name {
            fn show(&self, out: &mut dyn ::core::fmt::Write) -> ::core::fmt::Result {
                $crate::__private::show_record(out, $shown, &[$(($label, &self.$field)),*])
            }
        }
    };
}

/// The part of that which the host's copy of a file's `state` needs. Other items of `Data` may follow.
#[doc(hidden)]
#[macro_export]
macro_rules! __state_struct {
    ($name:ident as $shown:literal { $($field:ident as $label:literal: $kind:ty),* $(,)? } $($more:tt)*) => {
        impl $crate::__private::Data for $name {
            $($more)*

            #[inline]
            fn blank() -> Self {
                Self { $($field: $crate::__private::Data::blank()),* }
            }

            #[inline]
            fn to_value(&self) -> $crate::__private::Value {
                $crate::__private::record([$($crate::__private::Data::to_value(&self.$field)),*])
            }

            #[inline]
            fn from_value(value: &$crate::__private::Value) -> Self {
                let fields = &mut value.parts().iter();
                Self { $($field: $crate::__private::next_field(fields)),* }
            }
        }

        $crate::__if_saving! {
            impl $crate::__private::serde::Serialize for $name {
                fn serialize<__S: $crate::__private::serde::Serializer>(
                    &self,
                    to: __S,
                ) -> ::core::result::Result<__S::Ok, __S::Error> {
                    let mut fields = to.serialize_struct($shown, <[&str]>::len(&[$($label),*]))?;
                    $($crate::__private::serde::ser::SerializeStruct::serialize_field(&mut fields, $label, &self.$field)?;)*
                    $crate::__private::serde::ser::SerializeStruct::end(fields)
                }
            }

            impl<'de> $crate::__private::serde::Deserialize<'de> for $name {
                fn deserialize<__D: $crate::__private::serde::Deserializer<'de>>(
                    from: __D,
                ) -> ::core::result::Result<Self, __D::Error> {
                    $crate::__private::read_record($shown, &[$($label),*], from)
                }
            }

            impl $crate::__private::Record for $name {
                fn read_field<'de, __D: $crate::__private::serde::Deserializer<'de>>(
                    &mut self,
                    name: &str,
                    from: __D,
                ) -> ::core::result::Result<(), __D::Error> {
                    match name {
                        $($label => self.$field = $crate::__private::serde::Deserialize::deserialize(from)?,)*
                        _ => {}
                    }
                    Ok(())
                }
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __data_enum {
    ($name:ident as $shown:literal { $($variant:ident as $label:literal),+ $(,)? }) => {
        impl $crate::__private::Data for $name {
            fn blank() -> Self {
                $crate::__private::Data::from_value(&$crate::__private::Value::None)
            }

            #[inline]
            fn to_value(&self) -> $crate::__private::Value {
                $crate::__private::Value::Variant(*self as _)
            }

            #[inline]
            fn from_value(value: &$crate::__private::Value) -> Self {
                $crate::__private::variant(&[$(Self::$variant),+], value)
            }
        }

        impl $crate::__private::Show for $name {
            fn show(&self, out: &mut dyn ::core::fmt::Write) -> ::core::fmt::Result {
                out.write_str([$($label),+][*self as usize])
            }
        }

        $crate::__serde_as! { $name, $shown, enum __Mirror { $(#[serde(rename = $label)] $variant),+ } }
    };
}

/// Makes an enum with fields a script value. It takes each variant's position, its names, and its fields as for a struct.
#[doc(hidden)]
#[macro_export]
macro_rules! __data_tagged {
    ($name:ident as $shown:literal {
        $($index:literal $variant:ident as $called:literal $({ $($field:ident as $label:literal: $kind:ty,)+ })?,)+
    }) => {
        const _: () = {
            use $crate::__private as __rt;

            impl __rt::Data for $name {
                const IS_FLAT: bool = __rt::all_hold(&[$($($(<$kind as __rt::Data>::IS_FLAT,)+)?)+]);
                const VALUES: u64 = __rt::values_of_variants(&[$(&[$($(<$kind as __rt::Data>::VALUES),+)?]),+]);

                fn blank() -> Self {
                    __rt::Data::from_value(&__rt::Value::None)
                }

                #[inline]
                fn ordinal(&self) -> u64 {
                    match self { $(Self::$variant { .. } => $index,)+ }
                }

                fn to_value(&self) -> __rt::Value {
                    match self {$(
                        Self::$variant $({ $($field),+ })? => {
                            __rt::record([__rt::Value::Variant($index) $($(, __rt::Data::to_value($field))+)?])
                        }
                    )+}
                }

                fn from_value(value: &__rt::Value) -> Self {
                    let fields = &mut value.parts().iter();
                    match fields.next().map_or(0, __rt::Value::word) {
                        $($index => Self::$variant $({ $($field: __rt::next_field(fields)),+ })?,)+
                        _ => __rt::Data::blank(),
                    }
                }

                fn to_twin(&self, twins: &mut __rt::Twins) -> __rt::Value {
                    match self {$(
                        Self::$variant $({ $($field),+ })? => {
                            __rt::record([__rt::Value::Variant($index) $($(, __rt::Data::to_twin($field, twins))+)?])
                        }
                    )+}
                }

                fn from_twin(value: &__rt::Value, twins: &mut __rt::Twins) -> Self {
                    let fields = &mut value.parts().iter();
                    match fields.next().map_or(0, __rt::Value::word) {
                        $($index => Self::$variant $({ $($field: __rt::next_twin(fields, twins)),+ })?,)+
                        _ => __rt::Data::blank(),
                    }
                }

                fn weigh(&self, scale: &mut dyn __rt::Scale) -> __rt::Checked<()> {
                    match self { $(Self::$variant $({ $($field),+ })? => __rt::weigh_fields(&[$($($field),+)?], scale),)+ }
                }

                fn equals(&self, other: &Self, meter: &mut (impl __rt::Meter + ?Sized)) -> __rt::Checked<bool> {
                    $($($(
                        if let (Self::$variant { $field: own, .. }, Self::$variant { $field: theirs, .. }) = (self, other) {
                            if !__rt::Data::equals(own, theirs, meter)? {
                                return Ok(false);
                            }
                        }
                    )+)?)+
                    Ok(__rt::is_variant(self, other))
                }
            }

            impl __rt::Show for $name {
                fn show(&self, out: &mut dyn ::core::fmt::Write) -> ::core::fmt::Result {
                    match self {$(
                        Self::$variant $({ $($field),+ })? => __rt::show_variant(out, $called, &[$($(($label, $field)),+)?]),
                    )+}
                }
            }
        };

        $crate::__serde_as! {
            $name, $shown,
            enum __Mirror { $(#[serde(rename = $called)] $variant $({ $(#[serde(rename = $label)] $field: $kind,)+ })?),+ }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __data_handle {
    ($name:ident as $shown:literal, $program:ty, $kind:literal) => {
        impl $crate::Handle for $name {
            type Program = $program;
            const KIND: u8 = $kind;
            const NAME: &'static str = $shown;

            #[inline]
            fn from_handle_id(id: u64) -> Self {
                Self(id)
            }

            #[inline]
            fn handle_id(self) -> u64 {
                self.0
            }
        }

        impl $crate::AsOwner<$program> for $name {
            #[inline(always)]
            fn each_owner(self, _: &[&str], mut visit: impl FnMut(u8, u64)) {
                visit($kind, self.0)
            }
        }

        impl<__Asker> $crate::__private::IsHandle<__Asker> for $name {}

        impl $crate::__private::Data for $name {
            fn blank() -> Self {
                Self(0)
            }

            #[inline]
            fn to_value(&self) -> $crate::__private::Value {
                $crate::__private::Value::Handle(self.0)
            }

            #[inline]
            fn from_value(value: &$crate::__private::Value) -> Self {
                Self(if let $crate::__private::Value::Handle(id) = value { *id } else { 0 })
            }
        }

        impl $crate::__private::Show for $name {
            fn show(&self, out: &mut dyn ::core::fmt::Write) -> ::core::fmt::Result {
                out.write_fmt(::core::format_args!("{}#{}", $shown, self.0))
            }
        }

        $crate::__if_saving! {
            impl $crate::__private::serde::Serialize for $name {
                fn serialize<__S: $crate::__private::serde::Serializer>(
                    &self,
                    serializer: __S,
                ) -> ::core::result::Result<__S::Ok, __S::Error> {
                    serializer.serialize_u64(self.0)
                }
            }

            impl<'de> $crate::__private::serde::Deserialize<'de> for $name {
                fn deserialize<__D: $crate::__private::serde::Deserializer<'de>>(
                    deserializer: __D,
                ) -> ::core::result::Result<Self, __D::Error> {
                    $crate::__private::serde::Deserialize::deserialize(deserializer).map(Self)
                }
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __data_event {
    ($name:ident, $program:ty, $index:literal) => {
        impl $crate::Event for $name {
            type Program = $program;
            const INDEX: u32 = $index;
        }

        impl $crate::AsEvent<$program> for $name {
            type Own = Self;

            #[inline(always)]
            fn into_event(self) -> Self {
                self
            }
        }
    };
}

/// Implements serde's traits for a type through a derive on a mirror of it.
#[doc(hidden)]
#[macro_export]
macro_rules! __serde_as {
    ($name:ident, $shown:literal, $($mirror:tt)+) => {
        $crate::__if_saving! {
            const _: () = {
                use $crate::__private::serde as __waitscript_serde;
                type __Remote = $name;

                #[derive(__waitscript_serde::Serialize, __waitscript_serde::Deserialize)]
                #[serde(crate = "__waitscript_serde", remote = "__Remote", rename = $shown)]
                $($mirror)+

                impl __waitscript_serde::Serialize for $name {
                    fn serialize<__S: __waitscript_serde::Serializer>(
                        &self,
                        serializer: __S,
                    ) -> ::core::result::Result<__S::Ok, __S::Error> {
                        __Mirror::serialize(self, serializer)
                    }
                }

                impl<'de> __waitscript_serde::Deserialize<'de> for $name {
                    fn deserialize<__D: __waitscript_serde::Deserializer<'de>>(
                        deserializer: __D,
                    ) -> ::core::result::Result<Self, __D::Error> {
                        __Mirror::deserialize(deserializer)
                    }
                }
            };
        }
    };
}
