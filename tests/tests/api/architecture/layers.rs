//! The order of the layers, and what each may define.

use syn::{
    UseTree,
    visit::{self, Visit},
};

use super::sources;

/// The folders of `store/src/postgres/`. Each imports only from those before it.
const LAYERS: [&str; 8] =
    ["db", "log", "audit", "governance", "access", "feed", "reports", "adapter"];

/// What one file names and extends.
#[derive(Default)]
struct Mentions {
    module: Vec<String>,
    /// From the root of the crate, for those that start with `crate`, `super` or `self`.
    paths: Vec<String>,
    /// The types that it gives methods, by themselves or through a trait.
    extended: Vec<String>,
}

impl Mentions {
    fn of(file: &str, source: &str) -> Self {
        let module = file.trim_end_matches(".rs").split('/').filter(|it| *it != "mod");
        let mut found = Self { module: module.map(str::to_owned).collect(), ..Self::default() };
        found.visit_file(&syn::parse_file(source).unwrap());
        found
    }

    fn add(&mut self, segments: &[String]) {
        let mut path = self.module.clone();
        for segment in segments {
            match segment.as_str() {
                "crate" => path.clear(),
                "super" => _ = path.pop(),
                "self" => {}
                _ => path.push(segment.clone()),
            }
        }
        if ["crate", "super", "self"].contains(&segments[0].as_str()) {
            self.paths.push(path.join("::"));
        }
    }

    fn add_tree(&mut self, before: &[String], tree: &UseTree) {
        let with = |name: &syn::Ident| [before, &[name.to_string()]].concat();
        match tree {
            UseTree::Path(it) => self.add_tree(&with(&it.ident), &it.tree),
            UseTree::Name(it) => self.add(&with(&it.ident)),
            UseTree::Rename(it) => self.add(&with(&it.ident)),
            UseTree::Glob(_) => self.add(before),
            UseTree::Group(it) => it.items.iter().for_each(|item| self.add_tree(before, item)),
        }
    }

    fn names(&self, path: &str) -> bool {
        self.paths.iter().any(|it| it == path || it.starts_with(&format!("{path}::")))
    }
}

impl Visit<'_> for Mentions {
    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        self.module.push(item.ident.to_string());
        visit::visit_item_mod(self, item);
        self.module.pop();
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_tree(&[], &item.tree);
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        self.add(&Vec::from_iter(path.segments.iter().map(|it| it.ident.to_string())));
        visit::visit_path(self, path);
    }

    fn visit_item_impl(&mut self, item: &syn::ItemImpl) {
        if let syn::Type::Path(it) = &*item.self_ty {
            self.extended.push(it.path.segments.last().unwrap().ident.to_string());
        }
        visit::visit_item_impl(self, item);
    }
}

/// The rules that one file of `store/src/postgres/` breaks.
fn faults(file: &str, source: &str) -> Vec<String> {
    let Some(layer) = LAYERS.iter().position(|it| file.starts_with(&format!("{it}/"))) else {
        return vec![format!("{file} is in no layer")];
    };
    let found = Mentions::of(&format!("postgres/{file}"), source);
    let mut forbidden =
        Vec::from_iter(LAYERS[layer + 1..].iter().map(|it| format!("postgres::{it}")));
    if LAYERS[layer] != "adapter" {
        forbidden.extend(["postgres::PostgresStorage", "PostgresStorage"].map(String::from));
    }
    let imports = forbidden.into_iter().filter(|path| found.names(path));
    let mut faults = Vec::from_iter(imports.map(|path| format!("{file} imports {path}")));
    if found.paths.iter().any(|path| path == "postgres") {
        faults.push(format!("{file} imports all layers at once"));
    }
    for name in &found.extended {
        let homes: &[&str] = match name.as_str() {
            "Tx" => &["db/transaction.rs"],
            "Database" => &["db/database.rs", "db/transaction.rs"],
            "TenantDb" => &["db/tenant_db.rs", "db/transaction.rs"],
            "PostgresStorage" => &["adapter/mod.rs", "adapter/chain.rs"],
            "Unheld" => &["log/mod.rs"],
            _ => continue,
        };
        faults.extend((!homes.contains(&file)).then(|| format!("{file} adds methods to {name}")));
    }
    let makes_token = source.contains("::CHECKED") || source.contains("Unheld(");
    if makes_token && file != "log/mod.rs" && !file.starts_with("governance/holds/") {
        faults.push(format!("{file} skips the check for holds"));
    }
    faults
}

#[test]
fn the_storage_keeps_to_its_layers() {
    let files = sources("store/src/postgres").into_iter().filter(|(file, _)| file != "mod.rs");
    let found = Vec::from_iter(files.flat_map(|(file, source)| faults(&file, &source)));
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn each_way_around_the_layers_is_noticed() {
    for (source, fault) in [
        ("use crate::postgres::{db::Tx, governance::holds};", "imports postgres::governance"),
        ("use super::super::audit as other;", "imports postgres::audit"),
        ("fn f() { crate::postgres::access::keys::f() }", "imports postgres::access"),
        ("use crate::PostgresStorage;", "imports PostgresStorage"),
        ("use crate::postgres::*;", "imports all layers at once"),
        ("impl Tx { fn f(&self) {} }", "adds methods to Tx"),
        ("impl Pruning for Database {}", "adds methods to Database"),
        ("fn f() { delete(Unheld::CHECKED) }", "skips the check for holds"),
    ] {
        assert_eq!(faults("log/new.rs", source), [format!("log/new.rs {fault}")]);
    }
    assert!(faults("log/new.rs", "use super::{cut, super::db::Tx};").is_empty());
}

#[test]
fn the_api_knows_nothing_of_the_dashboard() {
    for (file, source) in sources("server/src") {
        let found = Mentions::of(&file, &source);
        if file.starts_with("api/") || file == "app.rs" {
            assert!(!found.names("dashboard") && !found.names("router"), "{file}");
        }
    }
}

#[test]
fn only_a_format_knows_its_own_name() {
    let names = annals_model::format::BUILT_IN.iter().map(|format| format.name());
    let arms =
        Vec::from_iter(names.flat_map(|name| [format!("\"{name}\" =>"), format!("== \"{name}\"")]));
    for folder in ["model/src", "store/src", "server/src", "web/src"] {
        for (file, source) in sources(folder) {
            // The log has a `text` format of its own.
            let is_exempt =
                file.starts_with("format/") || file.contains("test") || file == "telemetry/log.rs";
            let source = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let by_type = ["Text", "Slate", "JsonPatch", "Yjs"].map(|it| format!("{it}::NAME"));
            let found = by_type.iter().chain(&arms).find(|it| source.contains(*it));
            assert!(is_exempt || found.is_none(), "{folder}/{file} has {found:?}");
        }
    }
}
