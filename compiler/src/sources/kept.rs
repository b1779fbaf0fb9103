//! The copies of earlier scripts that `waitscript release` keeps.

use super::Sources;
use crate::diagnostic::Diagnostic;
use std::{
    collections::HashMap,
    fs, io,
    path::{Path, PathBuf},
};

/// Hidden, so that it is not taken for a folder of today's scripts.
pub(super) const FOLDER: &str = ".releases";

#[derive(Clone)]
pub struct Release {
    pub name: String,
    /// A file that is unchanged is today's.
    pub files: Vec<u32>,
    /// For scripts that a reload has replaced: the file and function of each running script that needs them.
    pub running: Option<Vec<(String, String)>>,
}

/// A release on disk: the folder `NUMBER-NAME`.
pub struct KeptFolder {
    pub number: u32,
    pub name: String,
    /// From the scripts folder.
    pub path: PathBuf,
}

impl KeptFolder {
    pub fn new(number: u32, name: &str) -> Self {
        Self { number, name: name.into(), path: Path::new(FOLDER).join(format!("{number:03}-{name}")) }
    }
}

/// Takes the name of a release's folder.
pub(super) fn numbered(folder: &str) -> io::Result<(u32, String)> {
    let numbered = folder.split_once('-').and_then(|(number, name)| Some((number.parse().ok()?, name.into())));
    numbered.ok_or_else(|| io::Error::other(format!("`{FOLDER}/{folder}` is not named like `001-NAME`")))
}

/// Oldest first.
pub fn kept_folders(scripts: &Path) -> io::Result<Vec<KeptFolder>> {
    let (folder, mut found) = (scripts.join(FOLDER), Vec::new());
    for entry in folder.is_dir().then(|| fs::read_dir(&folder)).transpose()?.into_iter().flatten() {
        let entry = entry?;
        let whole = super::parts(Path::new(&entry.file_name())).collect::<String>();
        if whole.starts_with('.') || !entry.path().is_dir() {
            continue;
        }
        let (number, name) = numbered(&whole)?;
        found.push(KeptFolder { number, name, path: Path::new(FOLDER).join(entry.file_name()) });
    }
    found.sort_by(|a, b| (a.number, &a.name).cmp(&(b.number, &b.name)));
    Ok(found)
}

impl Sources {
    pub(super) fn read_releases(&mut self, root: &Path, path: &Path, shown: &Path) {
        match kept_folders(&root.join(path)) {
            Ok(folders) => {
                for folder in folders {
                    let old = Self::read_folder(root, &path.join(&folder.path), &shown.join(&folder.path));
                    self.keep(&folder.name, &old, None);
                }
            }
            Err(error) => self.problems.push(Diagnostic::unplaced(format!(
                "could not read the releases kept in `{}`: {error}",
                path.display()
            ))),
        }
    }

    /// Adds the other's own files as the newest release.
    pub fn keep(&mut self, name: &str, old: &Self, running: Option<Vec<(String, String)>>) {
        self.problems.extend_from_slice(&old.problems);
        self.keep_files(name, old, old.ids(), running);
    }

    /// Adds one of the other's releases as the newest.
    pub fn keep_again(&mut self, other: &Self, release: &Release, running: Vec<(String, String)>) {
        self.keep_files(&release.name, other, release.files.iter().copied(), Some(running));
    }

    fn keep_files(
        &mut self,
        name: &str,
        from: &Self,
        ids: impl Iterator<Item = u32>,
        running: Option<Vec<(String, String)>>,
    ) {
        let known: HashMap<_, _> = self.ids().map(|id| (self.file(id).segments.clone(), id)).collect();
        let files = ids.map(|id| from.file(id)).map(|file| {
            let same = known.get(&file.segments).copied().filter(|&id| self.file(id).text == file.text);
            same.unwrap_or_else(|| {
                self.kept.push(file.clone());
                (self.files.len() + self.kept.len() - 1) as u32
            })
        });
        let release = Release { name: name.into(), files: files.collect(), running };
        self.releases.insert(0, release);
    }

    pub fn releases(&self) -> &[Release] {
        &self.releases
    }

    pub fn ids_with_kept(&self) -> std::ops::Range<u32> {
        0..(self.files.len() + self.kept.len()) as u32
    }

    pub fn without_releases(self) -> Self {
        Self { releases: Vec::new(), kept: Vec::new(), ..self }
    }
}
