//! An author's edits to one script of the many-files game.

use std::path::{Path, PathBuf};
use std::{fs, io};

const SPELLED: &str = "'finished with";
const MISSPELLED: &str = "'finshed with";
const FIRST_FUNCTION: &str = "function Price(";
const HANDLER: &str = "function OnSpawn() {\n";
const NEW_FUNCTION: &str = "function Hesitate() {\n    WaitSeconds(Pause)\n    Log('hesitated')\n}\n\n";

pub struct EditedScript(PathBuf);

impl EditedScript {
    /// The first ordinary file in the compiler's order, so that whatever is numbered after it could shift.
    pub fn choose(scripts: &Path) -> io::Result<Self> {
        let files = fs::read_dir(scripts.join("entity"))?.map(|entry| Ok(entry?.path()));
        let files: Vec<_> = files.collect::<io::Result<_>>()?;
        let first = files.into_iter().filter(|file| !file.ends_with("finale.wait")).min();
        first.map(Self).ok_or_else(|| io::Error::other("the game has no script to edit"))
    }

    pub fn make_typo(&self) -> io::Result<()> {
        self.replace_first(SPELLED, MISSPELLED)
    }

    pub fn fix_typo(&self) -> io::Result<()> {
        self.replace_first(MISSPELLED, SPELLED)
    }

    pub fn add_waiting_function(&self) -> io::Result<()> {
        self.replace_first(FIRST_FUNCTION, &format!("{NEW_FUNCTION}{FIRST_FUNCTION}"))?;
        self.replace_first(HANDLER, &format!("{HANDLER}    Hesitate()\n"))
    }

    fn replace_first(&self, old: &str, new: &str) -> io::Result<()> {
        let text = fs::read_to_string(&self.0)?;
        if !text.contains(old) {
            return Err(io::Error::other(format!("{} lacks {old:?}", self.0.display())));
        }
        fs::write(&self.0, text.replacen(old, new, 1))
    }
}
