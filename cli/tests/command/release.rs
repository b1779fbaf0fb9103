use crate::project::Project;

const QUEST: &str = "global gold = 0\ngold = 5\nWaitSeconds(1)\nprint(gold)\n";

#[test]
fn releases_are_kept_listed_and_forgotten() {
    let project = Project::with(&[("scripts/town/quest.wait", QUEST)]);
    project.run("release 1.0").exits(0).tells("kept 1 file");
    project.run("release 0.9 scripts").exits(0);
    assert_eq!(project.read("scripts/.releases/001-1.0/town/quest.wait"), QUEST);
    project.run("release --list").exits(0).prints("1.0\n0.9\n");
    project.run("release 1.0").exits(2).tells("already a release");
    project.run("release ../up").exits(2).tells("a release's name");
    project.run("release --forget 1.0").exits(0);
    assert!(!project.path("scripts/.releases/001-1.0").exists() && project.path("scripts/.releases/002-0.9").exists());
    project.run("release --forget 1.0").exits(2).tells("no release `1.0`");
}

#[test]
fn a_patch_that_could_lose_a_value_fails_until_it_says_what_it_means() {
    let project = Project::with(&[("scripts/quest.wait", QUEST)]);
    project.run("release 1.0").exits(0);
    project.write("scripts/quest.wait", QUEST.replace("gold", "coins"));
    project.run("check scripts").exits(1).tells("001-1.0").tells("write `@was(gold)` before `coins`");
    project.run("release 1.1").exits(1).tells("nothing was kept");
    project.write("scripts/quest.wait", format!("@was(gold) {}", QUEST.replace("gold", "coins")));
    project.run("check scripts").exits(0).tells("checked 1 file");
}

#[test]
fn the_formatter_keeps_a_was_with_its_declaration() {
    let messy = "@was ('a/b') in None\n@was( a,b )  global c=0\nstruct S { @was(x) y:int, @was(none) z:int }\n\
        @was('a/b'.G)\nfunction F(@was(p) q:int) { for (@was(i) j in 0..q) { yield } }\n";
    let clean = "@was('a/b') in None\n@was(a, b) global c = 0\nstruct S { @was(x) y: int, @was(none) z: int }\n\
        @was('a/b'.G)\nfunction F(@was(p) q: int) { for (@was(i) j in 0..q) { yield } }\n";
    let project = Project::with(&[("a.wait", messy)]);
    project.run("fmt a.wait").exits(0);
    assert_eq!(project.read("a.wait"), clean);
    project.run("check a.wait").exits(0);
}
