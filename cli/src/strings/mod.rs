//! `waitscript strings`

mod catalogue;
mod check;
mod sheet;
mod update;

use crate::{
    input,
    outcome::{Failure, Outcome},
    output::{self, counted},
    report,
    rewrite::rewrite,
};
use catalogue::Catalogue;
use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::Arc,
};
use waitscript_compiler::__private::{
    GAME_FOLDER, Severity, Sources, WrittenLine,
    ide::{self, File},
};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("job").args(["locale", "csv", "tag"]).required(true).multiple(true))]
pub struct Options {
    /// A folder of scripts, or one file
    #[arg(default_value = "scripts", value_parser = input::existing_path())]
    path: PathBuf,
    /// Write or update the catalogue of this language, such as de or pt-BR
    #[arg(long, value_parser = locale)]
    locale: Option<String>,
    /// The folder of the catalogues [default: `locales`, beside the scripts or within a pack]
    #[arg(long, value_name = "FOLDER")]
    catalogues: Option<PathBuf>,
    /// Change nothing, but fail if the catalogue lacks a line or uses an argument that its line does not have
    #[arg(long, requires = "locale", conflicts_with_all = ["csv", "tag"])]
    check: bool,
    /// Print a sheet of the lines, with their translations if --locale is given
    #[arg(long, conflicts_with = "tag")]
    csv: bool,
    /// Write each line's id into its script, so that rewording the line keeps it
    #[arg(long)]
    tag: bool,
}

/// A line, where it first stands.
struct Source<'a> {
    line: &'a WrittenLine,
    /// From the scripts folder, so that it is the same for everyone.
    file: String,
    number: u32,
}

fn locale(name: &str) -> Result<String, &'static str> {
    waitscript::Catalogue::new(name, "").map(|_| name.into()).map_err(|_| "that is not a language, such as de or pt-BR")
}

pub fn run(options: &Options) -> Outcome {
    let with_releases = input::load(&options.path);
    let sources = with_releases.clone().without_releases();
    let (files, mut errors) = ide::parse_with_lines(&sources);
    errors.retain(|diagnostic| diagnostic.severity == Severity::Error);
    let files = report::accept(&sources, (errors.clone(), errors.is_empty().then_some(files)))?;
    if options.tag {
        tag(&sources, &files)?;
    }
    let (lines, path) =
        (distinct_lines(&sources, &files), options.locale.as_ref().map(|locale| catalogue_path(options, locale)));
    let catalogue = path.as_deref().map(|path| Catalogue::read(path, !options.check && !options.csv)).transpose()?;
    match catalogue {
        _ if options.csv => sheet::print(&lines, catalogue.as_ref()),
        Some(catalogue) if options.check => check::run(&catalogue, &lines),
        Some(catalogue) => update::run(catalogue, &lines, &kept_lines(&with_releases)),
        None => Ok(()),
    }
}

fn catalogue_path(options: &Options, locale: &str) -> PathBuf {
    let beside = || match options.path.file_name() {
        _ if options.path.join(GAME_FOLDER).is_dir() => options.path.join("locales"),
        Some(_) => options.path.with_file_name("locales"),
        None => options.path.join(Path::new("..")).join("locales"),
    };
    options.catalogues.clone().unwrap_or_else(beside).join(format!("{locale}.ftl"))
}

/// The ids of the lines in the files that kept releases have otherwise.
fn kept_lines(sources: &Sources) -> HashSet<String> {
    let kept = sources.ids_with_kept().skip(sources.ids().len()).map(|id| ide::parse(sources, id).0);
    kept.flat_map(|file| file.lines.iter().map(|line| line.id.to_string()).collect::<Vec<_>>()).collect()
}

fn distinct_lines<'a>(sources: &Sources, files: &'a [Arc<File>]) -> Vec<Source<'a>> {
    let mut seen = HashSet::new();
    let source = |line: &'a WrittenLine| {
        let file = sources.file(line.span.file);
        Source { line, file: file.segments.join("/") + ".wait", number: file.line_of(line.span.start) }
    };
    sources
        .own_ids()
        .flat_map(|id| &files[id as usize].lines)
        .filter(|line| seen.insert(&line.id))
        .map(source)
        .collect()
}

/// The name is the id that the line had, so no translation and no save notices.
fn tag(sources: &Sources, files: &[Arc<File>]) -> Outcome {
    let mut count = 0;
    for (source, file) in
        sources.ids().map(|id| sources.file(id)).zip(files).filter(|(source, _)| source.library.is_none())
    {
        let (mut text, mut done) = (String::new(), 0);
        for line in file.lines.iter().filter(|line| !line.is_named) {
            let after_mark = line.span.start as usize + 1;
            text.extend([&source.text[done..after_mark], &line.id, " "]);
            (done, count) = (after_mark, count + 1);
        }
        if let Some(path) = source.on_disk.as_ref().filter(|_| done > 0) {
            rewrite(path, &source.text, &(text + &source.text[done..]))
                .map_err(|error| Failure::System(format!("could not write `{}`: {error}", source.path)))?;
        }
    }
    output::tell(format!("named {}", counted(count, "line")))
}
