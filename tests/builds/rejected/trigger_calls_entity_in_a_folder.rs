waitscript::script!("scripts");

fn main() {}
