use crate::{IntoScriptValue, ScriptValue, news::OwnsScripts};
#[cfg(feature = "reflect")]
use bevy_ecs::reflect::ReflectComponent;
use bevy_ecs::{
    component::Component,
    entity::{EntityMapper, MapEntities},
};

/// Attaches a script file to an entity, by name.
///
/// Inserting it sets the file's `param`s, and starts the handler that was given to
/// [`ScriptsPlugin::attach`](crate::ScriptsPlugin::attach). A name or value that does not fit is logged as an error.
/// A script's `other.OnUse()` then runs this file's handler.
///
/// Replacing or removing the component stops nothing: the scripts end with the entity.
#[derive(Component, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect), reflect(Component))]
#[component(immutable, map_entities)]
#[require(OwnsScripts)]
pub struct Script {
    name: String,
    #[cfg_attr(feature = "reflect", reflect(default))]
    pub(crate) params: Vec<(String, ScriptValue)>,
}

impl Script {
    /// The file with this path in the scripts folder, such as `actor/guard`.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), params: Vec::new() }
    }

    /// Gives one of the file's `param`s, or a variable of its `state`, a value for this entity.
    #[must_use]
    pub fn with<How>(mut self, name: impl Into<String>, value: impl IntoScriptValue<How>) -> Self {
        self.params.push((name.into(), value.into_script_value()));
        self
    }

    /// The file's name, with which the generated `find` gives its other handlers.
    pub fn name(&self) -> &str {
        &self.name
    }
}

impl MapEntities for Script {
    fn map_entities<E: EntityMapper>(&mut self, mapper: &mut E) {
        self.params.iter_mut().for_each(|(_, value)| value.map_entities(mapper));
    }
}
