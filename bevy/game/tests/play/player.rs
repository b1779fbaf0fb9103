//! Plays the game with no window, through its keys alone.

use adventure::{
    SaveFile, Scripts,
    screen::{Dialog, Screen},
    scripts::{Globals, Label},
    things::Thing,
};
use bevy::{prelude::*, time::TimeUpdateStrategy};
use std::{cell::RefCell, path::Path, time::Duration};

thread_local! {
    static COMPLAINTS: RefCell<Vec<String>> = RefCell::default();
}

/// Keeps each test's faults and warnings.
struct Log;

impl log::Log for Log {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        COMPLAINTS.with_borrow_mut(|lines| lines.push(record.args().to_string()));
    }

    fn flush(&self) {}
}

pub struct Player(pub App);

impl Player {
    /// A new game at 30 frames a second, which keeps its quick-save under this name.
    pub fn new(save: &str) -> Self {
        _ = log::set_logger(&Log);
        log::set_max_level(log::LevelFilter::Warn);
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, adventure::plugin))
            .init_resource::<ButtonInput<KeyCode>>()
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 30))
            .insert_resource(SaveFile(Path::new(env!("CARGO_TARGET_TMPDIR")).join(save)));
        let mut player = Self(app);
        player.wait(1);
        player
    }

    /// Plays one frame with these keys down, and gives the faults and warnings.
    pub fn frame(&mut self, keys: &[KeyCode]) -> Vec<String> {
        let mut input = self.0.world_mut().resource_mut::<ButtonInput<KeyCode>>();
        input.reset_all();
        keys.iter().for_each(|&key| input.press(key));
        self.0.update();
        COMPLAINTS.take()
    }

    pub fn press(&mut self, keys: &[KeyCode]) {
        assert_eq!(self.frame(keys), [""; 0]);
    }

    pub fn wait(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.press(&[]));
    }

    #[track_caller]
    pub fn hold_until(&mut self, keys: &[KeyCode], done: impl Fn(&mut Self) -> bool) {
        let came = (0..900).any(|_| {
            self.press(keys);
            done(self)
        });
        assert!(came, "it never happened: {:?}\n{:?}", self.globals(), self.screen());
    }

    /// Walks sideways, and then up or down.
    #[track_caller]
    pub fn walk_to(&mut self, x: f32, y: f32) {
        for (axis, goal, less, more) in [(0, x, KeyCode::KeyA, KeyCode::KeyD), (1, y, KeyCode::KeyS, KeyCode::KeyW)] {
            let key = if self.at("Wren")[axis] < goal { more } else { less };
            if (self.at("Wren")[axis] - goal).abs() > 4.0 {
                self.hold_until(&[key], |player| (player.at("Wren")[axis] - goal).abs() <= 4.0);
            }
        }
    }

    /// Moves the cursor to the answer that begins so, and picks it.
    #[track_caller]
    pub fn answer(&mut self, beginning: &str) {
        let dialog = self.dialog();
        let index = dialog.answers.iter().position(|answer| answer.starts_with(beginning));
        (0..index.expect("it is offered")).for_each(|_| self.press(&[KeyCode::ArrowDown]));
        self.press(&[KeyCode::Space]);
    }

    /// Closes a dialog that has no answers, and gives its line.
    #[track_caller]
    pub fn listen(&mut self) -> String {
        let Dialog { line, answers, .. } = self.dialog();
        assert!(answers.is_empty(), "{line}");
        self.press(&[KeyCode::Space]);
        line
    }

    #[track_caller]
    pub fn dialog(&self) -> Dialog {
        self.screen().dialogs.last().expect("a dialog is open").clone()
    }

    pub fn screen(&self) -> &Screen {
        self.0.world().resource()
    }

    pub fn label(&self, label: Label) -> &str {
        self.screen().label(label)
    }

    pub fn globals(&self) -> &Globals {
        self.0.world().resource::<Scripts>().globals()
    }

    /// In an order that does not depend on their entities.
    pub fn things(&mut self) -> Vec<Thing> {
        let world = self.0.world_mut();
        let mut things: Vec<_> = world.query::<&Thing>().iter(world).cloned().collect();
        things.sort_by_key(|thing| [thing.at, thing.size].map(|vector| vector.to_array().map(f32::to_bits)));
        things
    }

    #[track_caller]
    pub fn at(&mut self, name: &str) -> Vec2 {
        self.things().iter().find(|thing| thing.name == name).expect("it is in the world").at
    }
}
