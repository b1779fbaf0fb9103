fn main() {
    waitscript_compiler::Build::new("scripts")
        .bind("Actor", "bevy::prelude::Entity")
        .bind("Zone", "bevy::prelude::Entity")
        .bind("vec2", "bevy::prelude::Vec2")
        .bind("float", "f32")
        .run();
}
