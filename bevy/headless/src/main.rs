use bevy::{log::LogPlugin, prelude::*};
use scripts::{ActorScope, ActorScript, Context, Runtime};
use waitscript::{Result, Text};
use waitscript_bevy::{Script, ScriptsPlugin, WorldHost};

mod scripts {
    waitscript::include_scripts!("scripts");
}

impl ActorScope for WorldHost<'_> {
    fn name(&mut self, _: &mut Context, this: Entity) -> Result<Text> {
        Ok(self.get::<Name>(this)?.as_str().into())
    }

    fn quit(&mut self, cx: &mut Context, _: Entity) -> Result<()> {
        self.world_mut(cx).write_message(AppExit::Success);
        Ok(())
    }
}

fn spawn_guard(mut commands: Commands) {
    commands.spawn((Name::new("Ada"), Script::new("actor/guard")));
}

fn main() -> AppExit {
    let scripts = ScriptsPlugin::new(Update, Runtime::new()).attach(ActorScript::find, ActorScript::on_spawn);
    App::new().add_plugins((MinimalPlugins, LogPlugin::default(), scripts)).add_systems(Startup, spawn_guard).run()
}
