waitscript::script! {
    handle Entity
    scope Trigger { handler OnEnter(who: Entity) }

    script trap in Trigger {
        function OnEnter(who: int) { print(who) }
    }
}

fn main() {}
