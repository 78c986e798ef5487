//! Alias information and loop annotations. What is malformed or unknown is left out, which only costs speed.

use mlirc_dialects::llvm::metadata::{node_of, word};
use mlirc_ir::{Attr, Node};

use super::{Writer, reference, tuple};

/// The field of a loop annotation, its own field, and what LLVM is told if that is true or a number, which is `%`.
const LOOP_OPTIONS: &[(&str, &str, &str)] = &[
    ("", "mustProgress", r#"!"llvm.loop.mustprogress""#),
    ("", "isVectorized", r#"!"llvm.loop.isvectorized", i32 1"#),
    ("", "disableNonforced", r#"!"llvm.loop.disable_nonforced""#),
    ("unroll", "disable", r#"!"llvm.loop.unroll.disable""#),
    ("unroll", "runtimeDisable", r#"!"llvm.loop.unroll.runtime.disable""#),
    ("unroll", "full", r#"!"llvm.loop.unroll.full""#),
    ("unroll", "count", r#"!"llvm.loop.unroll.count", i32 %"#),
    ("vectorize", "disable", r#"!"llvm.loop.vectorize.enable", i1 false"#),
    ("interleave", "count", r#"!"llvm.loop.interleave.count", i32 %"#),
    ("peeled", "count", r#"!"llvm.loop.peeled.count", i32 %"#),
];

fn is_true(attr: Option<Attr>) -> bool {
    attr.and_then(word) == Some("true")
}

fn text_of(node: &Node, key: &str) -> Option<String> {
    node.get(key).filter(|attr| attr.as_bytes().is_some()).map(|text| format!("!{text}"))
}

fn offset_of(node: &Node) -> Option<String> {
    Some(format!("i64 {}", word(node.get("offset")?)?.parse::<u64>().ok()?))
}

impl Writer {
    pub(super) fn hint(&mut self, attr: Attr) -> Option<usize> {
        if let Some(&known) = self.numbers.get(&attr) {
            return Some(known);
        }
        let number = match attr.as_array() {
            Some([]) => return None,
            Some(&[tag]) if node_of(tag, "tbaa_tag").is_some() => self.hint(tag)?,
            // LLVM gives an access only one tag.
            Some(items) if items.iter().any(|&item| node_of(item, "tbaa_tag").is_some()) => return None,
            Some(items) => {
                let items = items.iter().map(|&item| self.hint(item).map(reference)).collect::<Option<Vec<_>>>()?;
                self.add(tuple(items))
            }
            None => self.hint_node(attr.as_node()?)?,
        };
        self.numbers.insert(attr, number);
        Some(number)
    }

    fn hint_field(&mut self, node: &Node, key: &str) -> Option<String> {
        self.hint(node.get(key)?).map(reference)
    }

    fn hint_node(&mut self, node: &Node) -> Option<usize> {
        let mut items = Vec::new();
        match node.name {
            "llvm.tbaa_root" | "llvm.alias_scope_domain" => {}
            "llvm.alias_scope" => items.push(self.hint_field(node, "domain")?),
            "llvm.tbaa_type_desc" => {
                for member in node.all("members") {
                    let member = node_of(member, "tbaa_member")?;
                    items.extend([self.hint_field(member, "type")?, offset_of(member)?]);
                }
            }
            "llvm.tbaa_tag" => {
                items =
                    vec![self.hint_field(node, "base_type")?, self.hint_field(node, "access_type")?, offset_of(node)?];
                items.extend(is_true(node.get("constant")).then(|| "i64 1".to_owned()));
                return Some(self.add(tuple(items)));
            }
            "llvm.access_group" => return Some(self.add("distinct !{}".to_owned())),
            "llvm.loop_annotation" => items = self.loop_options(node),
            _ => return None,
        }
        // A node without a name is told from others by its reference to itself.
        let (prefix, identity) =
            text_of(node, "id").map_or(("distinct ", reference(self.texts.len())), |name| ("", name));
        Some(self.add(format!("{prefix}{}", tuple(std::iter::once(identity).chain(items)))))
    }

    fn loop_options(&mut self, annotation: &Node) -> Vec<String> {
        let option = |&(group, key, text): &(&str, &str, &str)| {
            let value = if group.is_empty() { annotation } else { annotation.get(group)?.as_node()? }.get(key);
            let count = value?.as_i64().and_then(|count| i32::try_from(count).ok()).filter(|&count| count > 0);
            let text = match text.contains('%') {
                true => text.replace('%', &count?.to_string()),
                false => is_true(value).then(|| text.to_owned())?,
            };
            Some(tuple([text]))
        };
        let mut options: Vec<String> = LOOP_OPTIONS.iter().filter_map(option).collect();
        let groups: Vec<String> =
            annotation.all("parallelAccesses").filter_map(|group| self.hint(group)).map(reference).collect();
        if !groups.is_empty() {
            options.push(tuple(std::iter::once(r#"!"llvm.loop.parallel_accesses""#.to_owned()).chain(groups)));
        }
        options
    }
}
