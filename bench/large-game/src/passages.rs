//! The pieces that generated functions are made of.
//!
//! In a passage, `~` marks a wait, `#` becomes a number that makes names unique, `$` a small
//! number, `^` a noun, and a line `…` more passages. Each may use the local `score`, the file's
//! `visits`, `Pause` and `Price`, and none leaves its function or waits for ever by design.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    System,
    Game,
    Entity,
    Trigger,
    Ui,
}

impl Scope {
    pub fn sees(self, other: Self) -> bool {
        self == other || other == Self::System || (other == Self::Game && matches!(self, Self::Entity | Self::Trigger))
    }
}

pub const NOUNS: [&str; 12] =
    ["anvil", "bridge", "cellar", "ferry", "guard", "lantern", "miller", "orchard", "raven", "shrine", "tower", "well"];

/// What the game's files share. It does not wait, so that one function can have all the waits.
pub const LIBRARY: &str = "\
global gold = 0
global chapter = 1
global party = ['miller']

shared function MoodOf(score: int) -> Mood {
if (score > 20) { return Mood.Angry }
return score > 8 ? Mood.Wary : Mood.Calm
}

shared function Reward(loot: Loot) {
GiveItem(loot.item, loot.count)
gold += loot.count
}";

/// Added to the library where [`LIBRARY_CALLS`] are used.
pub const WAITING_LIBRARY: &str = "
shared function Celebrate(times: int) {
for (i in 0..times) {
PlaySound('cheer', 1.0 - 0.1 * i)
~WaitSeconds(0.2)
}
}

shared function Haggle(offer: int) -> int {
while (offer > 1 && ~Choose(['Lower', 'Deal at {offer}']) == 1) { offer -= 1 }
~Say('Sold for {offer}.')
return offer
}";

pub const LIBRARY_CALLS: &[(Scope, &str)] = &[
    (Scope::Game, "gold -= ~Haggle(Price(score) + $)"),
    (Scope::Game, "~Celebrate($)"),
    (Scope::Game, "var cheer# = spawn Celebrate($)\n~WaitSeconds(Pause)\nif (!cheer#.Done()) { cheer#.Cancel() }"),
];

pub const FILE_HEADER: &str = "\
const Pause = 0.$
state visits = 0

function Price(level: int) -> int {
return Clamp(level * $ + visits, 1, 500)
}";

pub const PASSAGES: &[(Scope, &str)] = &[
    (Scope::System, "PlaySound('^', 0.$)\n~WaitSeconds(0.$)"),
    (Scope::System, "score += Price($)\n~WaitSeconds(Pause)"),
    (Scope::System, "Log('^ {score} at {Time():.2}')\n~WaitFrames($)"),
    (Scope::System, "visits += 1\n~yield"),
    (Scope::System, "~WaitUntil(IsPressed('^') || score > $0)"),
    (Scope::System, "@fade# ~Fade(0.$, Pause)"),
    (Scope::System, "if (score % 2 == 0) {\n…\n}\nelse {\n~WaitSeconds(0.$)\n}"),
    (Scope::System, "for (i# in 0..$) {\nscore += i#\n~yield\n}"),
    (
        Scope::System,
        "var tries# = 0
while (tries# < $) {
tries# += 1
if (IsPressed('skip')) { break }
~WaitSeconds(0.$)
}
score += tries#",
    ),
    (Scope::System, "race {\n…\n}\nor {\n~WaitSeconds($)\nLog('gave up on the ^')\n}"),
    (
        Scope::System,
        "if (visits < $0) {
PlaySound('^', 1.0)
defer { Log(Cancelled() ? 'cut short' : 'done with {score}') }
~WaitFrames($)
…
}",
    ),
    (Scope::Game, "~Say('The ^ has seen {visits} visitors.')"),
    (Scope::Game, "~Say('Have you been to the ^?')\n~Say('They say it costs {Price(score)} gold.')"),
    (Scope::Game, "SetFlag('^', score > $)\n~Say('Remember the ^.')"),
    (
        Scope::Game,
        "if (HeldItem() == '^') {
Reward(Loot('^', count: $))
~WaitSeconds(0.$)
}
else if (Flag('^')) {
~Say('Come back in chapter {chapter + 1}.')
}",
    ),
    (
        Scope::Game,
        "switch (~Choose(['Ask about the ^', 'Pay {Price($)}', 'Leave'])) {
case 0 {
…
}
case 1 { gold -= $ }
default { score += 1 }
}",
    ),
    (
        Scope::Game,
        "switch (MoodOf(score)) {
case Mood.Calm { ~Say('Good day.') }
case Mood.Wary, Mood.Angry { Emit(Alarm()) }
}",
    ),
    (
        Scope::Game,
        "race { ~WaitFor(Alarm) }
or { score += ~WaitFor(DayStarted).day }
or { ~WaitSeconds($.5) }",
    ),
    (Scope::Game, "sync { ~Fade(1.0, 0.$) }\nand {\n…\n}"),
    (
        Scope::Game,
        "var haul# = [Loot('^'), Loot('^', $)]
for (loot# in haul#) {
Reward(loot#)
~WaitSeconds(Pause)
}
Log('{haul#.Len()} finds')",
    ),
    (
        Scope::Game,
        "if (var place# = party.IndexOf('^')) {
~Say('{party[place#]} stands at {place#}.')
}
else { party.Push('^') }",
    ),
    (Scope::Entity, "PlayAnimation('^')\n~WalkTo(PositionOf(this) + vec2($, -$))"),
    (
        Scope::Entity,
        "for (i# in 1..=$) {
DropItem('^', i#, PositionOf(this))
~WaitSeconds(0.25)
}",
    ),
    (
        Scope::Entity,
        "var home# = PositionOf(this)
if (~WalkTo(PositionOf(Player()))) {
…
}
~WalkTo(home#)",
    ),
    (
        Scope::Entity,
        "race {
for (blow# in ~Events(Struck, target: this)) {
score += blow#.damage
if (score > $0) { break }
PlayAnimation('flinch')
}
}
or { ~WaitUntil(PositionOf(this).Distance(PositionOf(Player())) < $) }",
    ),
    (Scope::Entity, "Emit(Struck(Player(), $))\nsync { ~WalkTo(vec2($, $)) } and { ~Say('Take that!') }"),
    (
        Scope::Trigger,
        "if (!Flag('^') || score > 0) {
SetDoor(true)
defer { SetDoor(false) }
~WaitSeconds($)
}",
    ),
    (Scope::Ui, "SetLabel('^', '{score} of {Price(visits)}')\n~WaitSeconds(0.$)"),
    (
        Scope::Ui,
        "var shown# = 0.0
while (shown# < 1) {
shown# += DeltaTime() * $
SetLabel('^', '{Lerp(0.0, 100.0, shown#):.1}')
~yield
}",
    ),
];
