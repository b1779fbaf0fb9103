//! Decides which hot machines are held inline and which on the heap. It always runs, and runs last.

use crate::hir::{ActionKind, FunctionId, Program, Type, Wait};
use crate::ir::{Machine, RegionId, Size, StateKind, Suspension};

/// Every script's slot is this large, with a tag of four bytes. A machine that does not fit is boxed.
const SLOT: usize = 64;
/// A caller is as large as its largest callee, and with branches as their sum.
const LARGEST_INLINE_CALLEE: usize = 128;
/// Deeper types would overflow rustc's checks for `Send` and `Sync`.
const DEEPEST_INLINE_CALLEE: usize = 16;

pub fn boxes_root(machine: &Machine) -> bool {
    in_order([plain(4, 4), machine.size]).bytes > SLOT
}

/// Whether its variables are stored without alignment, so that no tag around them needs padding. Numbers are never
/// borrowed where they lie, and an enum of one byte may be borrowed anywhere.
pub fn packs_variables(program: &Program, machine: &Machine) -> bool {
    machine.fields.iter().map(|&local| &machine.locals[local].ty).all(|ty| {
        matches!(ty, Type::Int | Type::Float | Type::Bool)
            || matches!(ty, Type::Enum(_)) && of_type(program, ty).align == 1
    })
}

pub fn boxes_callee(callee: &Machine) -> bool {
    !callee.is_hot || callee.size.bytes > LARGEST_INLINE_CALLEE || callee.size.depth > DEEPEST_INLINE_CALLEE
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

/// As `repr(C)` lays out a struct, and an enum with a tag of its own each variant.
fn in_order(parts: impl IntoIterator<Item = Size>) -> Size {
    let place = |all: Size, part: Size| Size {
        bytes: all.bytes.next_multiple_of(part.align) + part.bytes,
        ..largest(all, part)
    };
    side_by_side([parts.into_iter().fold(plain(0, 1), place)])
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

pub fn run(program: &Program, machines: &mut [Machine]) {
    for id in program.callees_first() {
        if machines[id].is_hot && program.functions[id].flow.waits {
            measure(program, machines, id);
        }
    }
}

fn measure(program: &Program, machines: &mut [Machine], id: FunctionId) {
    // A branch comes after the region that holds it.
    for region in machines[id].regions.ids().rev() {
        machines[id].regions[region].size = of_region(machines, id, region);
    }
    let (function, machine) = (&program.functions[id], &machines[id]);
    let of_local = |local: usize| of_type(program, &machine.locals[local].ty);
    let is_packed = packs_variables(program, machine);
    let align = |size: Size| if is_packed { Size { align: 1, ..size } } else { size };
    let variables = machine.fields.iter().map(|&local| align(of_local(local)));
    let size = in_order([
        machine.regions[RegionId::BODY].size,
        side_by_side(variables.chain([plain(machine.defers.len(), 1)])),
    ]);
    machines[id].size = Size { depth: size.depth + 1, unwinds: size.unwinds || function.flow.catches, ..size };
}

fn of_region(machines: &[Machine], function: FunctionId, region: RegionId) -> Size {
    let machine = &machines[function];
    let (states, has_defers) = (&machine.regions[region].states, !machine.regions[region].defers.is_empty());
    let tag = plain(1, 1);
    let variants = states.iter().map(|&state| {
        let StateKind::Wait(wait) = machine.states[state].kind else { return tag };
        let held = match &machine.waits[wait].kind {
            Suspension::Fork { branches, .. } => {
                return in_order([tag].into_iter().chain(branches.iter().map(|&branch| machine.regions[branch].size)));
            }
            Suspension::Action(action) => match action.kind {
                ActionKind::Call(callee) if boxes_callee(&machines[callee]) => {
                    Size { unwinds: true, is_copy: false, ..plain(16, 8) }
                }
                ActionKind::Call(callee) => machines[callee].size,
                ActionKind::Wait(Wait::Yield | Wait::Forever) => plain(0, 1),
                ActionKind::Wait(Wait::Frames | Wait::Seconds) => plain(8, 1),
                _ => Size { unwinds: true, ..plain(4, 4) },
            },
        };
        in_order([tag, held])
    });
    let size = side_by_side([variants.fold(tag, largest)]);
    Size { depth: size.depth + 1, unwinds: size.unwinds || has_defers, ..size }
}

fn of_type(program: &Program, ty: &Type) -> Size {
    let size = match ty {
        Type::Bool => plain(1, 1),
        Type::Enum(named) => tag(program.types[*named].variants.len()),
        Type::Listener(_) => plain(4, 4),
        Type::Vec2 => plain(8, 4),
        Type::Vec3 => plain(12, 4),
        Type::Text | Type::Line => plain(16, 8),
        Type::Tagged(named) => {
            let (declared, of_field) =
                (&program.types[*named], |field: usize| of_type(program, &program.fields[field].ty));
            let variants =
                (0..declared.variants.len()).map(|variant| side_by_side(declared.fields_of(variant).map(of_field)));
            in_order([tag(declared.variants.len()), variants.fold(plain(0, 1), largest)])
        }
        Type::Struct(named) => side_by_side(program.fields_of(*named).iter().map(|field| of_type(program, &field.ty))),
        Type::Optional(inner) => side_by_side([of_type(program, inner), tag(2)]),
        Type::Int | Type::Float | Type::Task | Type::Rng | Type::Handle(_) | Type::List(_) | Type::Map(_) => {
            plain(8, 8)
        }
        Type::Nothing | Type::Unknown | Type::Error => plain(8, 8),
    };
    Size { is_copy: ty.is_copy(), ..size }
}
