//! A tower holds off raiders.

mod scripts {
    waitscript::include_scripts!("scripts");
}

const LEVEL: &str = include_str!("../level.ron");

fn main() -> waitscript::Result<()> {
    println!("{}", engine::Engine::play(scripts::Runtime::new(), LEVEL)?.join("\n"));
    Ok(())
}

#[cfg(test)]
mod tests;
