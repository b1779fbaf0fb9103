//! A folder of scripts as it was at some moment, compiled.

use super::{Code, code::render};
use alloc::{string::String, sync::Arc, vec, vec::Vec};
use waitscript_compiler::__private::{Severity, Sources};

pub(crate) struct Edit {
    pub code: Option<Arc<Code>>,
    /// The warnings if there is code, and else the errors.
    pub messages: Vec<String>,
}

impl Edit {
    /// The sources may keep `running` as a release.
    pub fn compile(earlier: Option<&Code>, running: Option<&Code>, sources: Sources) -> Self {
        if sources.ids().is_empty() {
            return Self { code: None, messages: render(&sources, sources.problems()) };
        }
        let sources = Arc::new(sources);
        let (mut diagnostics, code) = Code::compile_after(earlier, running, &sources);
        diagnostics.retain(|diagnostic| code.is_some() || diagnostic.severity == Severity::Error);
        Self { code, messages: render(&sources, &diagnostics) }
    }

    pub fn refused(message: String) -> Self {
        Self { code: None, messages: vec![message] }
    }
}
