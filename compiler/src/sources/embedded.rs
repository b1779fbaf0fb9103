//! The scripts as a game with `hot-reload` holds them.

use super::{Release, SourceFile, Sources};
use waitscript_core::{Text, tables::Encoded};

/// Each one's path within the folder, its path as shown, and its text. The first is empty for an inline script.
type Files = Box<[(Text, Text, Text)]>;
/// Today's files, those of kept releases, and each release's name and files.
type Embedded = (Files, Files, Box<[(Text, Box<[u32]>)]>);

impl Sources {
    pub fn encode(&self) -> Vec<u8> {
        // A checkout's line endings must not change what is built.
        let file =
            |it: &SourceFile| (it.segments.join("/").into(), (*it.path).into(), it.text.replace("\r\n", "\n").into());
        let releases = self.releases.iter().map(|release| ((*release.name).into(), release.files[..].into()));
        let embedded: Embedded =
            (self.files.iter().map(file).collect(), self.kept.iter().map(file).collect(), releases.collect());
        embedded.encode()
    }

    pub fn decode(bytes: &'static [u8]) -> Self {
        let (files, kept, releases) = Embedded::decode(bytes).expect("the compiler and the runtime are one version");
        let file = |(within, shown, text): (Text, Text, Text)| {
            SourceFile::new(shown.into(), within.split_terminator('/').map(String::from).collect(), text.into())
        };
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
