//! Changing a file that someone has written.

use std::{
    fs,
    io::{self, Write},
    path::Path,
};

/// That of the first line.
pub fn line_ending(text: &str) -> &'static str {
    let rest = text.find(['\r', '\n']).map_or("", |at| &text[at..]);
    ["\r\n", "\r"].into_iter().find(|ending| rest.starts_with(ending)).unwrap_or("\n")
}

/// Writes beside the file and then renames, so that a full disk or a crash leaves the old text whole.
pub fn rewrite(path: &Path, old: &str, new: &str) -> io::Result<()> {
    let path = path.canonicalize()?;
    let permissions = path.metadata()?.permissions();
    if permissions.readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let current = fs::read_to_string(&path)?;
    let byte_order_mark = current.strip_suffix(old).filter(|start| ["", "\u{feff}"].contains(start));
    let byte_order_mark = byte_order_mark.ok_or_else(|| io::Error::other("it changed in the meantime"))?;
    let mut beside = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    beside.write_all([byte_order_mark, new].concat().as_bytes())?;
    beside.as_file().set_permissions(permissions)?;
    beside.as_file().sync_all()?;
    Ok(beside.persist(&path).map(drop)?)
}
