use crate::news::OwnsScripts;
use bevy_ecs::component::Component;
use waitscript::Setting;

/// Attaches a script file to an entity, by name.
///
/// Inserting it writes the settings to the file's `state`, and starts the handler that was given to
/// [`ScriptsPlugin::attach`](crate::ScriptsPlugin::attach). A name or setting that does not fit is logged as an error.
/// A script's `other.OnUse()` then runs this file's handler.
///
/// Replacing or removing the component stops nothing: the scripts end with the entity.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(immutable)]
#[require(OwnsScripts)]
pub struct Script {
    name: String,
    pub(crate) settings: Vec<(String, Setting)>,
}

impl Script {
    /// The file with this path in the scripts folder, such as `actor/guard`.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), settings: Vec::new() }
    }

    /// Gives one of the file's `state` variables a value for this entity.
    #[must_use]
    pub fn with(mut self, variable: impl Into<String>, value: impl Into<Setting>) -> Self {
        self.settings.push((variable.into(), value.into()));
        self
    }

    /// The file's name, with which the generated `find` gives its other handlers.
    pub fn name(&self) -> &str {
        &self.name
    }
}
