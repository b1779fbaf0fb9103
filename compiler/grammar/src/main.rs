//! Turns `grammar.lalrpop` into `parser.generated`. Run `cargo run -p waitscript-grammar` after editing the grammar.

use std::{error::Error, fs, path::PathBuf};

fn syntax_folder() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../src/syntax")
}

fn generate() -> Result<String, Box<dyn Error>> {
    let scratch = tempfile::tempdir()?;
    let grammar = scratch.path().join("grammar.lalrpop");
    fs::write(&grammar, fs::read_to_string(syntax_folder().join("grammar.lalrpop"))?.replace('\r', ""))?;
    lalrpop::Configuration::new().emit_whitespace(false).process_file(&grammar)?;
    Ok(fs::read_to_string(grammar.with_extension("rs"))?)
}

fn main() -> Result<(), Box<dyn Error>> {
    Ok(fs::write(syntax_folder().join("parser.generated"), generate()?)?)
}

#[test]
fn the_committed_parser_matches_the_grammar() {
    let committed = fs::read_to_string(syntax_folder().join("parser.generated")).unwrap();
    assert!(committed.lines().eq(generate().unwrap().lines()), "run `cargo run -p waitscript-grammar`");
}
