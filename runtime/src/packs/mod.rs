//! Adds scripts to a game that was not built with them.
//!
//! Each change of the packs goes through a save, so an update is a patch like any other.

mod checking;
mod pack;

pub use pack::Pack;

use crate::{
    Context, Mapped, PackError, PackReport, Program, RestoreReport, Runtime,
    interpreted::link::Checked,
    save::{MOST_PACKS, contents, save},
};
use alloc::{format, string::String, sync::Arc, vec};
use checking::Game;

const LONGEST_NAME: usize = 64;

impl<P: Program> Context<P> {
    /// The names of the packs that are loaded, in order.
    pub fn packs(&self) -> impl Iterator<Item = &str> {
        self.0.packs().iter().map(|pack| pack.name.as_str())
    }
}

impl<P: Program> Runtime<P> {
    /// Checks a pack's scripts against the game's, and adds its files to those that the host finds by name. They run on
    /// the interpreter, and the game's own stay compiled. It runs no script code. Needs the feature `packs`.
    ///
    /// Saves know the pack by `name`: up to 64 letters, digits, `_`, `-` and `.`. A pack of that name that is loaded is
    /// replaced, and its scripts, globals and `state` carry over as they do from a snapshot.
    ///
    /// # Errors
    /// If the pack cannot be read, has mistakes, is past a limit, or uses what it is not allowed. The runtime is unchanged then.
    pub fn load_pack(&mut self, name: &str, pack: impl Into<Pack<P>>) -> Result<PackReport, PackError> {
        let refused = |errors| PackError { pack: name.into(), errors };
        let because = |why: String| refused(vec![format!("error: {why}")]);
        let is_allowed = |letter: char| letter.is_alphanumeric() || "_-.".contains(letter);
        if !(1..=LONGEST_NAME).contains(&name.chars().count()) || !name.chars().all(is_allowed) {
            return Err(because(format!("a pack's name is up to {LONGEST_NAME} letters, digits, `_`, `-` and `.`")));
        }
        let known = &self.0.catalog.packs;
        if known.len() >= MOST_PACKS && known.iter().all(|pack| pack.name != name) {
            return Err(because(format!("the game has reached the limit of {MOST_PACKS} packs")));
        }
        let (pack, mut packs) = (pack.into(), self.0.packs().to_vec());
        let (terms, sources) = (pack.terms.clone(), pack.read(name).map_err(because)?);
        let game = Game::new::<P>(self.0.code().map(|code| &**code));
        let (checked, warnings) = game.check(name.into(), Arc::new(sources), terms).map_err(refused)?;
        let position = packs.iter().position(|pack| pack.name == name).unwrap_or(packs.len());
        packs.splice(position..packs.len().min(position + 1), [checked]);
        let carried = self.change_packs(&packs, None);
        let files =
            self.0.catalog.files_in(Some(position as u32)).map(|file| self.0.catalog.file(file).name.as_str().into());
        Ok(PackReport { pack: name.into(), files: files.collect(), carried, warnings })
    }

    /// Takes a pack out, and cancels the scripts that were started with its functions. Its globals and `state` wait for it,
    /// in saves too. Gives `None` if no pack of that name is loaded.
    pub fn unload_pack(&mut self, name: &str) -> Option<RestoreReport> {
        let mut packs = self.0.packs().to_vec();
        packs.remove(packs.iter().position(|pack| pack.name == name)?);
        Some(self.change_packs(&packs, None))
    }

    /// Unloads a pack if it is loaded, and drops its globals and `state` for good. Gives whether there was any such pack.
    pub fn forget_pack(&mut self, name: &str) -> bool {
        let (was_loaded, packs) = (self.unload_pack(name).is_some(), self.0.packs().to_vec());
        let is_missing = self.0.catalog.packs.iter().any(|pack| pack.name == name);
        if is_missing {
            self.change_packs(&packs, Some(name));
        }
        was_loaded || is_missing
    }

    fn change_packs(&mut self, packs: &[Checked], forgotten: Option<&str>) -> RestoreReport {
        const WRITTEN: &str = "it has just been written";
        let (mut schema, bytes) = save(self, self.0.tables()).into_parts();
        schema.more.packs.retain(|name| Some(&**name) != forgotten);
        let saved = contents(schema, &mut &bytes[..]).expect(WRITTEN);
        let (changed, report) = self.loaded_with(self.0.code(), packs, &saved, &mut Mapped::To).expect(WRITTEN);
        drop(saved);
        *self = changed;
        report
    }

    /// The packs that are loaded, checked against an edit of the game's scripts.
    #[cfg(feature = "hot-reload")]
    pub(crate) fn packs_against(
        &self,
        edited: &crate::interpreted::Code,
    ) -> Result<vec::Vec<Checked>, vec::Vec<String>> {
        let Some(game) = (!self.0.packs().is_empty()).then(|| Game::new::<P>(Some(edited))) else { return Ok(vec![]) };
        let check = |pack: &Checked| game.check(pack.name.clone(), pack.sources.clone(), pack.terms.clone());
        self.0.packs().iter().map(|pack| Ok(check(pack)?.0)).collect()
    }
}
