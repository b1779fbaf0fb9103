//! The host functions, written once for every game.

use crate::{
    Body, Damage, Element, Engine, Health, Label, Thing, Walk,
    scripts::{Context, Died, EntityScope, EntityScript, GameOn, WorldScope},
};
use glam::Vec2;
use hecs::Entity;
use waitscript::{Fault, Host, Result, Ticket, TicketId};

impl Host for Engine {
    fn on_fault(&mut self, fault: &Fault) {
        self.log.push(fault.to_string());
    }

    fn on_ticket_abandoned(&mut self, ticket: TicketId) {
        let walker = self.world.query_mut::<&Walk>().into_iter().find(|(_, walk)| walk.ticket.id() == ticket);
        walker.map(|(entity, _)| entity).into_iter().for_each(|entity| drop(self.world.remove_one::<Walk>(entity)));
    }
}

impl WorldScope for Engine {
    fn log(&mut self, _: &mut Context<impl GameOn<Self>>, text: &str) -> Result<()> {
        self.log.push(text.to_owned());
        Ok(())
    }

    fn play_sound(&mut self, cx: &mut Context<impl GameOn<Self>>, name: &str) -> Result<()> {
        self.log(cx, &format!("*{name}*"))
    }

    fn shake(&mut self, cx: &mut Context<impl GameOn<Self>>, strength: f32) -> Result<()> {
        self.log(cx, if strength > 2.0 { "the ground heaves" } else { "the ground trembles" })
    }

    fn find(&mut self, _: &mut Context<impl GameOn<Self>>, name: &str) -> Result<Option<Entity>> {
        Ok(self.world.query_mut::<&Label>().into_iter().find(|(_, label)| label.name == name).map(|(entity, _)| entity))
    }

    fn near(&mut self, _: &mut Context<impl GameOn<Self>>, at: Vec2, radius: f32) -> Result<Vec<Entity>> {
        let bodies = self.world.query_mut::<&Body>().into_iter();
        let mut near: Vec<_> =
            bodies.filter(|(_, body)| body.at.distance(at) <= radius).map(|(entity, _)| entity).collect();
        near.sort();
        Ok(near)
    }

    fn count(&mut self, _: &mut Context<impl GameOn<Self>>, team: &str) -> Result<i64> {
        Ok(self.world.query_mut::<&Label>().into_iter().filter(|(_, label)| label.team == team).map(|_| 1).sum())
    }

    fn spawn(&mut self, cx: &mut Context<impl GameOn<Self>>, name: &str, at: Vec2, script: &str) -> Result<Entity> {
        self.add(cx, Thing { name: name.to_owned(), at, health: 1, script: script.to_owned(), ..Thing::default() })
    }

    fn despawn(&mut self, cx: &mut Context<impl GameOn<Self>>, entity: Entity) -> Result<()> {
        cx.retire(entity);
        Ok(self.world.despawn(entity)?)
    }

    fn hurt(&mut self, cx: &mut Context<impl GameOn<Self>>, target: Entity, &hit: &Damage) -> Result<Damage> {
        let question = EntityScript::attached_to(cx, target).and_then(|file| file.modify_damage(cx, target, hit));
        let hit = question.map_or(Ok(hit), |call| cx.call(self, call))?;
        let health = self.world.query_one_mut::<&mut Health>(target)?;
        health.0 -= i64::from(hit.amount);
        if health.0 <= 0 {
            cx.emit(Died { who: target, of: hit });
            self.despawn(cx, target)?;
        }
        Ok(hit)
    }

    fn weather(&mut self, _: &mut Context<impl GameOn<Self>>) -> Result<Option<Element>> {
        Ok(self.weather)
    }

    fn set_weather(&mut self, _: &mut Context<impl GameOn<Self>>, weather: Option<Element>) -> Result<()> {
        self.weather = weather;
        Ok(())
    }

    fn score(&mut self, _: &mut Context<impl GameOn<Self>>) -> Result<i64> {
        Ok(self.score)
    }

    fn add_score(&mut self, _: &mut Context<impl GameOn<Self>>, points: i64) -> Result<()> {
        self.score = self.score.saturating_add(points);
        Ok(())
    }
}

impl EntityScope for Engine {
    fn name(&mut self, _: &mut Context<impl GameOn<Self>>, this: Entity) -> Result<String> {
        Ok(self.world.get::<&Label>(this)?.name.clone())
    }

    fn team(&mut self, _: &mut Context<impl GameOn<Self>>, this: Entity) -> Result<String> {
        Ok(self.world.get::<&Label>(this)?.team.clone())
    }

    fn health(&mut self, _: &mut Context<impl GameOn<Self>>, this: Entity) -> Result<i64> {
        Ok(self.world.get::<&Health>(this)?.0)
    }

    fn position(&mut self, _: &mut Context<impl GameOn<Self>>, this: Entity) -> Result<Vec2> {
        Ok(self.world.get::<&Body>(this)?.at)
    }

    fn set_position(&mut self, _: &mut Context<impl GameOn<Self>>, this: Entity, at: Vec2) -> Result<()> {
        self.world.get::<&mut Body>(this)?.at = at;
        Ok(())
    }

    fn heal(&mut self, _: &mut Context<impl GameOn<Self>>, this: Entity, amount: i64) -> Result<()> {
        let mut health = self.world.get::<&mut Health>(this)?;
        health.0 = health.0.saturating_add(amount).max(1);
        Ok(())
    }

    fn facing(&mut self, _: &mut Context<impl GameOn<Self>>, this: Entity) -> Result<Vec2> {
        Ok(self.world.get::<&Body>(this)?.facing)
    }

    fn face(&mut self, _: &mut Context<impl GameOn<Self>>, this: Entity, direction: Vec2) -> Result<()> {
        self.world.get::<&mut Body>(this)?.facing = direction.normalize_or(Vec2::X);
        Ok(())
    }

    fn size(&mut self, _: &mut Context<impl GameOn<Self>>, this: Entity) -> Result<f32> {
        Ok(self.world.get::<&Body>(this)?.size)
    }

    fn set_size(&mut self, _: &mut Context<impl GameOn<Self>>, this: Entity, size: f32) -> Result<()> {
        self.world.get::<&mut Body>(this)?.size = size;
        Ok(())
    }

    fn nearest(&mut self, cx: &mut Context<impl GameOn<Self>>, this: Entity, team: &str) -> Result<Option<Entity>> {
        let from = self.position(cx, this)?;
        let members =
            self.world.query_mut::<(&Label, &Body)>().into_iter().filter(|(_, (label, _))| label.team == team);
        let distances = members.map(|(entity, (_, body))| (body.at.distance(from), entity));
        Ok(distances.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))).map(|(_, entity)| entity))
    }

    fn move_to(
        &mut self,
        _: &mut Context<impl GameOn<Self>>,
        this: Entity,
        to: Vec2,
        speed: f32,
        ticket: Ticket<Vec2>,
    ) -> Result<()> {
        Ok(self.world.insert_one(this, Walk { to, speed, ticket })?)
    }
}
