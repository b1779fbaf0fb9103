//! Carries globals and `state` over. One that does not fit gets its first value again, and is reported.

use super::{
    format::{self, Atom, Declared, Saved},
    pool::{parts_of, small_value},
    values::{Converter, renamed},
};
use crate::{
    LostValue,
    node::Fields,
    report::reason::{Cause, Reason, damaged},
    scheduler::OwnerKey,
    state::{NO_ROW, States},
    tables::{Field, GLOBALS, KEPT_HOME, first_mark, first_values},
};
use alloc::{collections::BTreeMap, format, vec::Vec};
use core::cell::RefCell;
use waitscript_core::{
    Twins, Value,
    patching::{Former, Home, Variables, was_line},
};

/// No first value holds more values than this.
const LARGEST_FIRST: u32 = 1 << 21;

/// The file that has a saved file's `state` now, and whether it is known only by the functions that went there.
pub type FileNow = Option<(u32, bool)>;

/// What becomes of a saved variable.
enum Fate {
    Goes(Home),
    /// Nothing has taken its place.
    Ends,
    Lost(Reason),
}

/// A saved variable, with what is the same for all its owners.
struct Carried<'a, 'f> {
    declared: Declared,
    old: &'a format::Field,
    fate: &'f Fate,
    /// If no script assigns it: those of the first values that it may still have, and that the patch has changed.
    outdated_marks: Vec<(u64, u32)>,
    /// Whether the patch has given it another first value.
    has_new_first: bool,
}

struct Carrier<'c, 'a> {
    converter: &'c mut Converter<'a>,
    states: &'c mut States,
    twins: &'c RefCell<Twins>,
    globals: Vec<Value>,
    /// The row that is being filled: its file and owner, and its values.
    open: Option<(u32, OwnerKey)>,
    row: Vec<Value>,
}

/// Gives the globals. `files` is by saved file.
pub fn carry<'a>(
    converter: &mut Converter<'a>,
    saved: &'a Saved<'a>,
    files: &[FileNow],
    (states, twins): (&mut States, &RefCell<Twins>),
    mut lost: impl FnMut(Declared, LostValue),
) -> Value {
    let (catalog, fates) = (converter.catalog, fates(converter, saved, files));
    let more = &saved.schema.more;
    let carried = |declared, old| {
        let fate = &fates[&declared];
        let new = if let Fate::Goes(home) = fate { Some(home.field(catalog)) } else { None };
        let marks = |new: &Field| {
            let marks = more.first_marks.get(&declared).map_or(&*new.earlier_marks, core::slice::from_ref);
            marks.iter().copied().filter(|&mark| !new.is_assigned && mark != new.first_mark).collect()
        };
        let has_new_first = more.first_marks.get(&declared).zip(new).is_some_and(|(&was, new)| was != new.first_mark);
        Carried { declared, old, fate, outdated_marks: new.map(marks).unwrap_or_default(), has_new_first }
    };
    let globals = first_values(&catalog.globals).parts().to_vec();
    states.index.expect_owners(saved.states.iter().map(|file| file.owners.len()).max().unwrap_or(0));
    let mut carrier = Carrier { converter, states, twins, globals, open: None, row: Vec::new() };
    for (index, (field, atoms)) in (0..).zip(&saved.globals) {
        if let Err(reason) = carrier.variable(&carried(Declared::Global(index), field), atoms, OwnerKey::NOBODY, false)
        {
            lost(Declared::Global(index), LostValue { what: format!("global `{}`", field.name), owner: None, reason });
        }
    }
    for (file, state) in (0..).zip(&saved.states) {
        let all: Vec<_> =
            (0..).zip(&state.fields).map(|(index, it)| carried(Declared::State(file, index), it)).collect();
        let is_gone = files[file as usize].is_none()
            && !state.script.starts_with(KEPT_HOME)
            && all.iter().all(|it| matches!(it.fate, Fate::Ends));
        for (old_owner, atoms) in &state.owners {
            let owner = carrier.converter.owner(*old_owner);
            let public = owner.as_ref().ok().and_then(|owner| owner.public(catalog));
            let parts = parts_of(atoms).filter(|parts| parts.len() == state.fields.len()).ok_or_else(damaged);
            match if is_gone { Err(file_removed()) } else { owner.and_then(|owner| Ok((owner, parts?))) } {
                Err(reason) => lost(
                    Declared::State(file, 0),
                    LostValue { what: format!("the state of `{}`", state.script), owner: public, reason },
                ),
                Ok((owner, parts)) => all.iter().zip(parts).for_each(|(variable, atoms)| {
                    let is_pinned = more.pinned.contains(&(variable.declared, *old_owner));
                    if let Err(reason) = carrier.variable(variable, atoms, owner, is_pinned) {
                        let what = format!("state `{}` of `{}`", variable.old.name, state.script);
                        lost(variable.declared, LostValue { what, owner: public, reason });
                    }
                }),
            }
        }
    }
    carrier.close_row();
    Value::List(carrier.globals.into())
}

fn file_removed() -> Reason {
    Cause::FileRemoved.because("its file no longer exists")
}

fn fates(converter: &Converter<'_>, saved: &Saved, files: &[FileNow]) -> BTreeMap<Declared, Fate> {
    let catalog = converter.catalog;
    let globals = (0..)
        .zip(&saved.globals)
        .map(|(index, (field, _))| (Declared::Global(index), field, GLOBALS, Some(GLOBALS), false));
    let states = (0..).zip(saved.states.iter().zip(files)).flat_map(|(file, (state, now))| {
        let home = now
            .map(|(file, _)| &*catalog.file(file).name)
            .or(Some(&*state.script).filter(|it| it.starts_with(KEPT_HOME)));
        let is_guest = now.is_some_and(|(_, by_functions)| by_functions);
        (0..)
            .zip(&state.fields)
            .map(move |(index, field)| (Declared::State(file, index), field, &*state.script, home, is_guest))
    });
    // Where files have come together, the one that kept its name keeps its variables.
    let mut all: Vec<_> = globals.chain(states).collect();
    all.sort_by_key(|&(_, _, home, home_now, _)| Some(home) != home_now);
    let former = |&(declared, field, home, home_now, _): &(_, _, _, _, _)| {
        let field: &format::Field = field;
        Former { name: (home, &*field.name), home_now, marker: saved.schema.marker(declared) }
    };
    let formers: Vec<_> = all.iter().map(former).collect();
    let variables = Variables::succeed(&formers, catalog);
    let fate =
        |(index, &(declared, field, .., is_guest)): (usize, &(Declared, &format::Field, &str, Option<&str>, bool))| {
            let old = formers[index];
            let has_namesake = || {
                catalog.file_named(old.home_now?).filter(|&it| {
                    catalog.file(it).state.iter().any(|it| it.name == *field.name && it.was.marker() == 0)
                })
            };
            let fate = match (
                variables.suspect(index, old, catalog, |new| converter.fits(&field.kind, &new.ty)),
                variables.heirs[index],
            ) {
                (Some(new), _) => Fate::Lost(renamed("it", &new.field(catalog).name, &was_line(old, new, catalog))),
                (None, Some(home)) => Fate::Goes(home),
                _ if has_namesake().is_some() => {
                    Fate::Lost(Cause::StateMerged.because("another file's `state` of that name has taken its place"))
                }
                // It may have gone to another file than the functions did.
                _ if is_guest => Fate::Lost(file_removed()),
                _ => Fate::Ends,
            };
            (declared, fate)
        };
    all.iter().enumerate().map(fate).collect()
}

impl<'a> Carrier<'_, 'a> {
    fn variable(
        &mut self,
        variable: &Carried<'a, '_>,
        atoms: &[Atom],
        owner: OwnerKey,
        is_pinned: bool,
    ) -> Result<(), Reason> {
        let (catalog, home) = match variable.fate {
            Fate::Goes(home) => (self.converter.catalog, *home),
            Fate::Ends => return Ok(()),
            Fate::Lost(reason) => return Err(reason.clone()),
        };
        if home.owner(catalog).unwrap_or(OwnerKey::NOBODY.kind) != owner.kind {
            return Err(Cause::OtherOwner.because("it has another kind of owner now"));
        }
        home.file.into_iter().for_each(|file| self.open_row(file, owner));
        let has_it = |&(hash, count): &(u64, u32)| {
            let value = small_value(atoms, &self.converter.schema.more.pool, &mut count.min(LARGEST_FIRST), 0);
            value.and_then(|value| first_mark(&value, count)) == Some((hash, count))
        };
        if is_pinned || !variable.outdated_marks.iter().any(has_it) {
            let values = if home.file.is_some() { &mut self.row } else { &mut self.globals };
            values[home.index] =
                self.converter.convert(atoms, &variable.old.kind, &home.field(catalog).ty, &|| "it".into())?;
            let (field, is_override) = (home.field(catalog), is_pinned || variable.has_new_first);
            if is_override && field.param.is_some() && field.is_first(&values[home.index]) {
                self.states.index.pinned.extend(home.file.map(|file| (owner, file, home.index)));
            }
        }
        Ok(())
    }

    fn open_row(&mut self, file: u32, owner: OwnerKey) {
        if self.open == Some((file, owner)) {
            return;
        }
        self.close_row();
        self.open = Some((file, owner));
        if self.states.index.row_of(owner, file) == NO_ROW {
            let fields = &self.converter.catalog.file(file).state;
            self.row.extend(fields.iter().map(|field| field.first.clone().unwrap_or_default()));
        } else {
            self.row.extend_from_slice(self.states.twin_fields(owner, file, &mut self.twins.borrow_mut()).parts());
        }
    }

    fn close_row(&mut self) {
        if let Some((file, owner)) = self.open.take() {
            self.states.set_fields(owner, file, Fields::new(&self.row, Some(self.twins)));
            self.row.clear();
        }
    }
}
