//! Patches that a loader which guesses gets wrong, each without a kept release and with one.

use crate::game::{Game, compile};
use waitscript::{Cause, RestoreReport};

/// Saves once `line` has been logged. Gives the report, and what is logged after the load.
pub fn patch(old: &str, line: &str, new: &str, releases: &[&str]) -> (RestoreReport, Vec<String>) {
    let game = Game::start(&compile(old, &[]).unwrap()).until(line);
    let code = compile(new, releases).unwrap_or_else(|errors| panic!("{errors}"));
    let (loaded, report) = game.patched(&code);
    let (again, second) = loaded.patched(&code);
    let log = loaded.finish().split_off(game.log.lines.len());
    assert!(second.is_clean(), "{second}");
    assert_eq!(again.finish()[game.log.lines.len()..], log, "after saving again");
    (report, log)
}

/// Without the release the script is cancelled, and with it, it does just what the old version does.
pub fn in_doubt(old: &str, line: &str, new: &str, cause: Cause) -> Vec<String> {
    let (report, cancelled) = patch(old, line, new, &[]);
    assert_eq!(report.dropped.iter().map(|it| it.reason.cause()).collect::<Vec<_>>(), [cause], "{report}");
    let (report, log) = patch(old, line, new, &[old]);
    assert!(report.is_clean() && report.kept.len() == 1, "{report}");
    let game = Game::start(&compile(old, &[]).unwrap()).until(line);
    assert_eq!(log, game.clone().finish()[game.log.lines.len()..]);
    cancelled
}

pub fn goes_on(old: &str, line: &str, new: &str, expected: &[&str]) {
    for releases in [&[][..], &[old]] {
        let (report, log) = patch(old, line, new, releases);
        assert!(report.is_clean() && report.kept.is_empty(), "{report}");
        assert_eq!(log, expected);
    }
}

/// Without the release the loss is reported, and with it the build fails. Both say what to write.
pub fn loses(old: &str, line: &str, new: &str, advice: &str) {
    let report = patch(old, line, new, &[]).0;
    assert!(!report.is_clean() && report.to_string().contains(advice), "{report}");
    let errors = compile(new, &[old]).err().expect("the build fails");
    assert!(errors.contains("a save could lose") && errors.contains(advice), "{errors}");
}

#[test]
fn nothing_is_paid_twice_or_skipped() {
    let old = "Say('One coin') Pay() Say('Thanks') Say('Bye')";
    in_doubt(old, "Thanks", "Say('Welcome') Say('One coin, please') Pay() Say('Bye')", Cause::WaitChanged);
    for label in ["", "@here "] {
        let [before, after] = [format!("Pay() {label}Say('a')"), format!("{label}Say('a') Pay()")];
        in_doubt(&before, "a", &after, Cause::EffectMoved);
        in_doubt(&after, "a", &before, Cause::EffectMoved);
        in_doubt(
            &format!("{label}Say('a') Unlock()"),
            "a",
            &format!("defer {{ Unlock() }} {label}Say('a')"),
            Cause::EffectMoved,
        );
    }
    let helpers = |first, second| format!("function A() {{ {first} }} function B() {{ {second} }} A() Say('a') B()");
    in_doubt(&helpers("Pay() Reward()", "Unlock()"), "a", &helpers("Reward()", "Pay() Unlock()"), Cause::EffectMoved);
    in_doubt("function Other() { } Say('a') Pay()", "a", "function Other() { Pay() } Say('a')", Cause::EffectMoved);
    goes_on("Say('a') Pay()", "a", "function Settle() { Pay() } Say('a') Settle()", &["Pay"]);
}

#[test]
fn a_label_takes_no_script_to_another_function() {
    let old = "function Main() { defer { Unlock() } @greet Say('Hi') Reward() }";
    let new = "function Greet() { @greet Say('Hi') } function Main() { defer { Unlock() } Greet() Reward() }";
    assert_eq!(in_doubt(old, "Hi", new, Cause::WaitRemoved), ["Unlock"]);
    in_doubt(old, "Hi", "--- other\nfunction Quest() { @greet Say('Hi') Pay() }", Cause::FunctionRemoved);
}

#[test]
fn renamed_data_is_kept_or_reported() {
    let counter = |name: &str, more| {
        format!("var {name} = 0 while ({name} < 3) {{ Reward() Say('{{{name}}}') {name} += 1 }} {more}")
    };
    goes_on(&counter("n", ""), "1", &counter("round", "Pay()"), &["Reward", "2", "Pay"]);
    in_doubt(&counter("n", ""), "1", &counter("round", "print(round)"), Cause::Renamed);
    goes_on(&counter("n", ""), "1", &format!("@was(n) {}", counter("round", "print(round)")), &["Reward", "2", "3"]);

    let hero = |was, field| {
        format!(
            "struct Hero {{ {was} {field}: int = 0 }} global hero = Hero() hero.{field} = 50 Say('a') print(hero.{field})"
        )
    };
    loses(&hero("", "hp"), "a", &hero("", "health"), "@was(hp)");
    goes_on(&hero("", "hp"), "a", &hero("@was(hp)", "health"), &["50"]);
    let (report, log) = patch(&hero("", "hp"), "a", &hero("@was(none)", "health"), &[]);
    assert!(report.is_clean() && log == ["0"], "{report}");

    let met = |storage| format!("{storage} met = 0 met = 7 Say('a') print(met)");
    loses(&met("state"), "a", &met("global"), "@was('game/main'.met)");
    goes_on(&met("state"), "a", &met("@was('game/main'.met) global"), &["7"]);
}

#[test]
fn state_passes_to_no_unrelated_file() {
    let old = "Count() Say('a') Count()\n--- smith\nstate met = 0 shared function Count() { met += 1 print(met) }";
    let new = |was| {
        format!(
            "Count() Say('a') Count()\n--- baker\n{was} state met = 0 shared function Count() {{ met += 1 print('now {{met}}') }}"
        )
    };
    loses(old, "a", &new(""), "@was('game/smith'.met)");
    goes_on(old, "a", &new("@was('game/smith') in Game"), &["now 2"]);
    goes_on(old, "a", &old.replace("smith", "forge"), &["2"]);
}

#[test]
fn old_code_sees_renamed_and_removed_declarations() {
    let old = "enum Mood { Calm, Sad } struct Hero { hp: int } global gold = 0 state met = 0
        var hero = Hero(hp: 5) gold = 3 met = 4 Say('a') print('{hero.hp} {gold} {met} {Mood.Sad}')";
    let new = "enum Mood { @was(Sad) Low, Calm } @was(Hero) struct Knight { @was(hp) health: int } @was(gold) global coins = 0 Pay()";
    assert_eq!(patch(old, "a", new, &[old]).1, ["5 3 4 Low"]);
    let errors =
        compile(&new.replace("coins = 0", "coins = 0.5"), &[&old.replace("met = 4", "met = gold")]).err().unwrap();
    assert!(errors.contains("met = gold") && errors.contains("mend the kept copy"), "{errors}");
}

#[test]
fn an_answer_is_read_against_its_own_menu() {
    let menu = |label, options, flee| {
        format!(
            "{label} var pick = Choose([{options}]) if (pick == {flee}) {{ print('fled') }} else {{ print('fought') }}"
        )
    };
    let after = |menu: String| format!("print('asked') {menu}");
    for label in ["", "@menu"] {
        let old = after(menu(label, "'Fight', 'Flee'", 1));
        in_doubt(&old, "asked", &after(menu(label, "'Talk', 'Fight', 'Flee'", 2)), Cause::QuestionChanged);
        in_doubt(&old, "asked", &after(menu(label, "'Flee', 'Fight'", 0)), Cause::QuestionChanged);
    }
    goes_on(
        &after(menu("@menu", "'Fight', 'Flee'", 1)),
        "asked",
        &after(menu("@menu", "'Fight!', 'Run'", 1)),
        &["fled"],
    );
    let listed = |options| {
        format!(
            "function Options() -> [string] {{ return [{options}] }} print('asked') print(Options()[Choose(Options())])"
        )
    };
    in_doubt(&listed("'a', 'b'"), "asked", &listed("'b', 'a'"), Cause::QuestionChanged);
}

#[test]
fn what_no_script_assigns_takes_the_new_first_value() {
    let game = |items, speed, more| {
        format!(
            "global items = [{items}] state speed = {speed} state n = 0 n = 1 {more} Say('a') print(items) print(speed)"
        )
    };
    goes_on(&game("1", 1, ""), "a", &game("1, 2", 2, ""), &["[1, 2]", "2"]);
    goes_on(&game("1", 1, "items.Push(5)"), "a", &game("1, 2", 2, "items.Push(5)"), &["[1, 5]", "2"]);
}

#[test]
fn a_script_keeps_its_arm_its_flags_and_its_counter() {
    let arms = |then, otherwise| format!("if (Flag(1)) {{ Say('{then}') Reward() }} else {{ {otherwise} Pay() }}");
    in_doubt(&arms("Bye", ""), "Bye", &arms("Goodbye", "Say('Bye')"), Cause::OtherArm);
    let flagged = "var won = false Say('a') won = true Say('b') if (won) { Reward() }";
    in_doubt("Say('a') Say('b') Reward()", "b", flagged, Cause::NewVariable);
    goes_on("Say('a') Say('b') Reward()", "a", flagged, &["b", "Reward"]);
    let rounds =
        |range, index| format!("const Xs = ['x', 'y', 'z', 'w'] for (i in {range}) {{ @line Say(Xs[{index}]) }}");
    in_doubt(&rounds("0..3", "i"), "y", &rounds("1..=3", "i - 1"), Cause::LoopChanged);
    goes_on(&rounds("0..3", "i"), "y", &rounds("0..4", "i"), &["z", "w"]);
}

#[test]
fn a_cancelled_script_runs_the_defers_that_can_be_found() {
    let scene = |wait, inner| {
        format!(
            "function Talk() {{ {inner} {wait} }} var lock = 'input' defer {{ print('{{lock}} {{Cancelled()}}') }} Talk()"
        )
    };
    let old = scene("Say('a')", "defer { Unlock() }");
    assert_eq!(
        in_doubt(&old, "a", &scene("WaitFrames(1)", "defer { Unlock() }"), Cause::WaitRemoved),
        ["Unlock", "input true"]
    );
    let (report, log) = patch(&old, "a", &scene("Say('a')", "defer { Pay() }"), &[]);
    assert_eq!((&report.dropped[0].lost_defers, log), (&vec!["defer 1 of `Talk`".into()], vec!["input true".into()]));
}

#[test]
fn a_script_lasts_through_several_releases_and_moves_when_it_can() {
    let versions = ["Say('a') Pay() Say('b') print(1)", "Pay() Say('b') print(2)", "Reward() Pay() Say('b') print(3)"];
    let game = Game::start(&compile(versions[0], &[]).unwrap()).until("a");
    let (game, _) = game.patched(&compile(versions[1], &versions[..1]).unwrap());
    let last = compile(versions[2], &versions[..2]).unwrap();
    let (game, report) = game.patched(&last);
    assert_eq!(report.kept[0].release, "v0");
    let (game, report) = game.until("b").patched(&last);
    assert!(report.kept.is_empty());
    assert_eq!(game.finish(), ["a", "Pay", "b", "3"]);
}

#[test]
fn a_shared_list_is_saved_once() {
    let old = "var a = [1] for (i in 0..999) { a.Push(i) } var b = [a] var c = [b] for (i in 0..999) { b.Push(a) }
        for (i in 0..999) { c.Push(b) } Say('a') print(c[999][999][999])";
    let game = Game::start(&compile(old, &[]).unwrap()).until("a");
    assert!(serde_json::to_string(&game.rt.snapshot()).unwrap().len() < 20_000);
    assert_eq!(patch(old, "a", old, &[]).1, ["998"]);
}

#[test]
fn a_was_that_fits_nothing_is_an_error() {
    let wrong = [
        ("@was(A) const B = 1", "must stand before"),
        ("@was(a) Pay()", "must stand before"),
        ("@was(1) global b = 1", "cannot be read"),
        ("@was() global b = 1", "cannot be read"),
        ("@was(a global b = 1", "cannot be read"),
        ("@was('a') global b = 1", "does not fit"),
        ("@was(a) in Game", "does not fit"),
    ];
    for (text, error) in wrong {
        assert!(compile(text, &[]).is_err_and(|errors| errors.contains(error)), "{text}");
    }
    assert!(compile("@was Say('a label')", &[]).is_ok());
}

#[test]
fn an_answer_that_was_given_is_not_read_against_a_new_menu() {
    let shop = |ask: &str, first, second| {
        format!("{ask} Say('ok') if (p == 0) {{ Give('{first}') }} else {{ Give('{second}') }}")
    };
    for ask in [
        "var p = Choose(MENU)",
        "function Ask() -> int { return Choose(MENU) } var p = Ask() + 0",
        "var options = MENU var answer = Choose(options) var p = 1 if (answer == 0) { p = 0 }",
    ] {
        let [old, new] = ["['Sword', 'Shield']", "['Shield', 'Sword']"].map(|menu| ask.replace("MENU", menu));
        in_doubt(&shop(&old, "sword", "shield"), "ok", &shop(&new, "shield", "sword"), Cause::ValuesChanged);
    }
}

#[test]
fn a_was_that_misses_the_saved_name_hides_no_loss() {
    loses("global gold = 1 gold = 5 Say('a')", "a", "@was(glod) global coins = 1 coins = 5 Say('a')", "@was(gold)");
    let hero = |field| format!("struct Hero {{ {field}: int = 0 }} global hero = Hero(5) Say('a')");
    loses(&hero("hp"), "a", &hero("@was(hpp) health"), "@was(hp)");
}

#[test]
fn what_a_script_has_spawned_counts_as_done() {
    in_doubt(
        "function Fee() { Pay() } spawn Fee() Say('a') Say('b')",
        "a",
        "Say('a') Pay() Say('b')",
        Cause::EffectMoved,
    );
}
