//! The debug info of a front end: its scopes, types and variables.

use mlirc_dialects::llvm::metadata::{node_of, word};
use mlirc_ir::location::{Location, LocationId, Locations};
use mlirc_ir::{Attr, Loc, Node, Sources};

use super::{Writer, reference, tuple};

/// Aliases can describe a location of any size, or a cycle.
const MOST_STEPS: usize = 1024;

/// Each kind of node, LLVM's name for it, and the fields that it takes. `a:b` is `b` in LLVM, `a*` is a list, and `a=x`
/// is `x` if it is missing.
const KINDS: &[(&str, &str, &str)] = &[
    ("di_file", "DIFile", "filename directory"),
    (
        "di_compile_unit",
        "DICompileUnit",
        "sourceLanguage:language file producer isOptimized emissionKind nameTableKind",
    ),
    ("di_basic_type", "DIBasicType", "tag name sizeInBits:size encoding"),
    (
        "di_derived_type",
        "DIDerivedType",
        "tag name file line scope baseType=null sizeInBits:size alignInBits:align offsetInBits:offset dwarfAddressSpace \
         flags extraData",
    ),
    (
        "di_composite_type",
        "DICompositeType",
        "tag name file line scope baseType flags sizeInBits:size alignInBits:align dataLocation rank allocated associated \
         elements*",
    ),
    (
        "di_string_type",
        "DIStringType",
        "tag name sizeInBits:size alignInBits:align stringLength stringLengthExp:stringLengthExpression \
         stringLocationExp:stringLocationExpression encoding",
    ),
    ("di_subroutine_type", "DISubroutineType", "callingConvention:cc types*"),
    ("di_subrange", "DISubrange", "count lowerBound upperBound stride"),
    ("di_generic_subrange", "DIGenericSubrange", "count lowerBound upperBound stride"),
    (
        "di_subprogram",
        "DISubprogram",
        "scope name linkageName file line scopeLine subprogramFlags:spFlags type compileUnit:unit",
    ),
    ("di_lexical_block", "DILexicalBlock", "scope file line column"),
    ("di_lexical_block_file", "DILexicalBlockFile", "scope file discriminator=0"),
    ("di_namespace", "DINamespace", "scope=null name exportSymbols"),
    ("di_module", "DIModule", "scope=null name=\"\" file line isDecl"),
    ("di_common_block", "DICommonBlock", "scope=null decl:declaration name file line"),
    ("di_local_variable", "DILocalVariable", "scope name file line arg alignInBits:align type flags"),
    ("di_label", "DILabel", "scope name=\"\" file=null line=0"),
    (
        "di_global_variable",
        "DIGlobalVariable",
        "scope name linkageName file line type isLocalToUnit:isLocal isDefined:isDefinition=false alignInBits:align",
    ),
    ("di_global_variable_expression", "DIGlobalVariableExpression", "var expr=!DIExpression()"),
];

/// A place in the front end's source.
pub struct Frame {
    pub scope: Attr,
    pub line: u32,
    pub column: u32,
}

fn is_local_scope(attr: Attr) -> bool {
    ["di_subprogram", "di_lexical_block", "di_lexical_block_file"].iter().any(|kind| node_of(attr, kind).is_some())
}

/// The place of the op at `loc`, then those of the calls that it was inlined through. Empty unless each has a scope.
pub fn frames(sources: &Sources, loc: Loc) -> Vec<Frame> {
    let Some(table) = loc.split().map(|(file, _)| sources.locations(file)) else { return Vec::new() };
    table.of_op(loc).and_then(|id| frames_of(table, id)).unwrap_or_default()
}

fn frames_of(table: &Locations, id: LocationId) -> Option<Vec<Frame>> {
    let (mut frames, mut pending) = (Vec::new(), vec![(id, None)]);
    for _ in 0..MOST_STEPS {
        let Some((id, scope)) = pending.pop() else { return Some(frames) };
        match *table.resolved(id) {
            Location::File { start: (line, column), .. } => {
                // LLVM has 16 bits for a column.
                frames.push(Frame { scope: scope?, line, column: u16::try_from(column).map_or(0, u32::from) })
            }
            Location::Named { inner: Some(inner), .. } => pending.push((inner, scope)),
            Location::CallSite { callee, caller } => pending.extend([(caller, scope), (callee, None)]),
            Location::Fused { metadata, ref parts } => {
                pending.push((*parts.first()?, metadata.filter(|&attr| is_local_scope(attr)).or(scope)))
            }
            _ => frames.push(Frame { scope: scope?, line: 0, column: 0 }),
        }
    }
    None
}

/// `"A|B"` as `prefixA | prefixB`.
fn flags(value: Attr, prefix: &str) -> Option<String> {
    let flag = |name: &str| match name.trim() {
        "" => Some(format!("{prefix}Zero")),
        "Bit0" => Some(format!("{prefix}Private")),
        "Bit1" => Some(format!("{prefix}Protected")),
        name => name.bytes().all(|byte| byte.is_ascii_alphanumeric()).then(|| format!("{prefix}{name}")),
    };
    Some(word(value).or(value.as_str())?.split('|').map(flag).collect::<Option<Vec<_>>>()?.join(" | "))
}

impl Writer {
    /// `None` stands for `null`.
    pub(super) fn debug_node(&mut self, attr: Attr) -> Option<usize> {
        if let Some(&known) = self.numbers.get(&attr) {
            return Some(known);
        }
        let node = attr.as_node()?;
        // A cycle is written as a tree in which a stub has the `recId` of a node around it. Each way into the cycle
        // gives another tree, and the first stands for all.
        let identities = ["recId", "id"].map(|key| node.get(key).filter(|id| id.as_node().is_some()));
        let number = match identities.iter().flatten().find_map(|id| self.numbers.get(id)) {
            Some(&known) => known,
            None if node.get("isRecSelf").and_then(word) == Some("true") => return None,
            None if node.name == "llvm.di_expression" => {
                let operations: Vec<&str> = node.all("operations").filter_map(word).collect();
                self.add(format!("!DIExpression({})", operations.join(", ")))
            }
            None => self.new_debug_node(node, identities)?,
        };
        self.numbers.insert(attr, number);
        Some(number)
    }

    fn new_debug_node(&mut self, node: &Node, identities: [Option<Attr>; 2]) -> Option<usize> {
        let &(kind, name, keys) = KINDS.iter().find(|kind| node.name.strip_prefix("llvm.") == Some(kind.0))?;
        let mut subprogram = None;
        if keys.starts_with("scope") && (kind.contains("lexical") || kind.contains("local") || kind == "di_label") {
            let scope = self.debug_node(node.get("scope").filter(|&scope| is_local_scope(scope))?)?;
            subprogram = Some(*self.subprograms.get(&scope)?);
        }
        let number = self.add(String::new());
        self.numbers.extend(identities.iter().flatten().map(|&id| (id, number)));
        let is_definition = kind == "di_subprogram"
            && node.get("compileUnit").is_some()
            && node.get("subprogramFlags").and_then(|set| flags(set, "")).is_some_and(|set| set.contains("Definition"));
        self.subprograms.extend(subprogram.or(is_definition.then_some(number)).map(|subprogram| (number, subprogram)));
        if kind == "di_compile_unit" {
            self.compile_units.push((number, Vec::new()));
        }

        let mut fields: Vec<String> = keys.split(' ').filter_map(|key| self.debug_field(node, key)).collect();
        if node.get("tag").and_then(word) == Some("DW_TAG_variable") && node.get("flags").is_none() {
            fields.push("flags: DIFlagStaticMember".to_owned());
        }
        if kind == "di_subprogram" && node.get("subprogramFlags").is_none() {
            fields.push("spFlags: 0".to_owned());
        }
        let is_distinct = is_definition
            || matches!(kind, "di_compile_unit" | "di_global_variable")
            || (kind == "di_composite_type" && identities[0].is_some());
        self.texts[number] = format!("{}!{name}({})", if is_distinct { "distinct " } else { "" }, fields.join(", "));
        Some(number)
    }

    /// `entry` is a word of [`KINDS`].
    fn debug_field(&mut self, node: &Node, entry: &str) -> Option<String> {
        if let Some(key) = entry.strip_suffix('*') {
            let items = node.all(key).map(|item| self.debug_node(item));
            // Among a function's types, `null` is `void` or `...`.
            let items = items.filter_map(|item| item.map(reference).or((key == "types").then(|| "null".to_owned())));
            return Some(format!("{key}: {}", tuple(items)));
        }
        let (names, default) = entry.split_once('=').map_or((entry, None), |(names, default)| (names, Some(default)));
        let (key, name) = names.split_once(':').unwrap_or((names, names));
        let value = node.get(key).and_then(|value| self.debug_value(key, value));
        Some(format!("{name}: {}", value.as_deref().or(default)?))
    }

    fn debug_value(&mut self, key: &str, value: Attr) -> Option<String> {
        Some(match (key, word(value)) {
            ("flags", _) => flags(value, "DIFlag")?,
            ("subprogramFlags", _) => flags(value, "DISPFlag")?,
            ("emissionKind", Some("Full")) => "FullDebug".to_owned(),
            ("emissionKind", Some("None")) => "NoDebug".to_owned(),
            (_, Some(word)) => word.to_owned(),
            _ if value.as_bytes().is_some() => value.to_string(),
            _ if let Some(number) = value.as_i64() => number.to_string(),
            _ => reference(self.debug_node(value)?),
        })
    }

    /// Lists the variable in the compile unit of its scope, or else in the first.
    pub(super) fn global_variable(&mut self, expression: Attr) -> Option<()> {
        let variable =
            node_of(node_of(expression, "di_global_variable_expression")?.get("var")?, "di_global_variable")?;
        // String literals have no name.
        variable.get("name")?;
        let number = self.debug_node(expression)?;
        let outer = |scope: &Attr| scope.as_node().and_then(|scope| scope.get("compileUnit").or(scope.get("scope")));
        let outermost = std::iter::successors(variable.get("scope"), outer).last();
        let own = outermost.and_then(|unit| self.numbers.get(&unit));
        let unit = self.compile_units.iter().position(|unit| Some(&unit.0) == own).unwrap_or(0);
        self.compile_units.get_mut(unit).map(|unit| unit.1.push(number))
    }
}
