use crate::{
    EntityHandle, EntityLike, Scripts, WorldHost,
    link::{Bindings, Link},
};
use bevy_app::{App, Plugin};
use bevy_ecs::{
    prelude::*,
    schedule::{InternedScheduleLabel, ScheduleLabel},
};
use bevy_time::Time;
use std::sync::Arc;
use waitscript::{__private::HasThis, Context, Handle, Program, Run, Runtime, Start};

/// Steps one folder of scripts, and keeps them in line with the entities that own them.
pub struct ScriptsPlugin<P: Program> {
    schedule: InternedScheduleLabel,
    runtime: Runtime<P>,
    bindings: Arc<Bindings<P>>,
}

/// The system that steps the scripts, for ordering others around it and for run conditions.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StepScripts;

impl<P: Program> ScriptsPlugin<P> {
    /// Makes `runtime` the resource [`Scripts`], and steps it each time that `schedule` runs, by the delta of Bevy's
    /// [`Time`]. That is virtual time in `Update`, and the fixed timestep in `FixedUpdate`.
    ///
    /// The app needs Bevy's `TimePlugin`, and [`WorldHost`] must implement the trait of every scope:
    ///
    /// ```compile_fail,E0277
    /// mod scripts {
    ///     waitscript::script! { scope Game { function Beep() } }
    /// }
    /// // There is no `impl scripts::GameScope for WorldHost<'_>`.
    /// waitscript_bevy::ScriptsPlugin::new(bevy_app::Update, scripts::Runtime::new());
    /// ```
    pub fn new(schedule: impl ScheduleLabel, runtime: Runtime<P>) -> Self
    where
        // Here the error names the missing trait, which `add_plugins` would hide.
        P: for<'w> Run<WorldHost<'w>>,
    {
        Self { schedule: schedule.intern(), runtime, bindings: Arc::new(Bindings::new()) }
    }

    /// Says that the ids of this handle type are entities, so that despawning one retires it.
    #[must_use]
    pub fn entities<H: Handle<Program = P>>(mut self) -> Self {
        self.bindings_mut().add_kind::<H>();
        self
    }

    /// Lets a [`Script`](crate::Script) name the files of one scope, and says which handler starts then. Both arguments
    /// are generated: `attach(ActorScript::find, ActorScript::on_spawn)`. A file need not define the handler.
    ///
    /// It implies [`entities`](Self::entities) for the scope's `this`. If several calls fit a file, the first applies.
    #[must_use]
    pub fn attach<File: HasThis<Handle: Handle<Program = P>>, This: EntityLike>(
        mut self,
        find: impl Fn(&Context<P>, &str) -> Option<File> + Send + Sync + 'static,
        handler: impl Fn(File, &Context<P>, This) -> Option<Start<P>> + Send + Sync + 'static,
    ) -> Self {
        self.bindings_mut().finders.push(Box::new(move |cx, name, entity| {
            find(cx, name).map(|file| (File::Handle::from_entity(entity).into(), handler(file, cx, This::of(entity))))
        }));
        self.entities::<File::Handle>()
    }

    fn bindings_mut(&mut self) -> &mut Bindings<P> {
        Arc::get_mut(&mut self.bindings).expect("the plugin is changed only before it is built")
    }
}

impl<P: for<'w> Run<WorldHost<'w>>> Plugin for ScriptsPlugin<P> {
    fn build(&self, app: &mut App) {
        app.insert_resource(Scripts(self.runtime.clone())).add_systems(self.schedule, step::<P>.in_set(StepScripts));
        #[cfg(feature = "reflect")]
        app.register_type::<crate::Script>();
        Link::install(app.world_mut(), self.bindings.clone());
    }
}

fn step<P: for<'w> Run<WorldHost<'w>>>(world: &mut World) {
    let delta = world.get_resource::<Time>().expect("ScriptsPlugin needs TimePlugin").delta();
    WorldHost::lend(world, |runtime: &mut Runtime<P>, host| runtime.step(host, delta));
}
