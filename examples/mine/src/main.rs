//! Plays three scenes at 60 frames a second, and prints what the scripts do in each frame.

mod game;

mod scripts {
    waitscript::include_scripts!("scripts");
}

use game::Game;
use scripts::{Entity, Runtime, Zone, entity::vein, trigger::cave_in, ui::hud};
use std::time::Duration;
use waitscript::{Fault, Vec2};

fn main() -> Result<(), Fault> {
    let (mut game, mut rt) = (Game::default(), Runtime::new());
    let (first, second) = (Entity(1), Entity(2));
    game.positions.extend([(first, Vec2::new(4.0, 2.0)), (second, Vec2::new(9.0, 5.0))]);

    println!("-- A vein, by hand");
    rt.start(vein::on_interact(first));
    play(&mut game, &mut rt);

    println!("-- The same vein, with the drill");
    game.held_item = "Drill".into();
    rt.start(vein::on_interact(first));
    play(&mut game, &mut rt);

    println!("-- Another vein, destroyed halfway");
    rt.start(vein::on_interact(second));
    rt.start(cave_in::on_enter(Zone(1), second));
    play(&mut game, &mut rt);

    let ore = game.ore;
    rt.call(&mut game, hud::show_ore(ore))
}

fn play(game: &mut Game, rt: &mut Runtime) {
    game.frame = 0;
    loop {
        rt.step(game, Duration::from_secs_f64(1.0 / 60.0));
        if rt.is_idle() {
            return game.show("no script is left");
        }
        game.frame += 1;
    }
}
