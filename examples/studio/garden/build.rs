fn main() {
    waitscript_compiler::Build::new("scripts").library("engine::scripts").run();
}
