//! Gives saved handles the ids that the game has for them now.

use crate::{
    HashMap, Owner,
    report::reason::{Cause, Reason},
    scheduler::OwnerKey,
    support::Catalog,
};
use alloc::{collections::BTreeMap, format, vec::Vec};

/// What has become of a saved handle, for [`restore_mapped`](crate::Runtime::restore_mapped).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mapped {
    /// Its object has this handle now.
    To(Owner),
    /// Its object is gone. Whatever held it holds this stand-in, which should name no object and is retired.
    Gone(Owner),
}

pub struct Handles<'a> {
    catalog: &'a Catalog,
    map: &'a mut dyn FnMut(Owner) -> Mapped,
    /// The saved id of each owner. The first that is mapped to an id keeps it.
    saved_ids: HashMap<OwnerKey, u64>,
    /// The owners so far, until one gets another id. Before that no two can merge, so none need be searched for.
    unmoved: Option<Vec<OwnerKey>>,
    /// The stand-ins that own something, each with the reason to report.
    pub gone: BTreeMap<OwnerKey, Reason>,
}

impl<'a> Handles<'a> {
    pub fn new(catalog: &'a Catalog, map: &'a mut dyn FnMut(Owner) -> Mapped) -> Self {
        Self { catalog, map, saved_ids: HashMap::default(), unmoved: Some(Vec::new()), gone: BTreeMap::new() }
    }

    /// The saved id of the first owner that was mapped to this one.
    fn claim(&mut self, now: OwnerKey, saved_id: u64) -> u64 {
        if let Some(unmoved) = self.unmoved.as_mut().filter(|_| now.id == saved_id) {
            unmoved.push(now);
            return saved_id;
        }
        self.saved_ids.extend(self.unmoved.take().into_iter().flatten().map(|owner| (owner, owner.id)));
        *self.saved_ids.entry(now).or_insert(saved_id)
    }

    fn public(&self, OwnerKey { kind, id }: OwnerKey) -> Owner {
        Owner { handle: self.catalog.handles[usize::from(kind)], id }
    }

    /// Any number of handles that are mere values may become one.
    pub fn value(&mut self, saved: OwnerKey) -> u64 {
        let saved = self.public(saved);
        let (Mapped::To(now) | Mapped::Gone(now)) = (self.map)(saved);
        now.id
    }

    /// Two owners may not, or they would share their `state` and cover each other's scripts.
    pub fn owner(&mut self, saved: OwnerKey) -> Result<OwnerKey, Reason> {
        let was = self.public(saved);
        let mapped @ (Mapped::To(now) | Mapped::Gone(now)) = (self.map)(was);
        let key = OwnerKey { id: now.id, ..saved };
        let first = Owner { id: self.claim(key, was.id), ..was };
        let is_gone = || Cause::OwnerGone.because(format!("its owner, saved as {was}, is gone"));
        match mapped {
            Mapped::To(_) if first == was => Ok(key),
            Mapped::To(_) => {
                Err(Cause::OwnersMerged.because(format!("its owner {was} is mapped to {now}, as {first} is")))
            }
            Mapped::Gone(_) if first == was => {
                self.gone.entry(key).or_insert_with(is_gone);
                Ok(key)
            }
            Mapped::Gone(_) => Err(is_gone()),
        }
    }
}
