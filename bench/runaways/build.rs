fn main() {
    waitscript_compiler::build("scripts");
}
