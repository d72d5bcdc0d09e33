//! Keeps the source as docs/architecture.md describes it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::common::ROOT;

/// Each may import only from those before it.
const FOLDERS: [&str; 9] =
    ["base", "io", "puzzles", "notation", "replies", "read", "write", "engine", "jobs"];

/// The library's code without its tests and comments, by module.
fn modules() -> BTreeMap<String, String> {
    let source = Path::new(ROOT).join("src");
    let mut modules = BTreeMap::new();
    let mut paths = vec![source.clone()];
    while let Some(path) = paths.pop() {
        if path.is_dir() && !["cli", "python", "testing"].iter().any(|name| path.ends_with(name)) {
            paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|ending| ending == "rs")
            && !path.ends_with("tests.rs")
        {
            let text = std::fs::read_to_string(&path).unwrap();
            let lines = text.lines().take_while(|&line| line != "mod tests {");
            let code: Vec<_> = lines.filter(|line| !line.trim().starts_with("//")).collect();
            let file = path.strip_prefix(&source).unwrap().with_extension("");
            let parts: Vec<_> = file
                .iter()
                .map(|part| part.to_str().unwrap())
                .filter(|&part| part != "mod")
                .collect();
            modules.insert(parts.join("::"), code.join("\n"));
        }
    }
    modules
}

/// The modules that `module` imports from.
fn imports(module: &str, modules: &BTreeMap<String, String>) -> BTreeSet<String> {
    let parent = module.rsplit_once("::").map_or("", |(parent, _)| parent);
    let mut imported = BTreeSet::new();
    for statement in modules[module].split("\nuse ").skip(1) {
        let statement = statement.split(';').next().unwrap();
        let (path, names) = statement.split_once('{').or(statement.rsplit_once("::")).unwrap();
        let path = path.replace("super", parent).replace("self", module).replace("crate::", "");
        let path = path.trim_end_matches(':');
        for name in names.split([',', '}']).map(str::trim).filter(|name| !name.is_empty()) {
            let candidates = [format!("{path}::{name}"), path.to_owned()];
            imported.extend(candidates.into_iter().find(|known| modules.contains_key(known)));
        }
    }
    imported
}

#[test]
fn imports_point_one_way() {
    let modules = modules();
    let mut left: BTreeMap<_, _> =
        modules.keys().map(|module| (module.clone(), imports(module, &modules))).collect();
    assert!(left["jobs::solve"].contains("engine"));
    let rank =
        |module: &str| FOLDERS.iter().position(|&folder| module.split("::").next() == Some(folder));
    for (module, imported) in &left {
        for other in imported {
            assert!(rank(other) <= rank(module), "{module} imports {other}");
        }
    }
    let is_leaf = |left: &BTreeMap<String, BTreeSet<String>>, module: &String| {
        left[module].iter().all(|other| !left.contains_key(other))
    };
    while let Some(leaf) = left.keys().find(|module| is_leaf(&left, module)).cloned() {
        left.remove(&leaf);
    }
    assert!(left.is_empty(), "a circle is among {:?}", left.keys());
}

#[test]
fn nothing_outside_the_puzzles_names_one() {
    for (module, code) in modules() {
        for kind in puzzlekey::Kind::ALL {
            // That is the name of a field in other people's files.
            let names_it = code.replace("clockHands", "").to_lowercase().contains(kind.name());
            assert!(!names_it || module.starts_with("puzzles"), "{module} names {kind}");
        }
    }
}
