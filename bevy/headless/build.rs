fn main() {
    waitscript_compiler::Build::new("scripts").bind("Actor", "bevy::prelude::Entity").run();
}
