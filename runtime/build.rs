//! Tells the build scripts of the crates that depend on this one whether it has the interpreter. Cargo unifies features
//! across a workspace, so a game's own features do not say.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if cfg!(feature = "hot-reload") {
        println!("cargo::metadata=hot_reload=true");
    }
}
