//! Tells the build scripts of the crates that depend on this one which features it has. Cargo unifies features across a
//! workspace, so a game's own do not say.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::metadata=hot_reload={}", cfg!(feature = "hot-reload"));
    println!("cargo::metadata=always_compile={}", cfg!(feature = "always-compile"));
}
