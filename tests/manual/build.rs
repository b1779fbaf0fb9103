//! Writes the pages' scripts to folders, and their snippets as the function `run` that `src/main.rs` includes.

#[allow(dead_code)]
#[path = "src/pages.rs"]
mod pages;

use pages::{Block, END_OF_BLOCK, Kind, Page};
use std::{
    fs,
    path::{Path, PathBuf},
};

fn main() {
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let folders = out.join("folders");
    if folders.exists() {
        fs::remove_dir_all(&folders).expect("OUT_DIR is writable");
    }
    println!("cargo::rerun-if-changed=../../docs");
    println!("cargo::rerun-if-changed=../../README.md");
    let mut snippets = Vec::new();
    for page in pages::pages() {
        for block in page.blocks.iter().filter(|block| block.is_program()) {
            let folder = write_scripts(&folders.join(snippets.len().to_string()), [block.source()].into_iter());
            snippets.push((block.place.clone(), program(block, &folder)));
        }
        let folder = write_scripts(&folders.join(snippets.len().to_string()), page.folder());
        snippets.push((page.path.clone(), rust_of(&page, &folder)));
    }
    let (mut modules, mut arms) = (String::new(), String::new());
    for (index, (name, code)) in snippets.iter().enumerate() {
        modules += &format!("// {name}\nmod snippet_{index} {{\n{code}\n}}\n");
        arms += &format!("{name:?} => snippet_{index}::run(),\n");
    }
    let run =
        format!("fn run(name: &str) -> Outcome {{ match name {{\n{arms}_ => Err(\"no such snippet\".into()) }} }}");
    fs::write(out.join("snippets.rs"), modules + &run).expect("OUT_DIR is writable");
}

/// Gives the folder's path as a Rust literal.
fn write_scripts<'a>(parent: &Path, files: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let folder = parent.join("scripts");
    for (path, text) in files {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().expect("it is in a folder")).expect("OUT_DIR is writable");
        fs::write(path, text).expect("OUT_DIR is writable");
    }
    format!("{:?}", folder.to_string_lossy())
}

fn program(block: &Block, folder: &str) -> String {
    let body = if block.output.is_some() { "crate::play(scripts::example::main())" } else { "Ok(())" };
    format!("mod scripts {{ waitscript::script!({folder}); }}\npub fn run() -> crate::Outcome {{ {body} }}")
}

fn rust_of(page: &Page, folder: &str) -> String {
    let scripts = format!("script!({folder})");
    let mut body = String::new();
    for Block { place, kind, code, .. } in &page.blocks {
        let code = code.replace("include_scripts!(\"scripts\")", &scripts).replace("script!(\"scripts\")", &scripts);
        let code = match kind {
            Kind::Rust if code.contains("fn main(") => format!("{{\n{code}crate::succeed(main())?;\n}}\n"),
            Kind::Rust => code,
            Kind::RustNotRun => format!("let _ = || -> crate::Outcome {{\n{code}Ok(())\n}};\n"),
            _ => continue,
        };
        body += &format!("// {place}\n{code}println!({:?});\n", END_OF_BLOCK.trim_end_matches('\n'));
    }
    let module = page.folder().next().map(|_| format!("mod scripts {{ waitscript::{scripts}; }}"));
    let allowed = "#[allow(dead_code, unused_variables)]";
    format!("{}\n{allowed}\npub fn run() -> crate::Outcome {{\n{body}Ok(())\n}}", module.unwrap_or_default())
}
