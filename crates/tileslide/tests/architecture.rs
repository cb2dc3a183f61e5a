//! The module table of `docs/architecture.md` against the imports of the source.

use std::{collections::BTreeSet, fs, path::Path};

/// The text of a module's files, without its tests.
fn read_module(path: &Path) -> String {
    if path.is_dir() {
        let paths = fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path());
        return paths.filter(|path| !path.ends_with("tests.rs")).map(|path| read_module(&path)).collect();
    }
    let text = fs::read_to_string(path.with_extension("rs")).unwrap();
    let lines =
        text.lines().take_while(|line| *line != "mod tests {").filter(|line| !line.trim_start().starts_with("//"));
    lines.collect::<Vec<_>>().join("\n")
}

/// The first segment of each path that starts with `crate::`, also within braces.
fn list_imports(text: &str) -> BTreeSet<&str> {
    let mut imports = BTreeSet::new();
    for path in text.split("crate::").skip(1) {
        let mut depth = 0;
        for part in path.split_inclusive(['{', '}', ',']) {
            let name =
                part.trim_start().split(|character: char| !character.is_alphanumeric() && character != '_').next();
            imports.extend(name.filter(|name| depth <= 1 && !name.is_empty()));
            depth += i32::from(part.ends_with('{')) - i32::from(part.ends_with('}'));
            if depth == 0 || !path.starts_with('{') {
                break;
            }
        }
    }
    imports
}

fn list_code_spans(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

#[test]
fn module_table_matches_imports() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(root.join("../../docs/architecture.md")).unwrap();
    let rows =
        page.lines().skip_while(|line| !line.starts_with("| Module |")).skip(2).take_while(|line| !line.is_empty());
    let mut modules = BTreeSet::new();
    for row in rows {
        let cells: Vec<_> = row.split('|').collect();
        let module = list_code_spans(cells[1]).next().unwrap();
        let text = read_module(&root.join("src").join(module));
        let mut imports = list_imports(&text);
        imports.remove(module);
        assert_eq!(list_code_spans(cells[3]).collect::<BTreeSet<_>>(), imports, "{module}");
        assert!(imports.iter().all(|import| modules.contains(import)), "{module} uses a module below it");
        modules.insert(module);
    }
    let library = fs::read_to_string(root.join("src/lib.rs")).unwrap();
    assert_eq!(modules, library.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect());
}
