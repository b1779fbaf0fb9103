//! The scripts as a game with `hot-reload` holds them.

use super::{Release, SourceFile, Sources};
use waitscript_core::{Text, tables::Encoded};

/// Its library or nothing, its paths within the folder and as shown, and its text. An inline script has no path within.
type File = (Option<Text>, (Text, Text), Text);
type Files = Box<[File]>;
/// Today's files, those of kept releases, and each release's name and files.
type Embedded = (Files, Files, Box<[(Text, Box<[u32]>)]>);

impl Sources {
    pub fn encode(&self) -> Vec<u8> {
        // A checkout's line endings must not change what is built.
        let file = |it: &SourceFile| {
            let paths = (it.segments.join("/").into(), (*it.path).into());
            (it.library.as_deref().map(Text::from), paths, it.text.replace("\r\n", "\n").into())
        };
        let releases = self.releases.iter().map(|release| ((*release.name).into(), release.files[..].into()));
        let embedded: Embedded =
            (self.files.iter().map(file).collect(), self.kept.iter().map(file).collect(), releases.collect());
        embedded.encode()
    }

    /// Only the files of libraries, of what `encode` gave.
    pub fn libraries_in(bytes: &'static [u8]) -> Self {
        let files = Embedded::decode(bytes).into_iter().flat_map(|(files, ..)| files);
        Self { files: files.filter(|it| it.0.is_some()).map(file).collect(), ..Self::default() }
    }

    pub fn decode(bytes: &'static [u8]) -> Self {
        let (files, kept, releases) = Embedded::decode(bytes).expect("the compiler and the runtime are one version");
        let release =
            |(name, files): (Text, Box<[u32]>)| Release { name: name.into(), files: files.into(), running: None };
        Self {
            files: files.into_iter().map(file).collect(),
            kept: kept.into_iter().map(file).collect(),
            releases: releases.into_iter().map(release).collect(),
            ..Self::default()
        }
    }
}

fn file((library, (within, shown), text): File) -> SourceFile {
    let mut file = SourceFile::new(shown.into(), within.split_terminator('/').map(String::from).collect(), text.into());
    file.library = library.map(String::from);
    file
}
