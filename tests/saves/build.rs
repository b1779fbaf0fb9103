//! Compiles the samples, the two versions of the patch cases, the scenarios, and the games that are measured.

use std::{
    env, fs,
    path::{Path, PathBuf},
};
use waitscript_compiler::__private::{Sources, compile};

/// A script's path in its program, and its text.
type Script = (PathBuf, String);

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap());
    waitscript_compiler::build("scripts/samples");
    patches(&out);
    scenarios(&out);
    measured_games(&out);
}

fn patches(out: &Path) {
    println!("cargo::rerun-if-changed=../patches");
    let cases: Vec<_> = entries(Path::new("../patches")).into_iter().filter(|path| path.is_dir()).collect();
    for version in ["old", "new"] {
        let scripts = cases.iter().flat_map(|case| read(&case.join(version), Path::new(case.file_name().unwrap())));
        compile_on_stage(scripts, &out.join(version));
    }
    // Those that a release can be kept of, since they lose no value.
    let kept: Vec<_> = cases.iter().filter(|case| case.join("kept.out").exists()).collect();
    let [old, mut new] = ["old", "new"].map(|version| {
        on_stage(kept.iter().flat_map(|case| read(&case.join(version), Path::new(case.file_name().unwrap()))))
    });
    new.keep("old", &old, None);
    write_rust(&new, &out.join("kept"));
    let tests: String = cases.iter().map(|case| format!("case!({});\n", case.file_name().unwrap().display())).collect();
    fs::write(out.join("patches.rs"), tests).unwrap();
}

fn scenarios(out: &Path) {
    println!("cargo::rerun-if-changed=../conformance/scenarios");
    let mut tests = String::new();
    for path in entries(Path::new("../conformance/scenarios")) {
        if path.extension().is_some_and(|extension| extension == "out") {
            continue;
        }
        let name = path.file_stem().unwrap();
        let scripts = read(&path, Path::new(if path.is_dir() { "" } else { "main.wait" }));
        let dice = read(Path::new("scripts/dice.wait"), Path::new("dice.wait"));
        compile_on_stage(scripts.into_iter().chain(dice), &out.join(name));
        tests += &format!("scenario!({});\n", name.display());
    }
    fs::write(out.join("scenarios.rs"), tests).unwrap();
}

/// The same crowd, alone and among 300 functions that never run.
fn measured_games(out: &Path) {
    let crowd = read(Path::new("scripts/crowd.wait"), Path::new("crowd.wait"));
    let filler = |file| {
        let function = |n| format!("function F{n}(a: int) {{ seen{file} += a WaitFrames(a) print(Names[a]) }}\n");
        let head = format!("const Names = ['a', 'b']\nstate seen{file} = 0\n");
        (format!("filler{file}.wait").into(), head + &(0..5).map(function).collect::<String>())
    };
    compile_on_stage(crowd.clone(), &out.join("small_game"));
    compile_on_stage(crowd.into_iter().chain((0..60).map(filler)), &out.join("large_game"));
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// The scripts of a file or folder, as if it were at `place`.
fn read(path: &Path, place: &Path) -> Vec<Script> {
    println!("cargo::rerun-if-changed={}", path.display());
    if path.is_dir() {
        entries(path).iter().flat_map(|entry| read(entry, &place.join(entry.file_name().unwrap()))).collect()
    } else {
        vec![(place.into(), fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display())))]
    }
}

fn on_stage(scripts: impl IntoIterator<Item = Script>) -> Sources {
    let stage = read(Path::new("../conformance/stage.wait"), Path::new("stage.wait"));
    Sources::from_texts(stage.into_iter().chain(scripts))
}

fn compile_on_stage(scripts: impl IntoIterator<Item = Script>, output: &Path) {
    write_rust(&on_stage(scripts), output);
}

fn write_rust(sources: &Sources, output: &Path) {
    let compiled = compile(sources);
    let report = || compiled.diagnostics.iter().map(|diagnostic| sources.render(diagnostic) + "\n").collect::<String>();
    let rust = compiled.rust.as_ref().unwrap_or_else(|| panic!("{} has errors:\n{}", output.display(), report()));
    fs::write(output.with_extension("rs"), rust).unwrap();
}
