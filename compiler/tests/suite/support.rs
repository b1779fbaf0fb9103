use waitscript_compiler::__private::{Severity, Sources, compile};

/// The Rust, or the errors as they are shown.
pub fn outcome(sources: &Sources) -> Result<String, Vec<String>> {
    let compiled = compile(sources);
    let errors = compiled.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error);
    compiled.rust.ok_or_else(|| errors.map(|error| sources.render(error)).collect())
}

pub fn one_file(script: &str) -> Sources {
    Sources::from_texts([("case.wait", script)])
}

#[track_caller]
pub fn accepted(sources: &Sources) -> String {
    outcome(sources).unwrap_or_else(|errors| panic!("{} errors, the first:\n{}", errors.len(), errors[0]))
}

#[track_caller]
pub fn rejected(sources: &Sources) -> Vec<String> {
    outcome(sources).map(drop).expect_err("it compiled")
}

#[track_caller]
pub fn assert_one_error(sources: &Sources, words: &str) {
    let errors = rejected(sources);
    assert!(errors.len() == 1 && errors[0].contains(words), "{} errors, the first:\n{}", errors.len(), errors[0]);
}

/// `template` once for each number below `count`, with the number for `#` and the next one for `^`.
pub fn numbered(count: usize, template: &str) -> String {
    (0..count).map(|n| template.replace('#', &n.to_string()).replace('^', &(n + 1).to_string())).collect()
}

/// Runs the calling test again in a process with 2 GiB of memory and a 1 MiB stack. The cap on processor time is many
/// times what any test needs, and turns work that grows too fast into a failure instead of a hang.
pub fn capped(test: impl FnOnce()) {
    const INSIDE: &str = "WAITSCRIPT_TEST_IS_CAPPED";
    if !cfg!(target_os = "linux") || std::env::var_os(INSIDE).is_some() {
        return test();
    }
    let output = std::process::Command::new("sh")
        .args(["-c", r#"ulimit -v 2097152 && ulimit -s 1024 && ulimit -t 60 && exec "$0" --exact "$1" --nocapture"#])
        .arg(std::env::current_exe().unwrap())
        .arg(std::thread::current().name().unwrap())
        .envs([(INSIDE, "1"), ("RUST_MIN_STACK", "1048576")])
        .output()
        .unwrap();
    let passed = String::from_utf8_lossy(&output.stdout).contains(" 1 passed");
    assert!(passed, "{}\n{}", output.status, String::from_utf8_lossy(&output.stderr));
}
