//! The way in from `build.rs`.

mod libraries;

pub use libraries::built_libraries;

use crate::{
    backend::rust::Output,
    diagnostic::Severity,
    pipeline::{compile_interface, compile_to_modules},
    sources::{Binding, Linkage, Sources},
};
use std::{
    collections::HashSet,
    fs, io,
    path::{Path, PathBuf},
    sync::{Mutex, Once, PoisonError},
};

/// The paths built so far by this build script. A path's position here names its output.
static BUILT: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// Compiles a folder of `.wait` files, or one file, for `waitscript::include_scripts!` with the same path.
///
/// The path is from the crate's root. Cargo runs the build script again when a script is edited, added, renamed or
/// deleted. Warnings go to cargo's output. On errors, it prints them with source excerpts and fails the build.
///
/// With the runtime's feature `hot-reload`, a development build gets only the interface, and interprets the scripts.
pub fn build(path: impl AsRef<Path>) {
    Build::new(path).run();
}

/// As [`build`], with the game's own types or with libraries.
///
/// ```no_run
/// waitscript_compiler::Build::new("scripts").bind("Entity", "hecs::Entity").bind("vec3", "glam::Vec3").run();
/// ```
#[derive(Clone, Debug)]
#[must_use = "nothing is built until `run` is called"]
pub struct Build {
    path: PathBuf,
    bindings: Vec<Binding>,
    libraries: Vec<String>,
    is_library: bool,
}

impl Build {
    /// Takes the path that [`build`] does.
    pub fn new(path: impl AsRef<Path>) -> Self {
        Self { path: path.as_ref().into(), bindings: Vec::new(), libraries: Vec::new(), is_library: false }
    }

    /// Has the host take and give a Rust type in the place of a handle, struct, event or enum, or of `int`, `float`,
    /// `string`, `vec2` or `vec3`. The Rust type's path starts with `crate` or with the name of a crate.
    pub fn bind(mut self, script_type: &str, rust_type: &str) -> Self {
        self.bindings.push((script_type.into(), rust_type.into()));
        self
    }

    /// Adds the scripts of a dependency that was built [`as_library`](Self::as_library). It takes the module in which
    /// that crate includes them, such as `engine::scripts`.
    pub fn library(mut self, module: &str) -> Self {
        self.libraries.push(module.into());
        self
    }

    /// Generates only types and traits, which serve every game that names this crate as a [`library`](Self::library).
    /// The crate's manifest needs `links`, set to its own name.
    pub fn as_library(self) -> Self {
        Self { is_library: true, ..self }
    }

    /// Compiles the scripts. On errors, it prints them and fails the build.
    pub fn run(self) {
        run(&self);
    }
}

fn run(build: &Build) {
    let path = &*build.path;
    let name = path.to_string_lossy();
    if name.contains(['\n', '\r']) {
        fail(&format!("cargo cannot watch {name:?}, whose name has a line break"));
    }
    println!("cargo::rerun-if-changed={name}");
    warn_of_interpreter_in_release();
    let (files, libraries) = libraries::gather(build).unwrap_or_else(|why| fail(&why));
    let mut sources = Sources::load_with(&crate_root(), path, files);
    if sources.is_pack() {
        fail(&format!("`{name}` has a folder `.game`, so it is a pack: a game loads that with `load_pack`"));
    }
    sources.linkage = Linkage { bindings: build.bindings.clone(), libraries, is_library: build.is_library };
    let (diagnostics, rust) = if only_interprets() || build.is_library {
        compile_interface(&sources)
    } else {
        compile_to_modules(&sources, Default::default())
    };
    let mut errors = 0;
    for diagnostic in &diagnostics {
        let text = sources.render(diagnostic);
        if diagnostic.severity == Severity::Error {
            errors += 1;
            eprintln!("{text}\n");
        } else if diagnostic.span.is_none_or(|span| sources.file(span.file).library.is_none()) {
            let text = text.strip_prefix("warning: ").unwrap_or(&text);
            text.split(['\n', '\r']).for_each(|line| println!("cargo::warning={line}"));
        }
    }
    let Some(rust) = rust else {
        fail(&format!("could not compile `{name}` due to {errors} error{}", if errors == 1 { "" } else { "s" }));
    };
    let Some(out) = std::env::var_os("OUT_DIR") else {
        fail("`waitscript_compiler::build` must be called from build.rs")
    };
    if let Err(error) = write_output(&PathBuf::from(out).join("waitscript"), &name, rust) {
        fail(&format!("could not write the code for `{name}`: {error}"));
    }
}

/// Cargo sets these variables, and those that begin with `DEP_` at the word of the runtime's build script.
fn is_set_to(name: &str, value: &str) -> bool {
    std::env::var(name).is_ok_and(|found| found.split(',').any(|part| part == value))
}

/// The compiler needs threads, so WebAssembly cannot start from the scripts' text.
fn only_interprets() -> bool {
    let is_development = std::env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_some() && !is_set_to("PROFILE", "release");
    let needs_machines =
        is_set_to("DEP_WAITSCRIPT_ALWAYS_COMPILE", "true") || is_set_to("CARGO_CFG_TARGET_FAMILY", "wasm");
    is_development && is_set_to("DEP_WAITSCRIPT_HOT_RELOAD", "true") && !needs_machines
}

fn warn_of_interpreter_in_release() {
    static WARNED: Once = Once::new();
    if is_set_to("PROFILE", "release") && is_set_to("DEP_WAITSCRIPT_HOT_RELOAD", "true") {
        WARNED.call_once(|| {
            println!(
                "cargo::warning=this release build links Waitscript's compiler and interpreter: `hot-reload` is on"
            );
            println!("cargo::warning=to ship without them, build the game alone, with `-p` and without that feature");
            println!("cargo::warning=`cargo tree -e features -i waitscript` shows what turns it on");
        });
    }
}

/// Cargo names it both while it builds and under `cargo run`. Without cargo it is the current directory.
pub fn crate_root() -> PathBuf {
    std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default().into()
}

fn fail(message: &str) -> ! {
    eprintln!("error: {message}");
    std::process::exit(1)
}

/// `include_scripts!` finds a path's output through an index, since a path with `..` in it cannot name a file.
fn write_output(folder: &Path, name: &str, rust: Output) -> io::Result<()> {
    let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
    let position = built.iter().position(|known| known == name).unwrap_or(built.len());
    if position == built.len() {
        built.push(name.into());
    }
    let arm = |(position, name): (usize, &String)| {
        let name = name.escape_default();
        format!(
            r#"("{name}") => {{ ::core::include!(::core::concat!(::core::env!("OUT_DIR"), "/waitscript/{position}.rs")); }};"#
        )
    };
    let arms: Vec<_> = built.iter().enumerate().map(arm).collect();
    let unknown = r#"($other:tt) => { ::core::compile_error!(::core::concat!("build.rs does not call `waitscript_compiler::build` with exactly this path: ", $other)); };"#;
    let ((root, files), own) = (rust.into_files(&position.to_string()), folder.join(position.to_string()));
    fs::create_dir_all(&own)?;
    let mut stale: HashSet<_> = fs::read_dir(&own)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
    for (name, contents) in files {
        stale.remove(&own.join(&name));
        write_if_changed(&own.join(name), &contents)?;
    }
    stale.iter().try_for_each(fs::remove_file)?;
    write_if_changed(&folder.join(format!("{position}.rs")), root.as_bytes())?;
    write_if_changed(
        &folder.join("index.rs"),
        format!("macro_rules! __waitscript_folder {{\n{}\n{unknown}\n}}\n", arms.join("\n")).as_bytes(),
    )
}

fn write_if_changed(path: &Path, contents: &[u8]) -> io::Result<()> {
    if fs::read(path).is_ok_and(|old| old == contents) { Ok(()) } else { fs::write(path, contents) }
}
