//! The plugin in an app with no window.

mod attaching;
mod host;
mod logging;
mod owners;
mod programs;
mod rig;
#[cfg(feature = "save")]
mod saving;
#[cfg(feature = "reflect")]
mod scenes;
mod stepping;

mod scripts {
    waitscript::script!("tests/plugin/scripts");
}
