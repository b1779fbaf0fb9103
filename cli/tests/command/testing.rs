//! `waitscript test`, and `run --interactive`.

use crate::project::{Project, Ran};
use std::fs::File;

const API: &str = "handle Npc
scope Npc
{
    this: Npc
    wait function Say(speaker: string, words: line)
    wait function Menu(options: [line]) -> int
    function Price() -> int
    handler OnTalk()
    event Bell
}";

const SMITH: &str = "state gold = 0
shared function Gold() -> int { return gold }
function OnTalk()
{
    Say('Smith', $hello 'Well met.')
    choose Menu
    {
        option $buy 'Buy a pick' if (gold >= 5) { gold -= Price() }
        option $'Leave' { WaitSeconds(600) }
    }
}
";

fn game(script: &str) -> Project {
    Project::with(&[("scripts/api.wait", API), ("scripts/npc/smith.wait", script)])
}

#[test]
fn each_test_has_a_fresh_owner_and_its_own_mocks() {
    let project = game(&format!(
        "{SMITH}
        test 'takes five gold'
        {{
            var said: [line] = []
            mock Say(_, words) {{ WaitSeconds(2)  said.Push(words) }}
            mock Menu(options) {{ return options.Len() - 2 }}
            mock Price() {{ return 5 }}
            gold = 7
            OnTalk()
            Assert(gold == 2 && NewHandle(Npc).Gold() == 0)
            Assert(said == [$hello 'Well met.'] && Time() >= 2)
        }}
        test 'starts poor' {{ OnTalk()  Assert(gold == 0) }}"
    ));
    let shown =
        "ok      npc/smith: takes five gold\nok      npc/smith: starts poor\nscript tests: 2 passed, 0 failed\n";
    assert_eq!(project.run("test").exits(0).stdout, shown);
    project.run("test --filter poor").exits(0).prints("1 passed");
    project.run("test --filter rich").exits(2).tells("no test has `rich`");
    assert!(!project.run("expand scripts --ir").exits(0).stdout.contains("poor"));
    waitscript::test_scripts(project.path("scripts"));
}

#[test]
fn a_failure_says_why_and_where() {
    for (test, why) in [
        ("gold = 3  Assert(gold + 1 == 2)", "4 == 2 is false\n      in it (scripts/npc/smith.wait:12:"),
        ("gold = 5  OnTalk()", "`Price` has a result, so the test needs a mock of it"),
        ("gold = 5  OnTalk()", "after these choices:\n      scripts/npc/smith.wait:6: Buy a pick"),
        ("while (true) { OnTalk() }", "no way through the menus came to the end"),
        ("for (_ in 0..9) { choose Menu { option 'Go' { } } }  Assert(false)", "smith.wait:12: Go (9 times)"),
        ("WaitFor(Bell)", "waits for the event `Bell`"),
        ("WaitUntil(gold > 0)", "has not ended after an hour"),
        ("print('hint')  spawn Say('a', 'b')  print([1][gold + 1])", "it printed last:\n      hint"),
    ] {
        let project = game(&format!("{SMITH}test 'it' {{ {test} }}"));
        project.run("test").exits(1).prints("FAILED  npc/smith: it").prints(why);
        assert!(std::panic::catch_unwind(|| waitscript::test_scripts(project.path("scripts"))).is_err());
    }
}

#[test]
fn mistakes_in_tests_are_found_by_check_but_stop_no_game() {
    for (test, error) in [
        ("mock Prise() { return 1 }", "did you mean `Price`"),
        ("mock Price(a) { return a }", "must name each parameter"),
        ("mock Price() { return 'a' }", "expected"),
        ("mock Price() { return 1 } mock Price() { return 2 }", "two mocks"),
        ("mock Price() { yield  return 1 }", "wait"),
    ] {
        let project = game(&format!("{SMITH}test 'it' {{ {test} }}"));
        project.run("test").exits(1).tells(error);
        project.run("check scripts").exits(1).tells(error);
        project.run("expand scripts").exits(0);
    }
}

/// Sixteen menus, of which one way through faults.
fn maze(wrong_way: i64) -> Project {
    let menu = |n| {
        format!("choose Menu {{ option $'Left {n}' {{ way *= 2 }} option $'Right {n}' {{ way = way * 2 + 1 }} }}\n")
    };
    let menus: String = (0..16).map(menu).collect();
    game(&format!(
        "state way = 0\nfunction OnTalk() {{\n{menus}if (way < 0) {{\nprint('lost')\n}}\nprint(1 / (way - {wrong_way}))\n}}
        test 'maze' {{ OnTalk() }}"
    ))
}

#[test]
fn it_finds_the_one_path_of_65536_that_faults() {
    let way = 0b1010_0111_0010_1101;
    let ran = maze(way).run("test --coverage").exits(1).prints("division by zero");
    let choice = |n: i64| {
        format!("\n      scripts/npc/smith.wait:{}: {} {n}", n + 3, ["Left", "Right"][(way >> (15 - n) & 1) as usize])
    };
    let ran = ran.prints(&format!("after these choices:{}\n", (0..16).map(choice).collect::<String>()));
    let unreached: Vec<_> = ran.stdout.lines().filter(|line| line.starts_with("never")).collect();
    assert_eq!(unreached, ["never reached: scripts/npc/smith.wait:20: print('lost')"]);
}

#[test]
fn a_search_ends_at_its_budget_or_when_nothing_is_new() {
    maze(-1)
        .run("test --paths 40 --coverage")
        .exits(0)
        .prints("stopped after 40 paths, without trying them all")
        .prints("never reached: scripts/npc/smith.wait:20: print('lost')\nreached");
    let hub = "function OnTalk() { choose Menu { option $'Ask' once { jump OnTalk() } option $'Wait' { jump OnTalk() } option $'Go' { } } }";
    game(&format!("{hub} test 'hub' {{ OnTalk() }}")).run("test").exits(0).prints("hub (4 paths)");
}

#[test]
fn a_conversation_is_played_in_the_terminal() {
    let project = game(&format!("{SMITH}gold = 5  OnTalk()  print(gold)"));
    project.write("keys", "3\nx\n1\n");
    project.write("de.ftl", "hello = Sei gegrüßt.\nbuy = Hacke kaufen\n");
    let mut command = project.command("run scripts --interactive --answer Price=4 --catalogue de.ftl");
    let ran = Ran::of(command.stdin(File::open(project.path("keys")).unwrap())).exits(0);
    assert_eq!(ran.stdout, "Smith: Sei gegrüßt.\n  1. Hacke kaufen\n  2. Leave\n1\n");
    ran.tells("type a number from 1 to 2").tells("has no translation");
    project.run("run scripts").exits(0).tells("Say('Smith', $'Well met.')").tells("Menu([$'Buy a pick', $'Leave'])");
}
