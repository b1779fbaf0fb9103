//! `waitscript init`

use crate::{
    outcome::{Failure, Outcome},
    output,
};
use std::{
    fs,
    io::{self, Write},
    path::{MAIN_SEPARATOR, Path, PathBuf},
};
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, TableLike};
use waitscript_compiler::__private::Sources;

const SAMPLES: [(&str, &str); 2] = [
    ("scripts/api.wait", include_str!("../template/scripts/api.wait")),
    ("scripts/game/intro.wait", include_str!("../template/scripts/game/intro.wait")),
];
const SAMPLE_HOST: &str = include_str!("../template/main.rs.in");
const INCLUDE: &str = "mod scripts {\n    waitscript::include_scripts!(\"scripts\");\n}\n";
const BUILD_CALL: &str = "waitscript_compiler::build(\"scripts\");";

/// The manifest's table, the package and its folder in a checkout.
const DEPENDENCIES: [(&str, &str, &str); 2] =
    [("dependencies", "waitscript", "runtime"), ("build-dependencies", "waitscript-compiler", "compiler")];

const HOT_RELOAD: &str = "waitscript/hot-reload";
/// The interpreter and the compiler are several times slower without it.
const OPTIMISED: [&str; 3] = ["waitscript", "waitscript-compiler", "waitscript-core"];

#[derive(clap::Args)]
pub struct Options {
    /// The folder that holds the crate's Cargo.toml
    #[arg(value_name = "CRATE", default_value = ".")]
    root: PathBuf,
    /// Depend on the Waitscript checkout in this folder [default: the one that this command was built from]
    #[arg(long, value_name = "FOLDER")]
    path: Option<PathBuf>,
    /// Depend on Waitscript's git repository at this URL
    #[arg(long, value_name = "URL", conflicts_with = "path")]
    git: Option<String>,
    /// The commit or tag of that repository
    #[arg(long, requires = "git")]
    rev: Option<String>,
}

pub fn run(options: &Options) -> Outcome {
    let mut setup = Setup { root: &options.root, done: String::new(), next: Vec::new() };
    let manifest = setup.edit_manifest(options)?;
    setup.add_build_script(&manifest)?;
    setup.add_scripts()?;
    let steps = (1..).zip(&setup.next).map(|(number, step)| format!("\n{number}. {step}\n"));
    output::print(&format!("{}\nNext:\n{}", setup.done, steps.collect::<String>()))
}

struct Setup<'a> {
    root: &'a Path,
    /// A line for each thing that was made or left alone.
    done: String,
    /// What is left to the user.
    next: Vec<String>,
}

impl Setup<'_> {
    /// Wrong usage is found before anything is written.
    fn edit_manifest(&mut self, options: &Options) -> Outcome<DocumentMut> {
        let file = self.root.join("Cargo.toml");
        let unusable = |why: &str| Failure::Usage(format!("cannot set up `{}`: {why}", file.display()));
        let old = fs::read_to_string(&file)
            .map_err(|error| unusable(&format!("{error}\n`init` adds to a crate, which `cargo new` can make")))?;
        let mut manifest: DocumentMut = old.parse().map_err(|error| unusable(&format!("{error}")))?;
        if !manifest.contains_key("package") {
            return Err(unusable("it has no [package]; in a workspace, give the folder of one member"));
        }
        let before = manifest.to_string();
        for (section, package, folder) in DEPENDENCIES {
            let table = manifest.entry(section).or_insert_with(toml_edit::table).as_table_like_mut();
            let table = table.ok_or_else(|| unusable(&format!("`{section}` is not a table")))?;
            if table.contains_key(package) {
                self.done += &format!("kept     {package} in [{section}]\n");
            } else {
                let mut source = dependency(options, folder)?;
                if section == "dependencies" {
                    // With `build.rs`, the feature `macros` would only make builds longer.
                    source.insert("default-features", false.into());
                    source.insert("features", Array::from_iter(["std"]).into());
                }
                self.done += &format!("added    {package} = {source} to [{section}]\n");
                table.insert(package, toml_edit::value(source));
            }
        }
        self.add_dev_feature(&mut manifest).ok_or_else(|| unusable("its feature `dev` is not a list"))?;
        self.optimise(&mut manifest).ok_or_else(|| unusable("`profile.dev.package` is not a table of tables"))?;
        if manifest.to_string() != before {
            let ending = if old.contains("\r\n") { "\r\n" } else { "\n" };
            let new = manifest.to_string().replace("\r\n", "\n").replace('\n', ending);
            fs::write(&file, new).map_err(|error| unwritable(&file, &error))?;
        }
        Ok(manifest)
    }

    fn add_dev_feature(&mut self, manifest: &mut DocumentMut) -> Option<()> {
        let features = manifest.entry("features").or_insert_with(toml_edit::table).as_table_like_mut()?;
        let dev = features.entry("dev").or_insert(toml_edit::value(Array::new())).as_array_mut()?;
        if dev.iter().any(|feature| feature.as_str() == Some(HOT_RELOAD)) {
            self.done += "kept     dev in [features]\n";
        } else {
            dev.push(HOT_RELOAD);
            self.done += &format!("added    {HOT_RELOAD} to dev in [features]\n");
        }
        Some(())
    }

    /// Cargo reads profiles only at the root of a workspace.
    fn optimise(&mut self, manifest: &mut DocumentMut) -> Option<()> {
        if let Some(root) = workspace_above(self.root).filter(|_| !manifest.contains_key("workspace")) {
            let lines: String = OPTIMISED.iter().map(|package| format!("\n{package}.opt-level = 3")).collect();
            let profile = indented(&format!("[profile.dev.package]{lines}"));
            self.next.push(format!("Make sure that `{}` has this, for quick reloads:\n{profile}", root.display()));
            return Some(());
        }
        let mut packages: &mut dyn TableLike = manifest.as_table_mut();
        for key in ["profile", "dev", "package"] {
            let mut table = Table::new();
            table.set_implicit(true);
            packages = packages.entry(key).or_insert(table.into()).as_table_like_mut()?;
        }
        for package in OPTIMISED {
            let verb = if packages.contains_key(package) { "kept " } else { "added" };
            let mut settings = InlineTable::from_iter([("opt-level", 3)]);
            settings.set_dotted(true);
            packages.entry(package).or_insert(toml_edit::value(settings));
            self.done += &format!("{verb}    {package} in [profile.dev.package]\n");
        }
        Some(())
    }

    fn add_build_script(&mut self, manifest: &DocumentMut) -> Outcome {
        let setting = manifest["package"].get("build");
        if setting.and_then(Item::as_bool) == Some(false) {
            self.next.push("Remove `build = false` from Cargo.toml.".into());
        }
        let name = setting.and_then(Item::as_str).unwrap_or("build.rs");
        self.create(name, &format!("fn main() {{\n    {BUILD_CALL}\n}}\n"))?;
        if !self.read(name).contains(BUILD_CALL) {
            self.next.push(format!("Add this line to `main` in {name}:\n{}", indented(BUILD_CALL)));
        }
        Ok(())
    }

    fn add_scripts(&mut self) -> Outcome {
        // The samples might clash with the user's own scripts.
        if Sources::load(&self.root.join("scripts")).ids().is_empty() {
            SAMPLES.iter().try_for_each(|(name, text)| self.create(name, text))?;
        } else {
            self.done += "kept     scripts\n";
        }
        if SAMPLES.iter().all(|(name, text)| self.read(name) == *text) {
            let code = indented(&format!("{INCLUDE}\n{SAMPLE_HOST}"));
            self.next.push(format!("Make this src/main.rs, or work it into your game:\n{code}"));
            self.next.push(
                "Run it with `cargo run`, or with `cargo run --features dev` to edit scripts as it plays.".into(),
            );
        } else {
            self.next.push(format!("Add this to src/main.rs or src/lib.rs:\n{}", indented(INCLUDE)));
            self.next
                .push("Implement each scope's trait for your game. `waitscript expand scripts` shows them.".into());
        }
        Ok(())
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.root.join(name)).unwrap_or_default()
    }

    fn create(&mut self, name: &str, text: &str) -> Outcome {
        let file = self.root.join(name);
        file.parent().map_or(Ok(()), fs::create_dir_all).map_err(|error| unwritable(&file, &error))?;
        self.done += &match fs::File::create_new(&file).and_then(|mut file| file.write_all(text.as_bytes())) {
            Ok(()) => format!("created  {name}\n"),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => format!("kept     {name}\n"),
            Err(error) => return Err(unwritable(&file, &error)),
        };
        Ok(())
    }
}

/// The manifest of a workspace around this folder.
fn workspace_above(folder: &Path) -> Option<PathBuf> {
    let has_workspace = |file: &PathBuf| {
        let manifest = fs::read_to_string(file).ok().and_then(|text| text.parse::<DocumentMut>().ok());
        manifest.is_some_and(|manifest| manifest.contains_key("workspace"))
    };
    folder.canonicalize().ok()?.ancestors().skip(1).map(|above| above.join("Cargo.toml")).find(has_workspace)
}

/// Where cargo is to find a crate. They are in no registry.
fn dependency(options: &Options, folder: &str) -> Outcome<InlineTable> {
    if let Some(url) = &options.git {
        return Ok([("git", url)].into_iter().chain(options.rev.iter().map(|rev| ("rev", rev))).collect());
    }
    let own_checkout = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap_or(Path::new(""));
    // Cargo marks the copies in its cache, which it may delete at any time.
    if options.path.is_none() && own_checkout.join(".cargo-ok").exists() {
        return Err(Failure::Usage("this command was installed from git; give the same URL with --git URL".into()));
    }
    let checkout = options.path.as_deref().unwrap_or(own_checkout);
    let mut path = checkout.join(folder);
    if !path.join("Cargo.toml").is_file() {
        let advice = "say where one is with --path FOLDER, or give its repository with --git URL";
        return Err(Failure::Usage(format!("there is no Waitscript checkout in `{}`; {advice}", checkout.display())));
    }
    // An absolute path would work on this machine alone, so the manifest gets one only if it was asked for.
    let is_relative = options.path.as_deref().is_none_or(Path::is_relative);
    if let (true, Ok(to), Ok(from)) = (is_relative, path.canonicalize(), options.root.canonicalize()) {
        let is_on_one_drive = to.components().next() == from.components().next();
        path = pathdiff::diff_paths(&to, from).filter(|_| is_on_one_drive).unwrap_or(to);
    }
    let path = path.to_str().ok_or_else(|| Failure::Usage(format!("`{}` is not UTF-8", path.display())))?;
    let path = if Path::new(path).is_relative() { path.replace(MAIN_SEPARATOR, "/") } else { path.into() };
    Ok([("path", path)].into_iter().collect())
}

fn unwritable(file: &Path, error: &io::Error) -> Failure {
    Failure::System(format!("could not write `{}`: {error}", file.display()))
}

fn indented(code: &str) -> String {
    code.lines().map(|line| format!("\n    {line}").trim_end_matches(' ').to_owned()).collect()
}
