//! The conformance cases, damaged at random: the compiler answers every one, and points only at places that exist.

use fastrand::Rng;
use std::{fs, panic, path::Path};
use waitscript_compiler::__private::{Severity, Sources, compile};

const ROUNDS_PER_CASE: u64 = 8;
const STRANGERS: &str = "{ } ( ) [ ] ' \" /* /// \\ ? ?? : . .. , = @a \r \u{a0} \u{202e} é 𝒳 \0 none true 0 1.5 [] this \
    yield break continue return defer spawn as race or var function 9223372036854775807 WaitForever() \
    Cancelled() _ -- --[[ => & （ ＝ 「 ''' {/i} {0} .x";

/// Words, and each other character with the space after it.
fn pieces(text: &str) -> Vec<&str> {
    let starts = text
        .char_indices()
        .zip(" ".chars().chain(text.chars()))
        .filter(|&((_, this), last)| !(this.is_whitespace() || this.is_alphanumeric() && last.is_alphanumeric()));
    let starts: Vec<_> = starts.map(|((at, _), _)| at).chain([text.len()]).collect();
    starts.windows(2).map(|ends| &text[ends[0]..ends[1]]).collect()
}

fn mutated(text: &str, other: &str, rng: &mut Rng) -> String {
    // Moving whole lines, or swapping words, often leaves a script that reaches the later stages.
    let by_line = rng.bool();
    let split = |text| if by_line { str::split_inclusive(text, '\n').collect() } else { pieces(text) };
    let (mut parts, others, strangers) = (split(text), split(other), STRANGERS.split(' ').collect::<Vec<_>>());
    for _ in 0..rng.usize(1..=3) {
        parts.extend([""]);
        let (here, there) = (rng.usize(..parts.len()), rng.usize(..parts.len()));
        match rng.u8(..12) {
            0..3 => drop(parts.remove(here)),
            3..5 => parts.swap(here, there),
            5..7 => parts[here] = parts[there],
            7 => parts.insert(here, parts[there]),
            8 => parts.insert(here, rng.choice(&others).unwrap_or(&"")),
            9 => parts.truncate(here),
            _ => parts[here] = rng.choice(&strangers).unwrap(),
        }
    }
    parts.concat()
}

/// Gives whether it compiled.
fn answer(stage: &str, script: &str) -> bool {
    let sources = Sources::from_texts([("case.wait", script), ("stage.wait", stage)]);
    let compiled = compile(&sources);
    for diagnostic in &compiled.diagnostics {
        let span = diagnostic.span.expect("a diagnostic has no place");
        for span in diagnostic.related.iter().map(|(span, _)| *span).chain([span]) {
            assert!(sources.file(span.file).text.get(span.range()).is_some(), "{diagnostic:?} is outside its file");
        }
        let place = sources.location(span);
        assert!(sources.render(diagnostic).contains(&format!("{}:{}:", place.file, place.line)), "{diagnostic:?}");
    }
    let failed = compiled.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
    assert_eq!(compiled.rust.is_none(), failed);
    !failed
}

#[test]
fn damaged_cases_get_an_answer() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/conformance");
    let (stage, cases) = (fs::read_to_string(folder.join("stage.wait")).unwrap(), Sources::load(&folder));
    let (mut compiled, mut refused) = (0, 0);
    for case in cases.ids().map(|id| cases.file(id)) {
        for seed in 0..ROUNDS_PER_CASE {
            let mut rng = Rng::with_seed(seed << 32 | case.text.len() as u64);
            let script = mutated(&case.text, &cases.file(rng.u32(cases.ids())).text, &mut rng);
            match panic::catch_unwind(|| answer(&stage, &script)) {
                Ok(true) => compiled += 1,
                Ok(false) => refused += 1,
                Err(_) => panic!("on this mutation of {}:\n{script}", case.path),
            }
        }
    }
    assert!(compiled > 100 && refused > 100, "{compiled} compiled and {refused} were refused");
}
