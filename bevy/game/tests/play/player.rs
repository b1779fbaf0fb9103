//! Plays the game with no window, through its keys alone.

use adventure::{
    PackFolder, SaveFile, Scripts,
    language::Language,
    screen::{Dialog, Screen},
    scripts::{Globals, Item, Label},
    things::Thing,
};
use bevy::{
    prelude::{
        KeyCode::{ArrowDown, KeyA, KeyD, KeyS, KeyW, Space},
        *,
    },
    time::TimeUpdateStrategy,
};
use std::{
    cell::RefCell,
    path::{Path, PathBuf},
    time::Duration,
};
use waitscript::Line;

/// Nothing stands on this line through the rooms, once the gates are open.
pub const LANE: f32 = -20.0;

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
        Self::with_packs(save, "")
    }

    pub fn with_packs(save: &str, folder: &str) -> Self {
        _ = log::set_logger(&Log);
        log::set_max_level(log::LevelFilter::Warn);
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, adventure::plugin))
            .init_resource::<ButtonInput<KeyCode>>()
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 30))
            .insert_resource(PackFolder(folder.into()))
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
        assert!(came, "it never happened: {:?}", self.screen());
    }

    /// Walks sideways, and then up or down, to a point of the room that is seen.
    #[track_caller]
    pub fn walk_to(&mut self, x: f32, y: f32) {
        let goal = self.screen().view + vec2(x, y);
        for (axis, less, more) in [(0, KeyA, KeyD), (1, KeyS, KeyW)] {
            let way = goal[axis] - self.at("hero")[axis];
            if way.abs() > 4.0 {
                let key = if way > 0.0 { more } else { less };
                self.hold_until(&[key], |player| (goal[axis] - player.at("hero")[axis]) * way.signum() <= 4.0);
            }
        }
    }

    /// Goes back to the lane through the middle of each room, along it, and then to this point.
    #[track_caller]
    pub fn go_to(&mut self, x: f32, y: f32) {
        let here = self.at("hero") - self.screen().view;
        self.walk_to(here.x, LANE);
        self.walk_to(x, y);
    }

    /// Goes to a thing beside the lane, and uses it.
    #[track_caller]
    pub fn visit(&mut self, id: &str) {
        let at = self.at(id) - self.screen().view;
        self.go_to(at.x, at.y - 50.0 * (at.y - LANE).signum());
        self.press(&[Space]);
    }

    /// Runs after a thing until the screen offers this, and takes the offer.
    #[track_caller]
    pub fn chase(&mut self, id: &str, prompt: &str) {
        let caught = (0..900).any(|_| {
            let way = self.at(id) - self.at("hero");
            self.press(&[if way.x < 0.0 { KeyA } else { KeyD }, if way.y < 0.0 { KeyS } else { KeyW }]);
            way.length() < 50.0 && self.label(Label::Prompt) == prompt
        });
        assert!(caught, "{id} got away: {:?}", self.screen());
        self.press(&[Space]);
    }

    /// Follows the lane through the door at one end of it.
    #[track_caller]
    pub fn leave(&mut self, key: KeyCode) {
        let (room, here) = (self.screen().view, self.at("hero"));
        self.go_to(here.x - room.x, LANE);
        self.hold_until(&[key], |player| player.screen().view != room);
    }

    /// Hears out whatever comes before each menu, and picks the answer that begins so.
    #[track_caller]
    pub fn answer(&mut self, beginnings: &[&str]) {
        for beginning in beginnings {
            self.listen();
            let answers = self.answers();
            let index = answers.iter().position(|answer| answer.starts_with(beginning));
            let Some(index) = index else { panic!("`{beginning}` is not among {answers:?}") };
            (0..index).for_each(|_| self.press(&[ArrowDown]));
            self.press(&[Space]);
        }
    }

    /// Closes dialogs until one has answers or none is left, and gives what they said.
    pub fn listen(&mut self) -> Vec<String> {
        let mut heard = Vec::new();
        while self.screen().dialogs.last().is_some_and(|dialog| dialog.answers.is_empty()) {
            heard.push(self.words());
            self.press(&[Space]);
        }
        heard
    }

    #[track_caller]
    pub fn dialog(&self) -> &Dialog {
        self.screen().dialogs.last().expect("a dialog is open")
    }

    #[track_caller]
    pub fn words(&self) -> String {
        self.read(&self.dialog().words)
    }

    #[track_caller]
    pub fn answers(&self) -> Vec<String> {
        self.dialog().answers.iter().map(|answer| self.read(answer)).collect()
    }

    pub fn label(&self, label: Label) -> String {
        self.read(&self.screen().label(label))
    }

    /// As it is drawn.
    pub fn read(&self, line: &Line) -> String {
        self.0.world().resource::<Language>().show(line)
    }

    pub fn screen(&self) -> &Screen {
        self.0.world().resource()
    }

    pub fn globals(&self) -> &Globals {
        self.0.world().resource::<Scripts>().globals()
    }

    pub fn count(&self, item: Item) -> i64 {
        self.globals().bag.get(&item).copied().unwrap_or(0)
    }

    pub fn save_file(&self) -> PathBuf {
        self.0.world().resource::<SaveFile>().0.clone()
    }

    /// In an order that does not depend on their entities.
    pub fn things(&mut self) -> Vec<Thing> {
        let world = self.0.world_mut();
        let mut things: Vec<_> = world.query::<&Thing>().iter(world).cloned().collect();
        things.sort_by_key(|thing| [thing.at, thing.size].map(|vector| vector.to_array().map(f32::to_bits)));
        things
    }

    pub fn find(&mut self, id: &str) -> Option<Vec2> {
        let world = self.0.world_mut();
        world.query::<&Thing>().iter(world).find(|thing| thing.id == id).map(|thing| thing.at)
    }

    #[track_caller]
    pub fn at(&mut self, id: &str) -> Vec2 {
        self.find(id).expect("it is in the world")
    }
}
