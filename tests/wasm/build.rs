//! Puts each script that `run` names in a folder with the stage, and writes the code that plays them in turn.

use std::{env, fs, io, path::PathBuf};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-env-changed=WAITSCRIPT_CASES");
    println!("cargo::rerun-if-changed=../conformance");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    // Without `run`, one script is enough for clippy to see all the code in use.
    let cases = env::var("WAITSCRIPT_CASES").unwrap_or("../conformance/scenarios/skip.wait".into());

    let mut plays = String::new();
    for (index, case) in cases.lines().enumerate() {
        let folder = out.join(index.to_string());
        fs::create_dir_all(&folder)?;
        fs::copy("../conformance/stage.wait", folder.join("stage.wait"))?;
        fs::copy(case, folder.join("main.wait"))?;
        plays += &format!("case!({folder:?}),");
    }
    fs::write(out.join("plays.rs"), format!("[{plays}]"))
}
