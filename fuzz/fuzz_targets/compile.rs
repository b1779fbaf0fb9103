//! No text makes the compiler panic, hang or fail without saying why.
#![no_main]

use waitscript_compiler::__private::{Severity, Sources, compile};

const HOST: &str = include_str!("../game/host.wait");
/// A form feed in the input starts the next of these files.
const PATHS: [&str; 3] = ["case.wait", "entity/door.wait", "game/rules.wait"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let files = PATHS.into_iter().zip(text.splitn(PATHS.len(), '\u{c}'));
    let sources = Sources::from_texts(files.chain([("host.wait", HOST)]));
    let compiled = compile(&sources);
    for diagnostic in &compiled.diagnostics {
        assert!(!sources.render(diagnostic).is_empty());
        assert_eq!(sources.locate(diagnostic).is_some(), diagnostic.span.is_some());
    }
    let failed = compiled.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
    assert_eq!(compiled.rust.is_none(), failed);
});
