//! Decides which machines are held inline and which on the heap.

use super::ir::{Machine, RegionId, Size, StateKind, Suspension};
use crate::program::{ActionKind, FunctionId, Program, Type, Wait};

/// Every script's slot is this large and a tag, so a larger machine is boxed.
const LARGEST_INLINE_ROOT: usize = 32;
/// A caller is as large as its largest callee, and with branches as their sum.
const LARGEST_INLINE_CALLEE: usize = 128;
/// Deeper types would overflow rustc's checks for `Send` and `Sync`.
const DEEPEST_INLINE_CALLEE: usize = 16;

pub fn boxes_root(machine: &Machine) -> bool {
    machine.size.bytes > LARGEST_INLINE_ROOT
}

pub fn boxes_callee(program: &Program, machines: &[Machine], caller: FunctionId, callee: FunctionId) -> bool {
    let (size, order) = (machines[callee].size, |function: FunctionId| program.functions[function].flow.order);
    order(caller) == order(callee) || size.bytes > LARGEST_INLINE_CALLEE || size.depth > DEEPEST_INLINE_CALLEE
}

fn plain(bytes: usize, align: usize) -> Size {
    Size { bytes, align, depth: 0, unwinds: false, is_copy: true }
}

/// Rust orders a struct's fields so that there is padding only at the end.
fn side_by_side(parts: impl IntoIterator<Item = Size>) -> Size {
    let all =
        parts.into_iter().fold(plain(0, 1), |all, part| Size { bytes: all.bytes + part.bytes, ..largest(all, part) });
    Size { bytes: all.bytes.next_multiple_of(all.align), ..all }
}

fn largest(a: Size, b: Size) -> Size {
    Size {
        bytes: a.bytes.max(b.bytes),
        align: a.align.max(b.align),
        depth: a.depth.max(b.depth),
        unwinds: a.unwinds || b.unwinds,
        is_copy: a.is_copy && b.is_copy,
    }
}

fn tag(variants: usize) -> Size {
    if variants < 256 { plain(1, 1) } else { plain(4, 4) }
}

pub fn measure(program: &Program, machines: &mut [Machine], id: FunctionId) {
    // A branch comes after the region that holds it.
    for region in (0..machines[id].regions.len()).rev() {
        machines[id].regions[region].size = of_region(program, machines, id, region);
    }
    let (function, machine) = (&program.functions[id], &machines[id]);
    let held =
        if function.flow.waits { machine.fields.clone() } else { (0..function.signature.parameters.len()).collect() };
    let vars = side_by_side(
        held.into_iter()
            .map(|local| of_type(program, &machine.locals[local].ty))
            .chain([plain(machine.defers.len(), 1)]),
    );
    let size = side_by_side([vars, if function.flow.waits { machine.regions[0].size } else { plain(0, 1) }]);
    machines[id].size = Size { depth: size.depth + 1, unwinds: size.unwinds || function.flow.catches, ..size };
}

fn of_region(program: &Program, machines: &[Machine], function: FunctionId, region: RegionId) -> Size {
    let machine = &machines[function];
    let states = &machine.regions[region].states;
    let held = states.iter().map(|&state| {
        let StateKind::Wait(wait) = machine.states[state].kind else { return plain(0, 1) };
        match &machine.waits[wait].kind {
            Suspension::Fork { branches, .. } => {
                side_by_side(branches.iter().map(|&branch| machine.regions[branch].size))
            }
            Suspension::Action(action) => match action.kind {
                ActionKind::Call(callee) if boxes_callee(program, machines, function, callee) => {
                    Size { unwinds: true, is_copy: false, ..plain(16, 8) }
                }
                ActionKind::Call(callee) => machines[callee].size,
                ActionKind::Wait(Wait::Yield | Wait::Forever) => plain(0, 1),
                ActionKind::Wait(Wait::Frames | Wait::Seconds) => plain(8, 8),
                _ => Size { unwinds: true, ..plain(4, 4) },
            },
        }
    });
    let size = side_by_side([held.fold(plain(0, 1), largest), tag(states.len())]);
    Size { depth: size.depth + 1, unwinds: size.unwinds || !machine.regions[region].defers.is_empty(), ..size }
}

fn of_type(program: &Program, ty: &Type) -> Size {
    let size = match ty {
        Type::Bool => plain(1, 1),
        Type::Enum(named) => tag(program.types[*named].variants.len()),
        Type::Listener(_) => plain(4, 4),
        Type::Vec2 => plain(8, 4),
        Type::Vec3 => plain(12, 4),
        Type::Text => plain(16, 8),
        Type::Struct(named) => side_by_side(program.fields_of(*named).iter().map(|field| of_type(program, &field.ty))),
        Type::Optional(inner) => side_by_side([of_type(program, inner), tag(2)]),
        _ => plain(8, 8),
    };
    Size { is_copy: ty.is_copy(), ..size }
}
