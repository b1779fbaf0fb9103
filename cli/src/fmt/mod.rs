//! `waitscript fmt`

mod layout;
mod pieces;
mod structure;

use crate::rewrite::{line_ending, rewrite};
use crate::{
    input,
    outcome::{Failure, Outcome},
    output::{self, counted},
    report::{self, Format},
};
use std::path::PathBuf;
use waitscript_compiler::__private::{
    Diagnostic, Sources,
    ide::{self, Token},
};

#[derive(clap::Args)]
pub struct Options {
    /// Folders of scripts, or files
    #[arg(value_name = "PATH", required = true, value_parser = input::existing_path())]
    paths: Vec<PathBuf>,
    /// Change nothing, but list the files that are not formatted, and fail if there are any
    #[arg(long)]
    check: bool,
}

pub fn run(options: &Options) -> Outcome {
    let (mut files, mut changed, mut has_failed) = (0, 0, false);
    // A reader that has gone away is no reason to leave the rest unformatted.
    for sources in options.paths.iter().map(|path| input::load_alone(path)) {
        has_failed |= !sources.problems().is_empty();
        drop(report::show(&sources, sources.problems(), Format::Human));
        for id in sources.own_ids() {
            let (file, name) = (sources.file(id), &sources.file(id).path);
            files += 1;
            match (formatted(&sources, id), &file.on_disk) {
                (Ok(text), Some(path)) if text != file.text => {
                    match if options.check { Ok(()) } else { rewrite(path, &file.text, &text) } {
                        Ok(()) => {
                            changed += 1;
                            drop(output::print(&format!("{name}\n")));
                        }
                        Err(error) => {
                            has_failed = true;
                            output::error(format!("could not write `{name}`: {error}"));
                        }
                    }
                }
                (Ok(_), _) => {}
                (Err(errors), _) => {
                    has_failed = true;
                    drop(report::show(&sources, &errors, Format::Human));
                    output::error(format!("`{name}` was left as it is"));
                }
            }
        }
    }
    let verb = if options.check { "would change" } else { "changed" };
    drop(output::tell(format!("{verb} {changed} of {}", counted(files, "file"))));
    if has_failed || options.check && changed > 0 { Err(Failure::Scripts) } else { Ok(()) }
}

/// A file's text in the one style, or its syntax errors.
pub fn formatted(sources: &Sources, id: u32) -> Result<String, Vec<Diagnostic>> {
    let (text, (tree, errors)) = (&sources.file(id).text, ide::parse(sources, id));
    if !errors.is_empty() {
        return Err(errors);
    }
    let lexed = ide::lex(text);
    let pieces = pieces::pieces(text, &lexed);
    let new = layout::lay_out(&pieces, &structure::Structure::of(&tree), line_ending(text));
    if content(&new, ide::lex(&new)) != content(text, lexed) {
        let message = "formatting would change more than white space, which is a bug in `waitscript fmt`";
        return Err(vec![Diagnostic::unplaced(message)]);
    }
    Ok(new)
}

/// The tokens and comments, which formatting must keep.
fn content(text: &str, lexed: ide::Lexed) -> (Vec<Token>, Vec<&str>) {
    let tokens = lexed.tokens.into_iter().map(|(_, token, _)| token).filter(|token| *token != Token::Semicolon);
    let comments = lexed.comments.iter().map(|comment| text[comment.start as usize..comment.end as usize].trim_end());
    (tokens.collect(), comments.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_yield_with_a_value_keeps_its_error_and_two_statements_do_not_gain_it() {
        let format = |text: &str| formatted(&Sources::from_texts([("a.wait", text)]), 0).unwrap();
        assert_eq!(format("while (true) { yield break }"), "while (true) { yield break }\n");
        assert_eq!(format("yield WaitSeconds(1)"), "yield WaitSeconds(1)\n");
        assert_eq!(format("while (true) { yield;break }"), "while (true) { yield  break }\n");
        assert_eq!(format("yield; WaitSeconds(1)"), "yield\nWaitSeconds(1)\n");
    }
}
