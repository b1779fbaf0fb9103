mod properties;

use crate::project::Project;

const MESSY: &str = "\n\n// Top.
in   Game ;
scope Npc:Game{this:Npc;handler once OnTalk( );wait function Ask(a:[int?]?,b:int=-1)->int?}
struct Loot{item:string,
/// How many.
count:int=1}
enum Mood{Calm,Angry,}



function F(x:int)->bool{   // Why.

\tif(x>0&&!Done()){return x==1?true:false}else if(x< -1){
yield;yield
}else{ a=1;b=a- - -1 }
    for(i in 0 .. x){ }
  race{ WaitFor(Hit,target:this) }or{
  @offer
  Say( 'a  {x+1}' ,mood:x>1?[1][0]:2 )      // Aligned.
  // Last.

  }
  total=Sum(1,
  [2,
  3],
  /* four */ 4
  )+
  5
  switch(x){case 1,2{ break }default{ xs [0] . y+=1 }}
  var m:[int:[int:int]]=[1:[ : ],2:[3:x>1?4:5]]
  var v=m.Get(1)?.Keys().Map(k=>k*2) else{return false}
  @all for(k,y in m){for(i in 9..=0 by-2){break @all}}
  choose Menu(1){option $yes   'Yes'if(x>0)once{jump F(0)}
  @no option $'No' {once{yield}else{skippable(Hit){yield}}}
  else{ }}
  return-x>0
}
/* The\n   end. */";

const TIDY: &str = "// Top.
in Game
scope Npc : Game { this: Npc  handler once OnTalk()  wait function Ask(a: [int?]?, b: int = -1) -> int? }
struct Loot
{
    item: string,
    /// How many.
    count: int = 1
}
enum Mood { Calm, Angry, }

function F(x: int) -> bool
{   // Why.

    if (x > 0 && !Done()) { return x == 1 ? true : false }
    else if (x < -1)
    {
        yield
        yield
    }
    else { a = 1  b = a - - -1 }
    for (i in 0..x) { }
    race { WaitFor(Hit, target: this) }
    or
    {
        @offer Say('a  {x+1}', mood: x > 1 ? [1][0] : 2)      // Aligned.
        // Last.
    }
    total = Sum(1,
        [2,
            3],
        /* four */ 4
    ) +
        5
    switch (x) { case 1, 2 { break } default { xs[0].y += 1 } }
    var m: [int: [int: int]] = [1: [:], 2: [3: x > 1 ? 4 : 5]]
    var v = m.Get(1)?.Keys().Map(k => k * 2) else { return false }
    @all for (k, y in m) { for (i in 9..=0 by -2) { break @all } }
    choose Menu(1)
    {
        option $yes 'Yes' if (x > 0) once { jump F(0) }
        @no option $'No' { once { yield } else { skippable (Hit) { yield } } }
        else { }
    }
    return -x > 0
}
/* The\n   end. */\n";

#[test]
fn there_is_one_style_and_files_keep_their_endings_and_mark() {
    for (mark, ending) in [("", "\n"), ("\u{feff}", "\r\n"), ("", "\r")] {
        let saved = |text: &str| mark.to_owned() + &text.replace('\n', ending);
        let project =
            Project::with(&[("a b/messy.wait", &saved(MESSY)), ("tidy.WAIT", &saved(TIDY)), ("empty.wait", "")]);
        let checked = project.run("fmt . --check").exits(1).tells("would change 1 of 3 files");
        assert_eq!((checked.stdout.trim(), project.read("a b/messy.wait")), ("a b/messy.wait", saved(MESSY)));
        project.run("fmt .").exits(0);
        assert_eq!(project.read("a b/messy.wait"), saved(TIDY));
        project.run("fmt . --check").exits(0);
    }
}

#[test]
fn the_examples_of_the_project_are_in_that_style() {
    let project = Project::with(&[]);
    let folders =
        ["examples/mine/scripts", "cli/template/scripts"].map(|folder| crate::project::checkout().join(folder));
    crate::project::Ran::of(project.command("fmt --check").args(folders)).exits(0);
}

#[test]
fn a_file_that_cannot_be_formatted_is_left_alone_and_the_others_are_not() {
    let project = Project::with(&[("broken.wait", "x=(1"), ("locked.wait", "x=1"), ("z.wait", "x=undeclared")]);
    project.write("latin.wait", b"x='\xe9'");
    let mut permissions = project.path("locked.wait").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(project.path("locked.wait"), permissions).unwrap();
    project.run("fmt .").exits(1).tells("`broken.wait` was left").tells("it is read-only").tells("is not UTF-8");
    assert_eq!(
        ["broken", "locked", "z"].map(|name| project.read(&format!("{name}.wait"))),
        ["x=(1", "x=1", "x = undeclared\n"]
    );
    assert_eq!(project.path("").read_dir().unwrap().count(), 4);
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_a_file_keeps_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = Project::with(&[("real.wait", "x=1")]);
    std::fs::set_permissions(project.path("real.wait"), PermissionsExt::from_mode(0o664)).unwrap();
    symlink("real.wait", project.path("link.wait")).unwrap();
    project.run("fmt link.wait").exits(0);
    assert!(project.path("link.wait").is_symlink());
    let mode = project.path("real.wait").metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!((&*project.read("real.wait"), mode), ("x = 1\n", 0o664));
}

#[test]
fn the_semicolon_after_a_loops_label_stays_where_it_is_needed() {
    let project =
        Project::with(&[("a.wait", "@a while (true) { yield  if (true) { break @a; } continue @a; print(1) }\n")]);
    project.run("fmt a.wait").exits(0);
    assert_eq!(project.read("a.wait"), "@a while (true) { yield  if (true) { break @a }  continue @a;  print(1) }\n");
}
