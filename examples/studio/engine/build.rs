fn main() {
    waitscript_compiler::Build::new("scripts")
        .bind("Entity", "hecs::Entity")
        .bind("Damage", "crate::Damage")
        .bind("Element", "crate::Element")
        .bind("vec2", "glam::Vec2")
        .bind("float", "f32")
        .bind("string", "String")
        .as_library()
        .run();
}
