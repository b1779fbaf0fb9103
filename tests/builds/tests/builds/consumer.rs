//! A game's crate in a temporary folder. All share one target folder, so that Waitscript is built once.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    BuildScript,
    Macro,
}

/// Plays a script to its end, and fails on a fault.
pub const PLAY: &str = "
    struct Game;
    impl waitscript::Host for Game {
        fn on_fault(&mut self, fault: &waitscript::Fault) { panic!(\"{fault}\") }
    }
    macro_rules! play {
        ($start:expr) => {{
            let mut rt = waitscript::Runtime::new();
            rt.start($start);
            while !rt.is_idle() { rt.step(&mut Game, std::time::Duration::from_millis(10)); }
        }};
    }
";

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

pub fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        // Written anew, since a copy may keep its age and look unchanged to cargo.
        if from.is_dir() { copy_folder(&from, &to) } else { fs::write(to, fs::read(from).unwrap()).unwrap() }
    }
}

pub struct Output {
    pub succeeded: bool,
    pub stdout: String,
    pub stderr: String,
}

pub struct Consumer {
    folder: tempfile::TempDir,
    name: String,
    way: Way,
}

impl Consumer {
    /// Crates of one name would share their build products, so each test takes its own.
    pub fn new(name: &str, way: Way) -> Self {
        let consumer =
            Self { folder: tempfile::tempdir().unwrap(), name: format!("{name}-{way:?}").to_lowercase(), way };
        consumer.write("Cargo.lock", &fs::read_to_string(repository().join("Cargo.lock")).unwrap());
        consumer.configure("2024", &["std"]);
        consumer
    }

    pub fn configure(&self, edition: &str, features: &[&str]) {
        let (name, runtime, compiler) = (&self.name, repository().join("runtime"), repository().join("compiler"));
        let (features, build) = match self.way {
            Way::BuildScript => (features.to_vec(), format!("waitscript-compiler.path = {compiler:?}")),
            Way::Macro => ([features, &["macros"]].concat(), String::new()),
        };
        let manifest = format!(
            "package = {{ name = {name:?}, edition = {edition:?} }}
            [dependencies]
            waitscript = {{ path = {runtime:?}, default-features = false, features = {features:?} }}
            [build-dependencies]
            {build}
            [profile.dev]
            incremental = false
            build-override.debug = false
            [workspace]"
        );
        self.write("Cargo.toml", &manifest);
    }

    /// The crate is one folder down, so that it can have neighbours.
    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join("game").join(path)
    }

    pub fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    /// Has these folders compiled, and gives a module for each, named like its last part.
    pub fn modules(&self, folders: &[impl AsRef<str>]) -> String {
        let folders = folders.iter().map(AsRef::as_ref);
        if self.way == Way::BuildScript {
            let calls: String =
                folders.clone().map(|path| format!("waitscript_compiler::build({path:?});\n")).collect();
            self.write("build.rs", &format!("//! Compiles the scripts.\nfn main() {{\n{calls}}}"));
        }
        let include = if self.way == Way::Macro { "script" } else { "include_scripts" };
        let module = |path: &str| {
            let name = path.rsplit('/').next().unwrap();
            format!("/// Scripts.\npub mod {name} {{ waitscript::{include}!({path:?}); }}\n")
        };
        folders.map(module).collect()
    }

    /// A program that plays `case.wait` in each of these folders, and tolerates no warning.
    pub fn play(&self, folders: &[impl AsRef<str>], items: &str) -> String {
        let names = folders.iter().filter_map(|path| path.as_ref().rsplit('/').next());
        let plays: String = names.map(|name| format!("play!({name}::case::main());\n")).collect();
        let modules = self.modules(folders);
        self.write("src/main.rs", &format!("#![deny(warnings)]\n{modules}{PLAY}{items}\nfn main() {{\n{plays}}}"));
        self.succeed("run").stdout
    }

    pub fn cargo(&self, arguments: &str) -> Output {
        let output = Command::new(env!("CARGO"))
            .args(arguments.split(' '))
            .current_dir(self.path(""))
            .env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("consumers"))
            .envs([("CARGO_TERM_COLOR", "never"), ("CARGO_TERM_QUIET", "false"), ("RUSTDOCFLAGS", "-D warnings")])
            .output()
            .unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Output { succeeded: output.status.success(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    #[track_caller]
    pub fn succeed(&self, arguments: &str) -> Output {
        let output = self.cargo(arguments);
        assert!(output.succeeded, "`cargo {arguments}` failed in {}:\n{}", self.name, output.stderr);
        output
    }

    /// Gives what cargo said.
    #[track_caller]
    pub fn fail(&self, arguments: &str) -> String {
        let output = self.cargo(arguments);
        assert!(!output.succeeded, "`cargo {arguments}` succeeded in {}", self.name);
        output.stderr
    }
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}
