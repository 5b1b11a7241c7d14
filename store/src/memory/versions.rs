//! A document's named versions, in the order of their names.

use std::{collections::BTreeMap, ops::Bound, sync::Arc};

use annals_model::{NamedVersion, Page, PageRequest, VersionInfo, VersionName};

use crate::storage::Named;

#[derive(Clone, Default)]
pub(super) struct Versions(BTreeMap<VersionName, Arc<NamedVersion>>);

impl Versions {
    pub fn get(&self, name: &VersionName) -> Option<&NamedVersion> {
        self.0.get(name).map(Arc::as_ref)
    }

    pub fn after(&self, name: Option<&VersionName>) -> impl Iterator<Item = &NamedVersion> {
        let start = name.map_or(Bound::Unbounded, Bound::Excluded);
        self.0.range::<VersionName, _>((start, Bound::Unbounded)).map(|(_, it)| it.as_ref())
    }

    pub fn page(&self, page: PageRequest<VersionName>) -> Page<VersionInfo, VersionName> {
        let listed = self.after(page.after.as_ref()).map(NamedVersion::info);
        Page::cut(listed, page.limit, |version| version.name.clone())
    }

    pub fn save(&mut self, version: NamedVersion) -> Named {
        if let Some(stored) = self.get(&version.name).filter(|stored| stored.seq == version.seq) {
            return Named { version: stored.info(), is_new: false };
        }
        let info = version.info();
        let is_new = self.0.insert(info.name.clone(), Arc::new(version)).is_none();
        Named { version: info, is_new }
    }

    pub fn delete(&mut self, name: &VersionName) {
        self.0.remove(name);
    }
}
