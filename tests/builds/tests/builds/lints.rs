//! Generated code passes whatever a strict crate asks of its own.

use crate::consumer::{Consumer, Way, assert_mentions, copy_folder, fixture, repository};

const STRICT: &str = "//! A strict game.
    #![no_std]
    #![forbid(unsafe_code)]
    #![deny(warnings, missing_docs, missing_debug_implementations, missing_copy_implementations, unreachable_pub)]
    #![deny(unused, unused_qualifications, unused_results, unused_lifetimes, unused_import_braces, unnameable_types)]
    #![deny(rust_2018_idioms, rust_2024_compatibility, future_incompatible, nonstandard_style, let_underscore)]
    #![deny(trivial_casts, trivial_numeric_casts, variant_size_differences, single_use_lifetimes, redundant_imports)]
    #![deny(clippy::all, clippy::pedantic, clippy::nursery, clippy::unwrap_used, clippy::indexing_slicing)]
";

fn check(name: &str, way: Way, edition: &str, features: &[&str]) {
    let game = Consumer::new(name, way);
    game.configure(edition, features);
    copy_folder(&repository().join("examples/mine/scripts"), &game.path("mine"));
    copy_folder(&fixture("awkward"), &game.path(""));
    crate::types::write(&game);
    let public = game.modules(&["mine", "types", "text", "foreign", "flow"]);
    // Only a private module can have dead code.
    let private = public.lines().nth(1).unwrap().replace("pub mod mine", "mod unused");
    game.write("src/lib.rs", &format!("{STRICT}{public}{private}"));
    game.succeed("clippy");
    game.succeed("doc --no-deps --document-private-items");
    assert_mentions(&game.succeed("test --doc").stdout, &["running 0 tests"]);
}

#[test]
fn edition_2024_without_std() {
    check("strict", Way::BuildScript, "2024", &[]);
}

#[test]
fn edition_2021_with_saving() {
    check("saving", Way::BuildScript, "2021", &["save"]);
}

#[test]
fn edition_2021_through_the_macro() {
    check("strict", Way::Macro, "2021", &["std"]);
}
