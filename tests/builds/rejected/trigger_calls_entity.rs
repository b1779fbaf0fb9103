waitscript::script! {
    scope Game { }
    scope Entity : Game { function DropItem(item: string) }
    scope Trigger : Game { }

    script trap in Trigger { DropItem("Ore") }
}

fn main() {}
