//! The functions that `scripts/api.wait` declares.

use crate::{
    controls::Controls,
    screen::{Dialog, Screen},
    scripts::{ActorScope, ActorScript, BattleScope, Context, GameScope, Label, Scope, UIScope, WorldScope},
    things::{self, Layer, Shape, Thing},
};
use bevy::prelude::{AppExit, Entity, Vec2};
use waitscript::{Result, Text, Ticket};
use waitscript_bevy::WorldHost;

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
    fn find(&mut self, cx: &mut Context, name: &str) -> Result<Entity> {
        let found = self.world_mut(cx).run_system_cached_with(things::named, name)?;
        Ok(found.ok_or_else(|| format!("nothing is named '{name}'"))?)
    }

    fn position_of(&mut self, _: &mut Context, actor: Entity) -> Result<Vec2> {
        Ok(self.get::<Thing>(actor)?.at)
    }

    fn create(&mut self, cx: &mut Context, at: Vec2, size: f32, color: i64, caption: &str) -> Result<Entity> {
        let thing = Thing {
            name: caption.into(),
            at,
            size: [size; 2].into(),
            shape: Shape::Disc,
            color: color.try_into()?,
            layer: Layer::Effects,
            ..Thing::default()
        };
        Ok(self.world_mut(cx).spawn(thing).id())
    }

    fn show_cinema_bars(&mut self, cx: &mut Context, shown: bool) -> Result<()> {
        self.world_mut(cx).resource_mut::<Screen>().cinema_bars = shown;
        Ok(())
    }
}

impl ActorScope for WorldHost<'_> {
    fn name(&mut self, _: &mut Context, this: Entity) -> Result<Text> {
        Ok(self.get::<Thing>(this)?.name.as_str().into())
    }

    fn set_position(&mut self, _: &mut Context, this: Entity, at: Vec2) -> Result<()> {
        self.get_mut::<Thing>(this)?.at = at;
        Ok(())
    }

    fn r#move(&mut self, cx: &mut Context, this: Entity, step: Vec2) -> Result<bool> {
        Ok(self.world_mut(cx).run_system_cached_with(things::slide, (this, step))?)
    }

    fn set_color(&mut self, _: &mut Context, this: Entity, color: i64) -> Result<()> {
        self.get_mut::<Thing>(this)?.color = color.try_into()?;
        Ok(())
    }

    fn set_scale(&mut self, _: &mut Context, this: Entity, scale: f32) -> Result<()> {
        self.get_mut::<Thing>(this)?.scale = scale;
        Ok(())
    }

    fn destroy(&mut self, cx: &mut Context, this: Entity) -> Result<()> {
        self.world_mut(cx).despawn(this);
        Ok(())
    }

    fn steering(&mut self, _: &mut Context, _: Entity) -> Result<Vec2> {
        Ok(self.world().resource::<Controls>().steering)
    }

    fn use_pressed(&mut self, _: &mut Context, _: Entity) -> Result<bool> {
        Ok(self.world().resource::<Controls>().using)
    }

    fn use_nearest(&mut self, cx: &mut Context, this: Entity, reach: f32) -> Result<()> {
        let at = self.get::<Thing>(this)?.at;
        let near = self.world_mut(cx).run_system_cached_with(things::in_reach, (at, reach))?;
        let on_use = near.iter().find_map(|(entity, _)| ActorScript::attached_to(cx, *entity)?.on_use(cx, *entity));
        if let Some(start) = on_use {
            cx.start(start);
        }
        Ok(())
    }
}
