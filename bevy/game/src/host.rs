//! The functions that `scripts/api.wait` declares.

use crate::{
    controls::Controls,
    screen::{Reply, Screen},
    scripts::{ActorScope, BattleScope, Context, GameScope, Label, Scope, UIScope, WorldScope},
    things::{self, Layer, Shape, Thing},
};
use bevy::prelude::{AppExit, Entity, Vec2};
use waitscript::{Line, Result, Ticket};
use waitscript_bevy::{Script, WorldHost};

impl GameScope for WorldHost<'_> {
    fn set_label(&mut self, cx: &mut Context, label: Label, text: &Line) -> Result<()> {
        self.world_mut(cx).resource_mut::<Screen>().labels.insert(label, text.clone());
        Ok(())
    }

    fn tell(&mut self, cx: &mut Context, speaker: &Line, words: &Line, ticket: Ticket<()>) -> Result<()> {
        self.world_mut(cx).resource_mut::<Screen>().open(speaker, words, &[], Reply::Heard(ticket));
        Ok(())
    }

    fn ask(
        &mut self,
        cx: &mut Context,
        speaker: &Line,
        words: &Line,
        answers: &[Line],
        ticket: Ticket<i64>,
    ) -> Result<()> {
        self.world_mut(cx).resource_mut::<Screen>().open(speaker, words, answers, Reply::Picked(ticket));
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

fn disc(at: Vec2, size: f32, color: i64) -> Result<Thing> {
    Ok(Thing { at, size: Vec2::splat(size), shape: Shape::Disc, color: color.try_into()?, ..Thing::default() })
}

impl WorldScope for WorldHost<'_> {
    fn find(&mut self, cx: &mut Context, id: &str) -> Result<Entity> {
        let found = self.world_mut(cx).run_system_cached_with(things::with_id, id)?;
        Ok(found.ok_or_else(|| format!("nothing has the id '{id}'"))?)
    }

    fn position_of(&mut self, _: &mut Context, actor: Entity) -> Result<Vec2> {
        Ok(self.get::<Thing>(actor)?.at)
    }

    fn create(&mut self, cx: &mut Context, at: Vec2, size: f32, color: i64, caption: &Line) -> Result<Entity> {
        let thing = Thing { caption: caption.clone(), layer: Layer::Effects, ..disc(at, size, color)? };
        Ok(self.world_mut(cx).spawn(thing).id())
    }

    fn place(&mut self, cx: &mut Context, id: &str, file: &str, at: Vec2, size: f32, color: i64) -> Result<Entity> {
        let thing = Thing { id: id.into(), solid: true, ..disc(at, size, color)? };
        Ok(self.world_mut(cx).spawn((thing, Script::new(file))).id())
    }

    fn look_at(&mut self, cx: &mut Context, at: Vec2) -> Result<()> {
        self.world_mut(cx).resource_mut::<Screen>().view = at;
        Ok(())
    }

    fn show_cinema_bars(&mut self, cx: &mut Context, shown: bool) -> Result<()> {
        self.world_mut(cx).resource_mut::<Screen>().cinema_bars = shown;
        Ok(())
    }
}

impl ActorScope for WorldHost<'_> {
    fn set_position(&mut self, _: &mut Context, this: Entity, at: Vec2) -> Result<()> {
        self.get_mut::<Thing>(this)?.at = at;
        Ok(())
    }

    fn r#move(&mut self, cx: &mut Context, this: Entity, step: Vec2) -> Result<bool> {
        Ok(self.world_mut(cx).run_system_cached_with(things::slide, (this, step))?)
    }

    fn set_caption(&mut self, _: &mut Context, this: Entity, caption: &Line) -> Result<()> {
        self.get_mut::<Thing>(this)?.caption = caption.clone();
        Ok(())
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

    fn nearby(&mut self, cx: &mut Context, this: Entity, reach: f32) -> Result<Vec<Entity>> {
        let at = self.get::<Thing>(this)?.at;
        Ok(self.world_mut(cx).run_system_cached_with(things::in_reach, (at, reach))?)
    }
}
