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

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The script after each kind of edit that is made while the game runs, with a name for that.
    pub fn live_edits(&self) -> io::Result<[[String; 2]; 3]> {
        let text = fs::read_to_string(&self.0)?;
        let added = text.replacen(FIRST_FUNCTION, &format!("{NEW_FUNCTION}{FIRST_FUNCTION}"), 1);
        let rewritten = text.replacen(HANDLER, "function OnSpawn() { }\n\nfunction Unused() {\n", 1);
        let edits = [
            ("text changed", text.replacen(SPELLED, MISSPELLED, 1)),
            ("function added", added),
            ("running function emptied", rewritten),
        ];
        Ok(edits.map(|(name, text)| [name.into(), text]))
    }

    fn replace_first(&self, old: &str, new: &str) -> io::Result<()> {
        let text = fs::read_to_string(&self.0)?;
        if !text.contains(old) {
            return Err(io::Error::other(format!("{} lacks {old:?}", self.0.display())));
        }
        fs::write(&self.0, text.replacen(old, new, 1))
    }
}

/// Keeps the scripts as a release, then adds an effect to every twentieth function and removes one, so that the old
/// function has to be compiled. Gives how many have lost one.
pub fn release_and_patch(scripts: &Path, release: usize) -> io::Result<usize> {
    let (kept, mut left) = (scripts.join(format!(".releases/{release:03}-v{release}")), vec![PathBuf::new()]);
    let (mut functions, mut edited) = (release, 0);
    while let Some(within) = left.pop() {
        let path = scripts.join(&within);
        if path.is_dir() {
            fs::create_dir_all(kept.join(&within))?;
            let mut names: Vec<_> =
                fs::read_dir(&path)?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<_>>()?;
            names.sort();
            left.extend(names.into_iter().filter(|name| name != ".releases").map(|name| within.join(name)));
            continue;
        }
        fs::copy(&path, kept.join(&within))?;
        let mut is_chosen = false;
        let is_call = |line: &str| {
            ["Say(", "Log(", "PlaySound(", "Emit("].iter().any(|call| line.trim_start().starts_with(call))
                && line.ends_with(')')
        };
        let mut patch = |line: &str| {
            let is_head = line.starts_with("function ") || line.starts_with("shared function ");
            functions += usize::from(is_head);
            is_chosen = if is_head { functions % 20 == 0 } else { is_chosen };
            // An effect goes, and another comes before the waits.
            match (is_head && is_chosen && line.ends_with('{'), is_chosen && is_call(line)) {
                (true, _) => format!("{line}\n    print('patched in {release}')\n"),
                (_, true) => {
                    (is_chosen, edited) = (false, edited + 1);
                    String::new()
                }
                _ => format!("{line}\n"),
            }
        };
        fs::write(&path, fs::read_to_string(&path)?.lines().map(&mut patch).collect::<String>())?;
    }
    Ok(edited)
}
