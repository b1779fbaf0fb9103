//! Between the editor's URIs and the paths by which the server knows files.

use lsp_types::Url;
use percent_encoding::percent_decode_str;
use serde_json::Value;
use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

/// An editor may name the whole disk when it has no folder, and that is not worth a search.
pub fn folder_of(uri: &Url) -> Option<PathBuf> {
    uri.to_file_path().ok().filter(|path| uri.scheme() == "file" && path.parent().is_some())
}

/// A buffer that has no file goes by its URI. So does one that names a folder, as Neovim's unnamed `file://` does.
pub fn path_of(uri: &Url) -> PathBuf {
    folder_of(uri).filter(|path| !path.is_dir()).unwrap_or_else(|| {
        let mut plain = uri.clone();
        plain.set_path(&percent_decode_str(uri.path()).decode_utf8_lossy());
        plain.as_str().into()
    })
}

/// Neovim cannot find such a buffer by its URI, and makes a new one for each message about it.
pub fn is_unnamed(path: &Path) -> bool {
    path.as_os_str() == "file:///"
}

pub fn uri_of(path: &Path) -> Url {
    let uri = Url::from_file_path(path).or_else(|()| Url::parse(&path.to_string_lossy()));
    uri.expect("a path is absolute, or is the URI of a buffer without a file")
}

/// How the editor wrote the URIs that the server would write otherwise. Editors escape different characters, and some
/// compare URIs as text.
#[derive(Default)]
pub struct Spellings(HashMap<String, String>);

impl Spellings {
    pub fn note(&mut self, path: &Path, spelling: &str) {
        let ours = String::from(uri_of(path));
        if ours == spelling {
            self.0.remove(&ours);
        } else {
            self.0.insert(ours, spelling.into());
        }
    }

    pub fn apply(&self, message: &mut Value) {
        let respelt = |uri: String| self.0.get(&uri).cloned().unwrap_or(uri);
        match message {
            _ if self.0.is_empty() => {}
            Value::Array(elements) => elements.iter_mut().for_each(|element| self.apply(element)),
            Value::Object(fields) => {
                for (name, value) in fields {
                    match (name.as_str(), value) {
                        ("uri", Value::String(uri)) => *uri = respelt(std::mem::take(uri)),
                        ("changes", Value::Object(files)) => {
                            *files =
                                std::mem::take(files).into_iter().map(|(uri, edits)| (respelt(uri), edits)).collect();
                        }
                        (_, value) => self.apply(value),
                    }
                }
            }
            _ => {}
        }
    }
}
