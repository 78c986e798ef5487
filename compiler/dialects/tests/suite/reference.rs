//! `docs/dialects.md` ends in a list that is generated from the op tables.

use mlirc_dialects::attributes::{MODULE_FLAG_HINTS, OF_OPS, OF_PARAMETERS, Row, Treatment};
use mlirc_dialects::internal::{ATTRIBUTES, FromSource};
use mlirc_ir::{Arity, Group, OpDef};

const MARKER: &str = "<!-- The rest is generated from the op tables: MLIRC_BLESS=1 cargo test -p mlirc-dialects -->\n";

fn groups(groups: &[Group]) -> String {
    let text = |group: &Group| match group.arity {
        Arity::One => group.name.to_owned(),
        Arity::Optional => format!("{}?", group.name),
        Arity::Many => format!("{}...", group.name),
    };
    groups.iter().map(text).collect::<Vec<_>>().join(", ")
}

/// Every column but the name.
fn columns(def: &OpDef) -> String {
    let summary = def.summary.trim().replace("[`", "`").replace("`]", "`").replace('|', "\\|");
    format!("{} | {} | {summary}", groups(def.operands), groups(def.results))
}

fn quoted(names: &str) -> String {
    names.split(' ').map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

fn hints() -> String {
    let mut table = String::from("\n## Hints\n\n| on | attributes |\n| --- | --- |\n");
    let is_hint = |row: &&Row| matches!(row.treatment, Treatment::Hint);
    for row in OF_OPS.iter().filter(is_hint) {
        table += &format!(
            "| {} | {} |\n",
            if row.ops == "*" { "any op".into() } else { quoted(row.ops) },
            quoted(row.names)
        );
    }
    for declared in ATTRIBUTES.iter().filter(|declared| declared.from_source == FromSource::Ignored) {
        table += &format!("| {} | `{}` |\n", quoted(declared.ops), declared.name);
    }
    for row in OF_PARAMETERS.iter().filter(is_hint) {
        table += &format!("| arguments and results | {} |\n", quoted(row.names));
    }
    table + &format!("| `llvm.module_flags` | `{}` |\n", MODULE_FLAG_HINTS.join("`, `"))
}

fn generated() -> String {
    let mut page = hints();
    for (dialect, ops) in super::supported_ops() {
        page += &format!("\n## {dialect}\n\n| op | operands | results | notes |\n| --- | --- | --- | --- |\n");
        for alike in ops.chunk_by(|a, b| columns(a) == columns(b)) {
            let names: Vec<String> = alike.iter().map(|def| format!("`{}`", &def.name[dialect.len() + 1..])).collect();
            page += &format!("| {} | {} |\n", names.join(", "), columns(alike[0]));
        }
    }
    page
}

#[test]
fn the_reference_page_matches_the_tables() {
    let path = super::project_path("docs/dialects.md");
    let page = std::fs::read_to_string(&path).unwrap();
    let (prose, listed) = page.split_once(MARKER).expect("the page has the marker");
    if std::env::var_os("MLIRC_BLESS").is_some() {
        return std::fs::write(&path, [prose, MARKER, &generated()].concat()).unwrap();
    }
    assert!(listed == generated(), "docs/dialects.md is out of date; run: MLIRC_BLESS=1 cargo test -p mlirc-dialects");
}
