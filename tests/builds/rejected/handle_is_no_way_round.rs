waitscript::script! {
    handle Actor
    handle Button
    scope Entity { this: Actor  function Kill()  wait function Walk()  shared function Name() -> string }
    scope UI { this: Button }

    script body in Entity { function Secret() { Kill() } }

    script panel in UI {
        function Show(actor: Actor) {
            print(actor.Name())
            actor.Kill()
            actor.Walk()
            spawn actor.Walk()
            Walk() as actor
            actor.Secret()
            print(this.Name())
            Attach(actor, "panel")
        }
    }
}

fn main() {}
