//! A line's id is the same in every file, so it must have one text.

use crate::{
    diagnostic::{Diagnostic, Diagnostics},
    syntax::File,
};
use std::{collections::HashMap, sync::Arc};

pub fn check_line_names(files: &[Arc<File>], diagnostics: &mut Diagnostics) {
    let mut firsts = HashMap::new();
    for line in files.iter().flat_map(|file| &file.lines) {
        let first = *firsts.entry(&line.id).or_insert(line);
        if first.pattern != line.pattern {
            let error = Diagnostic::error(line.span, format!("two lines that differ are both called `{}`", line.id));
            diagnostics.push(error.related(first.span, "the other is here").note("give one of them another name"));
        }
    }
}
