//! The functions that `scripts/api.wait` declares.

use crate::{
    controls::Controls,
    screen::{Dialog, Screen},
    scripts::{Actor, ActorScope, ActorScript, BattleScope, Context, GameScope, Label, Scope, UIScope, WorldScope},
    things::{self, Layer, Shape, Thing},
};
use bevy::app::AppExit;
use waitscript::{Result, Text, Ticket, Vec2};
use waitscript_bevy::{EntityHandle, ToBevy, ToScript, WorldHost};

impl GameScope for WorldHost<'_> {
    fn set_label(&mut self, cx: &mut Context, label: Label, text: &str) -> Result<()> {
        self.world_mut(cx).resource_mut::<Screen>().labels.insert(label, text.into());
        Ok(())
    }

    fn ask(
        &mut self,
        cx: &mut Context,
        speaker: &str,
        line: &str,
        answers: &[Text],
        ticket: Ticket<Text>,
    ) -> Result<()> {
        let dialog = Dialog { speaker: speaker.into(), line: line.into(), answers: answers.into(), cursor: 0, ticket };
        self.world_mut(cx).resource_mut::<Screen>().dialogs.push(dialog);
        Ok(())
    }
}

impl UIScope for WorldHost<'_> {
    fn pause_play(&mut self, cx: &mut Context, paused: bool) -> Result<()> {
        cx.set_paused(Scope::Play, paused);
        Ok(())
    }

    fn quit(&mut self, cx: &mut Context) -> Result<()> {
        self.world_mut(cx).write_message(AppExit::Success);
        Ok(())
    }
}

impl BattleScope for WorldHost<'_> {
    fn pause_world(&mut self, cx: &mut Context, paused: bool) -> Result<()> {
        cx.set_paused(Scope::World, paused);
        Ok(())
    }
}

impl WorldScope for WorldHost<'_> {
    fn find(&mut self, cx: &mut Context, name: &str) -> Result<Actor> {
        let found = self.world_mut(cx).run_system_cached_with(things::named, name)?;
        Ok(Actor::from_entity(found.ok_or_else(|| format!("nothing is named '{name}'"))?))
    }

    fn position_of(&mut self, _: &mut Context, actor: Actor) -> Result<Vec2> {
        Ok(self.get::<Thing>(actor)?.at.to_script())
    }

    fn create(&mut self, cx: &mut Context, at: Vec2, size: f64, color: i64, caption: &str) -> Result<Actor> {
        let thing = Thing {
            name: caption.into(),
            at: at.to_bevy(),
            size: [size as f32; 2].into(),
            shape: Shape::Disc,
            color: color.try_into()?,
            layer: Layer::Effects,
            ..Thing::default()
        };
        Ok(Actor::from_entity(self.world_mut(cx).spawn(thing).id()))
    }

    fn show_cinema_bars(&mut self, cx: &mut Context, shown: bool) -> Result<()> {
        self.world_mut(cx).resource_mut::<Screen>().cinema_bars = shown;
        Ok(())
    }
}

impl ActorScope for WorldHost<'_> {
    fn name(&mut self, _: &mut Context, this: Actor) -> Result<Text> {
        Ok(self.get::<Thing>(this)?.name.as_str().into())
    }

    fn set_position(&mut self, _: &mut Context, this: Actor, at: Vec2) -> Result<()> {
        self.get_mut::<Thing>(this)?.at = at.to_bevy();
        Ok(())
    }

    fn r#move(&mut self, cx: &mut Context, this: Actor, step: Vec2) -> Result<bool> {
        Ok(self.world_mut(cx).run_system_cached_with(things::slide, (this.entity(), step.to_bevy()))?)
    }

    fn set_color(&mut self, _: &mut Context, this: Actor, color: i64) -> Result<()> {
        self.get_mut::<Thing>(this)?.color = color.try_into()?;
        Ok(())
    }

    fn set_scale(&mut self, _: &mut Context, this: Actor, scale: f64) -> Result<()> {
        self.get_mut::<Thing>(this)?.scale = scale as f32;
        Ok(())
    }

    fn destroy(&mut self, cx: &mut Context, this: Actor) -> Result<()> {
        self.world_mut(cx).despawn(this.entity());
        Ok(())
    }

    fn steering(&mut self, _: &mut Context, _: Actor) -> Result<Vec2> {
        Ok(self.world().resource::<Controls>().steering.to_script())
    }

    fn use_pressed(&mut self, _: &mut Context, _: Actor) -> Result<bool> {
        Ok(self.world().resource::<Controls>().using)
    }

    fn use_nearest(&mut self, cx: &mut Context, this: Actor, reach: f64) -> Result<()> {
        let at = self.get::<Thing>(this)?.at;
        let near = self.world_mut(cx).run_system_cached_with(things::in_reach, (at, reach as f32))?;
        let on_use = near
            .iter()
            .find_map(|(entity, script)| ActorScript::find(cx, script.name())?.on_use(cx, Actor::from_entity(*entity)));
        if let Some(start) = on_use {
            cx.start(start);
        }
        Ok(())
    }
}
