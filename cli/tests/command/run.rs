use crate::project::{Project, Ran, checkout, closed_pipe};

const API: &str = "handle Entity
    shared enum Mood { Calm, Angry }
    shared struct Loot { item: string, count: int = 1 }
    event Hit(target: Entity, damage: int)
    scope Game
    {
        function Name() -> string
        function Find() -> Loot?
        function MoodOf(who: Entity) -> Mood
        function Where() -> vec2
        wait function Choose(options: [string]) -> int
    }
    scope Entity : Game { this: Entity  function Jump(height: float = 2)  handler OnTouch(by: Entity) }";

fn game(script: &str) -> Project {
    Project::with(&[("api.wait", API), ("entity/a.wait", script)])
}

#[test]
fn prints_go_to_stdout_as_they_are_and_host_calls_to_stderr() {
    let ran =
        game("print('a\\t\\u{1b}[1m*') WaitSeconds(1.5) Jump() print(Name() == '')").run("run . --this 7").exits(0);
    assert_eq!(ran.stdout, "a\t\u{1b}[1m*\ntrue\n");
    assert_eq!(ran.stderr, "   1.500s  Entity#7: Jump(2)\n   1.500s  Name() -> ''\n");
}

#[test]
fn host_calls_get_defaults_or_the_answers_in_turn() {
    let project = game("print('{Name()} {Name()} {Name()} {Find()} {MoodOf(this)} {Where()}')");
    assert_eq!(project.run("run .").exits(0).stdout, "   none Calm (0, 0)\n");
    let answers = r#"Name=a Name=b=c Find={"item":"Ore"} MoodOf=Angry Where=[1,2.5]"#.replace(' ', " --answer ");
    let ran = project.run(&format!("run . --answer {answers}")).exits(0).tells("MoodOf(Entity#1) -> Mood.Angry");
    assert_eq!(ran.stdout, "a b=c b=c Loot(item: Ore, count: 1) Angry (1, 2.5)\n");
}

#[test]
fn a_wait_function_takes_a_step_or_its_delay_and_can_be_abandoned() {
    let project = game("race { print(Choose(['a', 'b'])) } or { WaitSeconds(3) }");
    project
        .run("run . --fps 10")
        .exits(0)
        .tells("0.000s  Choose(['a', 'b']) begins\n   0.100s  Choose(['a', 'b']) finishes -> 0");
    project.run("run . --delay Choose=2 --answer Choose=1").exits(0).prints("1\n").tells("2.000s  Choose");
    assert_eq!(
        project.run("run . --delay Choose=4").exits(0).tells("3.000s  Choose(['a', 'b']) is abandoned").stdout,
        ""
    );
}

#[test]
fn events_are_sent_at_their_time() {
    let project = game("print(WaitFor(Hit, target: this).damage) Jump()");
    let ran = project.run(r#"run . --emit 1:Hit --emit 2:Hit={"target":1,"damage":3}"#).exits(0);
    assert_eq!(ran.tells("2.000s  Entity#1: Jump").stdout, "3\n");
}

#[test]
fn the_function_is_chosen_by_name_file_or_both() {
    let project =
        game("function OnTouch(by: Entity) { print('a {by}') } function Add(n: int, m: int = 5) { print(n + m) }");
    project.run("run . --arg by=4").exits(0).prints("a Entity#4");
    project.run("run . Add --arg n=-2").exits(0).prints("3");
    project.write("entity/b.wait", "function OnTouch(by: Entity) { print('b') }");
    project.run("run . OnTouch").exits(2).tells("\n  entity/a:OnTouch\n  entity/b:OnTouch\n");
    project.run("run . entity/b:OnTouch").exits(0).prints("b");
    project.run("run . entity/b").exits(0).prints("b");
    project.run("run . scripts/entity/b.wait").exits(0).prints("b");
    project.run("run . Nothing").exits(2).tells("entity/a:Add");
    project.write("c.wait", "print('top')");
    project.run("run .").exits(0).prints("top");
    project.run("run c.wait").exits(0).prints("top");
    project.run("run api.wait").exits(2).tells("no function");
}

#[test]
fn wrong_flags_are_refused_before_anything_runs() {
    let project = game("print(1)");
    for (flag, complaint) in [
        ("--answer Name", "`=` is missing"),
        ("--answer Jump=1", "no host function `Jump` with a result"),
        ("--answer Choose=1.5", "not of type int"),
        ("--answer MoodOf=Sad", "not of type Mood; it has Calm, Angry"),
        ("--answer Where=[1]", "not of type vec2"),
        (r#"--answer Find={"size":1}"#, "not of type Loot?"),
        ("--delay Name=1", "that waits"),
        ("--delay Choose=NaN", "seconds"),
        ("--emit 1:Miss", "no event `Miss`"),
        ("--arg n=1", "no parameter `n`"),
        ("--fps 0", "--fps"),
    ] {
        assert_eq!(project.run(&format!("run . {flag}")).exits(2).tells(complaint).stdout, "");
    }
}

#[test]
fn an_endless_script_stops_after_its_steps() {
    let project = game("while (true) { print('.')\nyield }");
    let ran = project.run("run . --steps 3").exits(0).tells("stopped after 3 steps").tells("a.wait:2:1");
    assert_eq!(ran.stdout, ".\n.\n.\n");
    game("WaitForever()").run("run .").exits(0).tells("stopped after 36000 steps");
    let mut endless = project.command("run . --steps 4000000000");
    Ran::of(endless.stdout(closed_pipe())).exits(0);
}

#[test]
fn a_fault_fails_the_run_and_other_scripts_go_on() {
    let ran = game("function Later() { yield print('later') }\nspawn Later() n = 0 print(1 / n)").run("run .");
    ran.exits(1).tells("script fault").tells("a.wait:2:29").prints("later");
    game("function Deeper() { Deeper() } Deeper()").run("run .").exits(1).tells("200");
}

#[test]
fn the_seed_decides_the_random_numbers() {
    let drawn = |seed: u32| game("print(Random())").run(&format!("run . --seed {seed}")).exits(0).stdout;
    assert_eq!(drawn(1), drawn(1));
    assert_ne!(drawn(1), drawn(2));
}

#[test]
fn the_timeline_has_every_start_wait_and_end() {
    let script = "function Brief() -> int { return 4 }
function Long() { WaitForever() }
spawn Brief()
t = spawn Long()
WaitUntil(Time() > 0.45)
t.Cancel()";
    let expected = "   0.000s  [1 Main] starts
   0.000s  [1 Main] waits: WaitUntil(Time() > 0.45) at a.wait:5:1
   0.000s  [2 Brief] starts
   0.000s  [2 Brief] ends -> 4
   0.000s  [3 Long] starts
   0.000s  [3 Long] waits: WaitForever() at a.wait:2:19
   0.400s  [1 Main] ends
   0.400s  [3 Long] ends, cut short
";
    assert_eq!(Project::with(&[("a.wait", script)]).run("run . --timeline --fps 10").exits(0).stderr, expected);
}

#[test]
fn the_example_game_plays() {
    let mut command = game("").command("run scripts entity/vein --answer HeldItem=Drill");
    let ran = Ran::of(command.current_dir(checkout().join("examples/mine"))).exits(0);
    assert_eq!(
        ran.tells("1.250s  DestroyEntity(Entity#1)").stderr.matches("DropItem('Ore', 1, vec2(0, 0))").count(),
        5
    );
}
