//! What rustc shows for a mistake in `script!`. Set `TRYBUILD=overwrite` to accept a change.

use crate::consumer::{copy_folder, fixture};
use std::path::Path;

#[test]
fn mistakes_are_shown_in_place() {
    // `script!` reads from the root of the crate that trybuild makes.
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("tests/trybuild").join(env!("CARGO_PKG_NAME"));
    copy_folder(&fixture("rejected/scripts"), &root.join("scripts"));
    trybuild::TestCases::new().compile_fail("rejected/*.rs");
}
