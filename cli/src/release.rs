//! `waitscript release`

use crate::{
    input,
    outcome::{Failure, Outcome},
    output::{self, counted},
    report::{self, Format},
};
use std::{
    fs, io,
    path::{Path, PathBuf},
};
use waitscript_compiler::__private::{KeptFolder, Severity, Sources, check_only, kept_folders};

const LONGEST_NAME: usize = 64;

#[derive(clap::Args)]
#[command(
    override_usage = "waitscript release NAME [FOLDER]\n       waitscript release --list [FOLDER]\n       waitscript release --forget NAME [FOLDER]"
)]
pub struct Options {
    /// The release's name, such as 1.0, and the folder of scripts [default: scripts]
    #[arg(value_name = "NAME] [FOLDER", num_args = 0..=2)]
    words: Vec<String>,
    /// List the kept releases, oldest first
    #[arg(long, conflicts_with = "forget")]
    list: bool,
    /// Delete a kept release
    #[arg(long, value_name = "NAME")]
    forget: Option<String>,
}

pub fn run(options: &Options) -> Outcome {
    let (name, folder) = match (&options.words[..], options.list || options.forget.is_some()) {
        ([name, rest @ ..], false) => (Some(name), rest.first()),
        ([], false) => return Err(Failure::Usage("name the release, as in `waitscript release 1.0`".into())),
        ([_, _, ..], true) => return Err(Failure::Usage("give only the folder of scripts".into())),
        (words, true) => (None, words.first()),
    };
    let folder = PathBuf::from(folder.map_or("scripts", String::as_str));
    if !folder.is_dir() {
        return Err(Failure::Usage(format!("`{}` is not a folder of scripts", folder.display())));
    }
    let failed = |error: io::Error| Failure::System(format!("in `{}`: {error}", folder.display()));
    let kept = kept_folders(&folder).map_err(failed)?;
    // Some file systems would take two such names for one.
    let named = |name: &str| kept.iter().find(|release| release.name.to_lowercase() == name.to_lowercase());
    match (name, &options.forget) {
        (Some(name), _) if named(name).is_some() => Err(Failure::Usage(format!("there is already a release `{name}`"))),
        (Some(name), _) => {
            let (sources, number) =
                (checked(&folder, name)?, kept.last().map_or(1, |last| last.number.saturating_add(1)));
            let place = folder.join(KeptFolder::new(number, name).path);
            copy(&sources, &folder, &place).map_err(failed)?;
            output::tell(format!(
                "kept {} in `{}`; commit that folder",
                counted(sources.own_ids().count(), "file"),
                place.display()
            ))
        }
        (None, Some(name)) => {
            let release = named(name).ok_or_else(|| Failure::Usage(format!("there is no release `{name}`")))?;
            fs::remove_dir_all(folder.join(&release.path)).map_err(failed)?;
            output::tell(format!("forgot `{}`", release.name))
        }
        (None, None) => output::print(&kept.iter().map(|release| format!("{}\n", release.name)).collect::<String>()),
    }
}

fn checked(folder: &Path, name: &str) -> Outcome<Sources> {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "._+-".contains(letter);
    if name.is_empty() || name.len() > LONGEST_NAME || name.ends_with('.') || !name.chars().all(is_allowed) {
        return Err(Failure::Usage(format!(
            "a release's name is up to {LONGEST_NAME} of `A-Z a-z 0-9 . _ + -`, and does not end in a dot"
        )));
    }
    let sources = input::load(folder);
    let errors: Vec<_> = check_only(&sources).0.into_iter().filter(|it| it.severity == Severity::Error).collect();
    if errors.is_empty() {
        return Ok(sources.without_releases());
    }
    report::show(&sources, &errors, Format::Human)?;
    output::error("the scripts have errors, so nothing was kept");
    Err(Failure::Scripts)
}

/// Through a hidden folder, so that a build never finds half a release.
fn copy(sources: &Sources, folder: &Path, place: &Path) -> io::Result<()> {
    let partial = place.with_file_name(".partial");
    if partial.exists() {
        fs::remove_dir_all(&partial)?;
    }
    for (file, script) in sources.own_ids().map(|id| sources.file(id)).filter_map(|it| Some((it, it.on_disk.as_ref()?)))
    {
        // The library may change too.
        let copy = match file.library {
            Some(_) => partial.join(file.segments.join("/") + ".wait"),
            None => partial.join(script.strip_prefix(folder).map_err(io::Error::other)?),
        };
        fs::create_dir_all(copy.parent().unwrap_or(&partial))?;
        fs::copy(script, copy)?;
    }
    fs::rename(partial, place)
}
