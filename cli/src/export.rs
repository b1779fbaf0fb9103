//! `waitscript docs --for-pack`

use crate::{
    outcome::{Failure, Outcome},
    output::{self, counted},
    report,
};
use std::{fs, io, path::Path};
use waitscript_compiler::__private::{GAME_FOLDER, Sources, check_and_export};

const HEADING: &str =
    "// Written by `waitscript docs --for-pack`. The game has the bodies: `{ yield }` marks a function that waits.\n\n";

pub fn write(sources: &Sources, pack: &Path) -> Outcome {
    if sources.is_pack() {
        return Err(Failure::Usage("give the game's folder of scripts, and not a pack's".into()));
    }
    let whole = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    if whole(pack).is_some_and(|pack| sources.paths_on_disk().filter_map(whole).any(|script| script.starts_with(&pack)))
    {
        return Err(Failure::Usage(format!(
            "`{}` holds the game's own scripts; a pack needs a folder of its own",
            pack.display()
        )));
    }
    let (export, folder) = (report::accept(sources, check_and_export(sources))?, pack.join(GAME_FOLDER));
    let write = || {
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        // Version control keeps no empty folder.
        let nothing = export.files.is_empty().then_some(("api", ""));
        export.files.iter().map(|(name, text)| (&**name, &**text)).chain(nothing).try_for_each(|(name, text)| {
            let path = folder.join(format!("{name}.wait"));
            fs::create_dir_all(path.parent().unwrap_or(&folder))?;
            fs::write(path, [HEADING, text].concat())
        })
    };
    write().map_err(|error: io::Error| Failure::System(format!("in `{}`: {error}", folder.display())))?;
    output::tell(format!("wrote {} to `{}`", counted(export.files.len().max(1), "file"), folder.display()))
}
