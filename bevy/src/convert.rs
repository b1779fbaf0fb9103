//! Between the scripts' types and Bevy's.

use bevy_ecs::entity::Entity;
use waitscript::{__private::IsHandle, Handle};

/// Converts a handle whose id is an entity's. Every handle type has these methods.
pub trait EntityHandle: Handle {
    /// The handle of this entity.
    fn from_entity(entity: Entity) -> Self;

    /// The entity, which may have been despawned. An id that no entity can have gives [`Entity::PLACEHOLDER`].
    fn entity(self) -> Entity;
}

impl<H: Handle> EntityHandle for H {
    fn from_entity(entity: Entity) -> Self {
        Self::from_handle_id(entity.to_bits())
    }

    fn entity(self) -> Entity {
        Entity::try_from_bits(self.handle_id()).unwrap_or(Entity::PLACEHOLDER)
    }
}

/// What a host function has for an entity: an [`Entity`] if its handle is bound to that, or else the handle.
pub trait EntityLike: Copy + 'static {
    #[doc(hidden)]
    fn of(entity: Entity) -> Self;
    #[doc(hidden)]
    fn as_entity(self) -> Entity;
}

impl EntityLike for Entity {
    fn of(entity: Entity) -> Self {
        entity
    }

    fn as_entity(self) -> Entity {
        self
    }
}

/// Only for naming this crate, so that rustc knows that `Entity` is no handle.
#[doc(hidden)]
pub enum ThisPlugin {}

impl<H: IsHandle<ThisPlugin>> EntityLike for H {
    fn of(entity: Entity) -> Self {
        Self::from_entity(entity)
    }

    fn as_entity(self) -> Entity {
        self.entity()
    }
}

/// Converts a script's vector to Bevy's.
pub trait ToBevy {
    /// Bevy's type.
    type Output;

    /// The vector with the same parts.
    fn to_bevy(self) -> Self::Output;
}

/// Converts Bevy's vector to a script's.
pub trait ToScript {
    /// The scripts' type.
    type Output;

    /// The vector with the same parts.
    fn to_script(self) -> Self::Output;
}

macro_rules! convert_vectors {
    ($($vector:ident),+) => {$(
        impl ToBevy for waitscript::$vector {
            type Output = bevy_math::$vector;

            fn to_bevy(self) -> Self::Output {
                Self::Output::from_array(self.into())
            }
        }

        impl ToScript for bevy_math::$vector {
            type Output = waitscript::$vector;

            fn to_script(self) -> Self::Output {
                self.to_array().into()
            }
        }
    )+};
}

convert_vectors!(Vec2, Vec3);
