//! Compiles for the interpreter, and takes from the previous compilation each function that an edit cannot have changed.
//! The result is the same as without it.

mod ids;
mod matching;

use crate::{
    check::{self, Effects},
    diagnostic::Diagnostics,
    hashing::{hash_bytes, mix},
    hir::{Function, FunctionId, Local, Program},
    ir::Machine,
    lower::lower_rest,
    lowered::Lowered,
    outline::{self, Draft},
    releases::{self, Resolve},
    resolve::{self, Resolved},
    sources::{Release, Sources},
    syntax::{File, Trees},
    threads::{FUNCTIONS_FOR_A_THREAD, map_shared, share_out},
};
use ids::{Id, Ids};
use matching::Renumbering;
use std::sync::{Arc, Mutex};

/// A compiled program, with what the next compilation needs of it.
pub struct Memo {
    pub lowered: Arc<Lowered>,
    pub trees: Trees,
    /// Today's scripts and each release, compiled alone, by the fingerprint of their files.
    versions: Vec<(u64, Arc<Lowered>)>,
    /// By function.
    pieces: Vec<Piece>,
    /// By field: what outlines know of its value.
    values: Vec<u64>,
}

impl Memo {
    /// The variables, constants and fields that a function uses.
    pub fn fields_in(&self, function: FunctionId) -> impl Iterator<Item = usize> {
        self.pieces[function].mentions.iter().filter(|(kind, _)| *kind == Id::Field).map(|&(_, field)| field)
    }
}

#[derive(Clone)]
struct Piece {
    effects: Arc<Effects>,
    draft: Arc<Draft>,
    /// The declarations that the function refers to.
    mentions: Arc<[(Id, usize)]>,
}

#[derive(Clone, Copy)]
pub struct Earlier<'a> {
    pub sources: &'a Sources,
    pub memo: &'a Memo,
    /// That of the scripts which are kept because they are running.
    pub running: Option<&'a Memo>,
}

struct Taken {
    was: FunctionId,
    piece: Piece,
    machine: Arc<Machine>,
    locals: Vec<Local>,
}

pub struct Compiler<'a> {
    pub sources: &'a Sources,
    pub files: &'a [Arc<File>],
    pub earlier: Option<Earlier<'a>>,
    /// Whether reading or parsing has found an error. What was repaired can be checked, but not lowered.
    pub is_broken: bool,
}

impl<'a> Compiler<'a> {
    pub fn compile(&self, diagnostics: &mut Diagnostics) -> Option<Memo> {
        let (sources, all) = (self.sources, self.sources.ids().collect::<Vec<_>>());
        if sources.releases().is_empty() {
            let memo = self.program(&|own| resolve::resolve(sources, self.files, own), diagnostics)?;
            return Some(Memo { versions: vec![(self.fingerprint(&all), memo.lowered.clone())], ..memo });
        }
        let versions = Mutex::new(Vec::new());
        // A version that is known gives no diagnostics, and has other ids for its files. Only running code can do with that.
        let version = |files: &[u32], release: &Release, own: &mut Diagnostics| {
            let memos = self.earlier.iter().flat_map(|earlier| earlier.running.into_iter().chain([earlier.memo]));
            let (key, mut known) = (self.fingerprint(files), memos.flat_map(|memo| &memo.versions));
            let lowered = match known.find(|(other, _)| *other == key && release.running.is_some()) {
                Some((_, lowered)) => lowered.clone(),
                None => self.program(&|own| resolve::resolve_files(sources, files, self.files, own), own)?.lowered,
            };
            versions.lock().ok()?.push((key, lowered.clone()));
            Some(lowered)
        };
        let today = version(&all, &sources.releases()[0], diagnostics).filter(|_| !diagnostics.has_errors())?;
        let lower = |release: &Release, own: &mut Diagnostics| version(&release.files, release, own);
        let finish = |resolve: Resolve<'_, 'a>, own: &mut Diagnostics| self.program(resolve, own);
        let memo = releases::keep(sources, self.files, &today, lower, finish, diagnostics)?;
        Some(Memo { versions: versions.into_inner().ok()?, ..memo })
    }

    fn fingerprint(&self, files: &[u32]) -> u64 {
        let files = files.iter().map(|&id| self.sources.file(id));
        let texts = files.flat_map(|file| file.segments.iter().chain([&file.text]));
        texts.fold(0, |all, text| mix(all, hash_bytes(text.as_bytes())))
    }

    /// Whether a function waits, and the like, is known only after checking. So a try may find that it has taken functions
    /// which depend on such a change, and the next leaves those out.
    fn program(&self, resolve: Resolve<'_, 'a>, diagnostics: &mut Diagnostics) -> Option<Memo> {
        let mut stale = Vec::new();
        for earlier in [self.earlier, self.earlier, None] {
            let (mut own, known) = (Diagnostics::default(), stale.len());
            let compiled = self.attempt(resolve(&mut own), earlier, &mut stale, &mut own);
            if stale.len() == known {
                diagnostics.absorb(own);
                return compiled;
            }
            stale.sort_unstable();
        }
        unreachable!("the last try takes nothing")
    }

    fn attempt(
        &self,
        mut resolved: Resolved<'a>,
        earlier: Option<Earlier<'_>>,
        stale: &mut Vec<FunctionId>,
        diagnostics: &mut Diagnostics,
    ) -> Option<Memo> {
        resolved.program.has_debug_points = true;
        let (mut taken, mut renumbering) = (Vec::new(), None);
        let take_unchanged = |program: &mut Program| {
            renumbering = earlier.and_then(|earlier| Renumbering::between(earlier, self, program));
            let Some((earlier, renumbering)) = earlier.zip(renumbering.as_ref()) else { return Vec::new() };
            taken = share_out(program.functions.len(), FUNCTIONS_FOR_A_THREAD, || {
                |id| {
                    take(earlier, renumbering, renumbering.unchanged[id].filter(|_| stale.binary_search(&id).is_err())?)
                }
            });
            let fill = |(function, taken): (&mut Function, &mut Option<Taken>)| {
                let Taken { was, piece, locals, .. } = taken.as_mut()?;
                let old = &earlier.memo.lowered.program.functions[*was];
                (function.locals, function.fingerprint) = (std::mem::take(locals), old.fingerprint);
                function.debug_points = old.debug_points.clone();
                Some(piece.effects.clone())
            };
            program.functions.iter_mut().zip(&mut taken).map(fill).collect()
        };
        let (mut program, effects) = check::check_rest(self.files, resolved, take_unchanged, diagnostics);
        if self.is_broken || diagnostics.has_errors() {
            return None;
        }
        let of = |id: FunctionId| taken.get(id).and_then(Option::as_ref);
        let drafts = outline::draft(&program, &|id| Some(of(id)?.piece.draft.clone()));
        let mut machines = lower_rest(&mut program, &|id| Some(of(id)?.machine.clone()));
        if let Some((earlier, renumbering)) = earlier.zip(renumbering) {
            let is_alike = |&(kind, old): &(Id, usize)| match (kind, renumbering.of(kind, old)) {
                (Id::Function, Some(new)) => {
                    let (was, is) = (earlier.memo.lowered.program.functions[old].flow, program.functions[new].flow);
                    (was.waits, was.recursive, was.catches) == (is.waits, is.recursive, is.catches)
                        && earlier.memo.lowered.machines[old].ends_turn == machines[new].ends_turn
                }
                (Id::Field, Some(new)) => earlier.memo.values[old] == drafts.values[new],
                _ => true,
            };
            let holds = |was| is_alike(&(Id::Function, was)) && earlier.memo.pieces[was].mentions.iter().all(is_alike);
            let known = stale.len();
            stale.extend((0..machines.len()).filter(|&id| of(id).is_some_and(|taken| !holds(taken.was))));
            if stale.len() > known {
                return None;
            }
        }
        let outlines = drafts.finish(&program, &machines);
        let parts = effects.into_iter().zip(drafts.drafts).zip(&mut machines).zip(&mut program.functions).enumerate();
        let pieces =
            map_shared(parts, FUNCTIONS_FOR_A_THREAD, |(id, (((mut effects, mut draft), machine), function))| {
                of(id).map(|taken| taken.piece.clone()).unwrap_or_else(|| {
                    let mut mentions = Vec::new();
                    let all = (&mut effects, &mut draft, machine, &mut function.locals);
                    { all }.each_id(&mut |kind, id| mentions.push((kind, *id)));
                    mentions.sort_unstable();
                    mentions.dedup();
                    Piece { effects, draft, mentions: mentions.into() }
                })
            });
        let lowered = Arc::new(Lowered::new(self.sources, program, machines, outlines));
        Some(Memo { lowered, trees: Trees(self.files.into()), versions: Vec::new(), pieces, values: drafts.values })
    }
}

/// Shares what needs no new ids.
fn take(earlier: Earlier<'_>, renumbering: &Renumbering, was: FunctionId) -> Option<Taken> {
    let (function, old) = (&earlier.memo.lowered.program.functions[was], &earlier.memo.pieces[was]);
    // What a recursion costs depends on the order of its functions.
    if old.effects.has_remarks() || function.flow.recursive {
        return None;
    }
    let renumber = |&(kind, id): &(Id, usize)| Some((kind, renumbering.of(kind, id)?));
    let piece = Piece { mentions: old.mentions.iter().map(renumber).collect::<Option<_>>()?, ..old.clone() };
    let mut taken =
        Taken { was, piece, machine: earlier.memo.lowered.machines[was].clone(), locals: function.locals.clone() };
    if taken.piece.mentions != old.mentions {
        let Taken { piece: Piece { effects, draft, .. }, machine, locals, .. } = &mut taken;
        (effects, draft, machine, locals).each_id(&mut |kind, id| *id = renumbering.of(kind, *id).unwrap_or(*id));
    }
    Some(taken)
}
