//! Compiles a pack against its game.

use crate::{
    Program, Text,
    interpreted::{
        Code,
        code::render,
        link::{Checked, Terms},
    },
    tables::{Catalog, Encoded, Export},
};
use alloc::{collections::BTreeMap, format, string::String, sync::Arc, vec::Vec};
use waitscript_compiler::__private::{Diagnostic, Severity, Sources, export, on_large_stack, out_of_reach};

/// A game as packs see it.
pub(super) struct Game<'a> {
    catalog: &'a Catalog,
    export: Export,
}

/// With no threads, the compiler runs on the game's stack.
fn with_compilers_stack<T>(work: impl FnOnce() -> T) -> T {
    if cfg!(target_family = "wasm") { stacker::grow(32 << 20, work) } else { work() }
}

impl<'a> Game<'a> {
    /// Takes the code that runs in the place of its compiled scripts.
    pub fn new<P: Program>(reloaded: Option<&'a Code>) -> Self {
        let Some(code) = reloaded else {
            let export = Export::decode(P::BRIDGE.export).expect("the compiler and the runtime are one version");
            return Self { catalog: P::catalog(), export };
        };
        let export = on_large_stack(|| export(&code.sources, code.memo.trees.files(), &code.program));
        Self { catalog: &code.catalog, export }
    }

    /// Gives the pack with its warnings, or else its errors. A patch of the game may have broken only its kept releases,
    /// which is no reason to keep it from the player.
    pub fn check(
        &self,
        name: Text,
        sources: Arc<Sources>,
        terms: Terms,
    ) -> Result<(Checked, Vec<String>), Vec<String>> {
        let errors = match self.check_whole(name.clone(), sources.clone(), terms.clone()) {
            Err(errors) if !sources.releases().is_empty() => errors,
            outcome => return outcome,
        };
        let (checked, mut warnings) =
            self.check_whole(name, Arc::new(Sources::clone(&sources).without_releases()), terms)?;
        warnings
            .push(format!("warning: the pack's kept releases are not used, because of this:\n{}", errors.join("\n")));
        Ok((checked, warnings))
    }

    fn check_whole(
        &self,
        name: Text,
        sources: Arc<Sources>,
        terms: Terms,
    ) -> Result<(Checked, Vec<String>), Vec<String>> {
        let interface = Sources::of_interface(self.export.files.iter().map(|(name, text)| (&**name, &**text)));
        let whole = Arc::new(sources.against(interface));
        let (mut diagnostics, code) = with_compilers_stack(|| {
            let (mut diagnostics, code) = Code::compile(&whole);
            if let Some(code) = &code {
                diagnostics
                    .extend(out_of_reach(code, &terms.kept_scopes).into_iter().chain(self.clashes(code, &terms)));
            }
            (diagnostics, code)
        });
        let is_error = |diagnostic: &Diagnostic| diagnostic.severity == Severity::Error;
        let code = code.filter(|_| !diagnostics.iter().any(is_error));
        diagnostics.retain(|diagnostic| code.is_some() || is_error(diagnostic));
        let messages = render(&whole, &diagnostics);
        let Some(code) = code else { return Err(messages) };
        Ok((Checked { name, terms, sources, code, games_types: self.export.types[..].into() }, messages))
    }

    /// The pack's files that have the name of one of the game's, and may not take its place.
    fn clashes(&self, pack: &Code, terms: &Terms) -> Vec<Diagnostic> {
        let games = self.catalog.files_in(None).map(|file| self.catalog.file(file));
        let games: BTreeMap<_, _> = games.map(|file| (file.name.to_lowercase(), file)).collect();
        let own = pack.program.units.iter().filter(|unit| !unit.is_games() && unit.release.is_none());
        let clash = own.filter_map(|unit| {
            let theirs = games.get(&unit.name().to_lowercase())?;
            let (name, scope) = (&theirs.name, &self.catalog.scopes[usize::from(theirs.scope)].name);
            let message = match terms.may_replace {
                false => format!("the game has a script `{name}` too, and does not let this pack replace it"),
                true if unit.scope == usize::from(theirs.scope) => return None,
                true => format!("to take the place of the game's `{name}`, this script must be in scope `{scope}`"),
            };
            Some(Diagnostic::error(unit.span, message).note("to add a script, give it another name"))
        });
        clash.collect()
    }
}
