//! The scripts of a pack, beside the interface of its game.
//!
//! A pack is a stranger's, so a game reads it within limits and follows none of its links. A modder's tools read it as
//! they do any folder, with the interface in [`GAME_FOLDER`].

use super::{SourceFile, Sources, is_hidden_or_backup, is_script, kept, segments, slashed};
use crate::{
    diagnostic::Diagnostic,
    limits::{PACK_BYTES, PACK_ENTRIES, PACK_FILES, PACK_RELEASES},
};
use std::{
    collections::BTreeMap,
    fs::{File, Metadata},
    io::Read,
    path::{Component, Path, PathBuf},
};

/// Hidden, so that it is not taken for a folder of the pack's own scripts.
pub const GAME_FOLDER: &str = ".game";

/// Each with its path within the pack.
pub type PackFiles = Vec<(PathBuf, Vec<u8>)>;

fn too_large() -> String {
    format!("its scripts are past the limit of {} MiB in {PACK_FILES} files", PACK_BYTES >> 20)
}

/// The kept release that a path is in, by the name of its folder, and the rest of the path.
fn split_release(within: &Path) -> (Option<&Path>, &Path) {
    let mut parts = within.strip_prefix(kept::FOLDER).unwrap_or(Path::new("")).components();
    parts.next().map_or((None, within), |release| (Some(Path::new(release.as_os_str())), parts.as_path()))
}

fn is_passed_over(within: &Path) -> bool {
    let (release, rest) = split_release(within);
    within != Path::new(kept::FOLDER) && release.into_iter().chain(rest.ancestors()).any(is_hidden_or_backup)
}

/// A file's other name may be outside the pack.
fn has_other_names(_file: &Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::nlink(_file) > 1;
    #[cfg(not(unix))]
    false
}

pub fn read_pack(folder: &Path) -> Result<PackFiles, String> {
    // With a slash at its end, the system would follow the folder's own link.
    let (top, mut files, mut bytes_left) = (folder.components().collect::<PathBuf>(), Vec::new(), PACK_BYTES);
    let within = |path: &Path| path.strip_prefix(&top).unwrap_or(path).to_path_buf();
    let walk = walkdir::WalkDir::new(&top).follow_root_links(false).into_iter();
    for (count, entry) in walk.filter_entry(|entry| !is_passed_over(&within(entry.path()))).enumerate() {
        let entry = entry.map_err(|error| {
            let cause = error.io_error().map_or(std::io::ErrorKind::Other, std::io::Error::kind);
            format!("could not read `{}`: {cause}", error.path().unwrap_or(&top).display())
        })?;
        let (path, kind) = (entry.path(), entry.file_type());
        let failed = |error: std::io::Error| format!("could not read `{}`: {error}", path.display());
        let is_link = |kind| {
            format!("`{}` is a {kind} link, which could lead out of the pack; put a copy in its place", path.display())
        };
        if count > PACK_ENTRIES {
            return Err(format!("it has more files and folders than the limit of {PACK_ENTRIES}"));
        } else if kind.is_symlink() {
            return Err(is_link("symbolic"));
        } else if count == 0 && !kind.is_dir() {
            return Err(format!("`{}` is not a folder", path.display()));
        } else if kind.is_file() && is_script(path) {
            let (file, mut bytes) = (File::open(path).map_err(failed)?, Vec::new());
            if has_other_names(&file.metadata().map_err(failed)?) {
                return Err(is_link("hard"));
            }
            file.take(bytes_left as u64 + 1).read_to_end(&mut bytes).map_err(failed)?;
            bytes_left =
                bytes_left.checked_sub(bytes.len()).filter(|_| files.len() < PACK_FILES).ok_or_else(too_large)?;
            files.push((within(path), bytes));
        }
    }
    Ok(files)
}

impl Sources {
    /// Without the game's interface. Messages show the files under the pack's name.
    pub fn of_pack(name: &str, files: PackFiles) -> Result<Self, String> {
        let (mut versions, mut bytes_left) = (BTreeMap::<_, Self>::new(), PACK_BYTES);
        let files =
            files.into_iter().map(|(path, bytes)| (PathBuf::from(path.to_string_lossy().replace('\\', "/")), bytes));
        for (count, (path, bytes)) in files.filter(|(path, _)| is_script(path)).enumerate() {
            let path: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
            if path.components().any(|part| !matches!(part, Component::Normal(_))) {
                return Err(format!("`{}` is no path within the pack", path.display()));
            }
            let cost = bytes.len() + path.as_os_str().len();
            bytes_left = bytes_left.checked_sub(cost).filter(|_| count < PACK_FILES).ok_or_else(too_large)?;
            let (release, within) = split_release(&path);
            if !is_passed_over(&path) && is_script(within) {
                let release = release.map(|folder| kept::numbered(&slashed(folder))).transpose();
                let version = versions.entry(release.map_err(|error| error.to_string())?).or_default();
                version.add(format!("{name}/{}", slashed(&path)), segments(within), bytes);
            }
        }
        let today = versions.remove(&None).ok_or("it has no scripts: a script is a file whose name ends in `.wait`")?;
        if versions.len() > PACK_RELEASES {
            return Err(format!("it keeps more releases than the limit of {PACK_RELEASES}"));
        }
        let mut today = Self { pack_name: Some(name.into()), ..today.without_namesakes() };
        for (release, old) in versions {
            today.keep(&release.unwrap_or_default().1, &old.without_namesakes(), None);
        }
        Ok(today)
    }

    /// Why a game would not read the pack in this folder.
    pub(super) fn problems_of_pack(folder: &Path, shown: &Path) -> Vec<Diagnostic> {
        let read =
            read_pack(&folder.canonicalize().unwrap_or_default()).and_then(|it| Self::of_pack(&slashed(shown), it));
        read.map_or_else(
            |why| vec![Diagnostic::unplaced(format!("a game would refuse this pack: {why}"))],
            |it| it.problems,
        )
    }

    fn without_namesakes(self) -> Self {
        let (mut sources, mut taken) = (self.sorted(), BTreeMap::new());
        for file in &sources.files {
            if let Some(first) = taken.insert(file.segments.join("/").to_lowercase(), &file.path) {
                let message = format!("`{first}` and `{}` would be one script", file.path);
                sources.problems.push(Diagnostic::unplaced(message));
            }
        }
        sources
    }

    /// Takes the name and text of each file of a game's interface.
    pub fn of_interface<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let file = |(name, text): (&str, &str)| {
            let segments = name.split_terminator('/').map(String::from).collect();
            SourceFile::new(format!("{GAME_FOLDER}/{name}.wait"), segments, text.into())
        };
        Self { files: files.into_iter().map(file).collect(), ..Self::default() }
    }

    /// The scripts of a pack and of its kept releases, each with the game's interface.
    pub fn against(&self, mut interface: Self) -> Self {
        for file in &mut interface.files {
            file.segments.insert(0, GAME_FOLDER.into());
            file.library = Some(GAME_FOLDER.into());
        }
        let version = |ids: &mut dyn Iterator<Item = u32>| Self {
            files: ids.map(|id| self.file(id)).chain(&interface.files).cloned().collect(),
            ..Self::default()
        };
        let problems = [&self.problems[..], &interface.problems].concat();
        let mut whole =
            Self { is_pack: true, pack_name: self.pack_name.clone(), problems, ..version(&mut self.ids()) }.sorted();
        for release in self.releases.iter().rev() {
            whole.keep(&release.name, &version(&mut release.files.iter().copied()), None);
        }
        whole
    }

    /// Today's files, without the interface of a pack's game.
    pub fn own_ids(&self) -> impl Iterator<Item = u32> {
        self.ids().filter(|&id| self.file(id).library.as_deref() != Some(GAME_FOLDER))
    }

    /// There is one only in a game.
    pub fn pack_name(&self) -> Option<&str> {
        self.pack_name.as_deref()
    }

    pub fn is_pack(&self) -> bool {
        self.is_pack
    }
}
