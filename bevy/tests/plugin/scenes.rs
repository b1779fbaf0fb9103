//! A `Script` is read and spawned by the calls that Bevy's scenes make, in a program with Bevy's own types.

use bevy_app::{App, Update};
use bevy_ecs::{entity::EntityHashMap, prelude::*, relationship::RelationshipHookMode};
use bevy_math::Vec2;
use bevy_reflect::serde::{ReflectDeserializer, ReflectSerializer};
use bevy_time::TimePlugin;
use scripts::{Context, GuardScope, GuardScript, Runtime};
use serde::de::DeserializeSeed;
use waitscript_bevy::{Script, ScriptsPlugin, WorldHost};

mod scripts {
    waitscript::script! {
        #![bind(Guard = bevy_ecs::entity::Entity, vec2 = bevy_math::Vec2)]
        handle Guard
        scope Guard { this: Guard  function Report(ward: Guard, at: vec2)  handler OnSpawn() }

        script sentry in Guard
        {
            param wards: [Guard] = []
            param post = vec2(0, 0)
            param pace = 2.0
            function OnSpawn() { Report(wards[0], post * pace)  WaitForever() }
        }
    }
}

#[derive(Component, Debug, PartialEq)]
struct Watched(Option<(Entity, Vec2)>);

impl GuardScope for WorldHost<'_> {
    fn report(&mut self, _: &mut Context, this: Entity, ward: Entity, at: Vec2) -> waitscript::Result<()> {
        self.get_mut::<Watched>(ward)?.0 = Some((this, at));
        Ok(())
    }
}

#[test]
fn a_scene_sets_params_and_maps_their_entities() {
    let mut app = App::new();
    app.add_plugins((
        TimePlugin,
        ScriptsPlugin::new(Update, Runtime::new()).attach(GuardScript::find, GuardScript::on_spawn),
    ));
    let registry = app.world().resource::<AppTypeRegistry>().clone();
    let (registry, saved) = (registry.read(), Entity::from_raw_u32(900).unwrap());
    let script = Script::new("sentry").with("wards", vec![saved]).with("post", Vec2::new(1.0, 2.0));
    let text = ron::to_string(&ReflectSerializer::new(&script, &registry)).unwrap();
    assert!(text.contains(r#"name:"sentry""#) && text.contains(r#"("post",Vec2((1.0,2.0)))"#), "{text}");

    let read =
        ReflectDeserializer::new(&registry).deserialize(&mut ron::Deserializer::from_str(&text).unwrap()).unwrap();
    let (ward, guard) = (app.world_mut().spawn(Watched(None)).id(), app.world_mut().spawn_empty().id());
    let component = registry.get_type_data::<ReflectComponent>(std::any::TypeId::of::<Script>()).unwrap();
    let (mut entity, mut map) = (app.world_mut().entity_mut(guard), EntityHashMap::from_iter([(saved, ward)]));
    component.apply_or_insert_mapped(&mut entity, &*read, &registry, &mut map, RelationshipHookMode::Skip);
    app.update();
    assert_eq!(app.world().get(ward), Some(&Watched(Some((guard, Vec2::new(2.0, 4.0))))));

    app.world_mut().despawn(guard);
    assert_eq!(app.world().resource::<waitscript_bevy::Scripts<Runtime>>().scripts().count(), 0);
}
