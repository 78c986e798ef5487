//! The debug and loop attributes of the `llvm` dialect, which have a binary form from release 22 on.

use gimli::constants::{DwAte, DwCc, DwLang, DwOp, DwTag};

use super::Result;
use super::cursor::Cursor;
use super::entries::Entries;

const OPERATION: u64 = 4;
const EXPRESSION: u64 = 5;
const FILE: u64 = 6;

/// By code: the name, and the fields in release 22 and then in 24, if they differ. A field is an attribute (`!`), an
/// optional one (`?`), a list of them (`*`), a bool (`=`), a string (`$`), an optional number (`%`) or else a number.
const KINDS: &[(&str, &[&str])] = &[
    ("di_basic_type", &["tag name$ sizeInBits encoding", "tag name? sizeInBits encoding"]),
    (
        "di_compile_unit",
        &[
            "id! sourceLanguage file! producer? isOptimized= emissionKind nameTableKind",
            "recId? isRecSelf= id? sourceLanguage? file? producer? isOptimized= emissionKind isDebugInfoForProfiling= \
             nameTableKind splitDebugFilename? importedEntities*",
        ],
    ),
    (
        "di_composite_type",
        &[
            "recId? isRecSelf= tag name? file? line scope? baseType? flags sizeInBits alignInBits dataLocation? rank? \
             allocated? associated? elements*",
            "recId? isRecSelf= tag name? file? line scope? baseType? flags sizeInBits alignInBits dataLocation? rank? \
             allocated? associated? identifier? discriminator? elements*",
        ],
    ),
    (
        "di_derived_type",
        &[
            "tag name? baseType? sizeInBits alignInBits offsetInBits dwarfAddressSpace% extraData?",
            "tag name? file? line scope? baseType? sizeInBits alignInBits offsetInBits dwarfAddressSpace% flags \
             extraData?",
        ],
    ),
    ("di_expression_elem", &[]),
    ("di_expression", &[]),
    ("di_file", &[]),
    ("di_global_variable", &["scope? name? linkageName? file! line type! isLocalToUnit= isDefined= alignInBits"]),
    ("di_global_variable_expression", &["var! expr?"]),
    ("di_imported_entity", &["tag scope! entity! file? line name? elements*"]),
    ("di_label", &["scope! name? file? line"]),
    ("di_lexical_block", &["scope! file? line column"]),
    ("di_lexical_block_file", &["scope! file? discriminator"]),
    ("di_local_variable", &["scope! name? file? line arg alignInBits type? flags"]),
    ("di_namespace", &["name? scope? exportSymbols="]),
    (
        "di_subprogram",
        &["recId? isRecSelf= id? compileUnit? scope? name? linkageName? file? line scopeLine subprogramFlags type? \
           retainedNodes* annotations*"],
    ),
    ("di_subrange", &["count? lowerBound? upperBound? stride?"]),
    ("di_subroutine_type", &["callingConvention types*"]),
    (
        "loop_annotation",
        &[
            "disableNonforced? vectorize? interleave? unroll? unrollAndJam? licm? distribute? pipeline? peeled? \
             unswitch? mustProgress? isVectorized? startLoc? endLoc? parallelAccesses*",
            "id? disableNonforced? vectorize? interleave? unroll? unrollAndJam? licm? distribute? pipeline? peeled? \
             unswitch? mustProgress? isVectorized? align? startLoc? endLoc? parallelAccesses*",
        ],
    ),
];

/// By bit; `-` has no name.
const FLAGS: &str = "Bit0 Bit1 FwdDecl AppleBlock ReservedBit4 Virtual Artificial Explicit Prototyped ObjcClassComplete \
    ObjectPointer Vector StaticMember LValueReference RValueReference ExportSymbols SingleInheritance - IntroducedVirtual \
    BitField NoReturn - TypePassByValue TypePassByReference EnumClass Thunk NonTrivial BigEndian LittleEndian \
    AllCallsDescribed";
const SUBPROGRAM_FLAGS: &str =
    "Virtual PureVirtual LocalToUnit Definition Optimized Pure Elemental Recursive MainSubprogram Deleted - ObjCDirect";
/// LLVM's own operations, from 0x1000.
const OPERATIONS: &str =
    "fragment convert tag_offset entry_value implicit_pointer arg extract_bits_sext extract_bits_zext";

enum Field {
    Absent,
    Number(u64),
    True,
    String(u64),
    Attribute(u64),
    List(Vec<Option<u64>>),
}

fn list<'a, T>(from: &mut Cursor<'a>, item: impl FnMut(&mut Cursor<'a>) -> Result<T>) -> Result<Vec<T>> {
    if from.byte()? == 0 { Ok(Vec::new()) } else { from.list(item) }
}

fn fields(layout: &'static str, mut from: Cursor) -> Result<Vec<(&'static str, Field)>> {
    let field = |word: &'static str| {
        let name = word.trim_end_matches(|letter: char| !letter.is_ascii_alphabetic());
        let value = match &word[name.len()..] {
            "!" => Field::Attribute(from.uint()?),
            "?" => from.optional()?.map_or(Field::Absent, Field::Attribute),
            "*" => Field::List(list(&mut from, Cursor::optional)?),
            "=" if from.byte()? == 0 => Field::Absent,
            "=" => Field::True,
            "$" => Field::String(from.uint()?),
            "%" => from.optional()?.map_or(Field::Absent, Field::Number),
            _ => Some(from.uint()?).filter(|&number| number != 0).map_or(Field::Absent, Field::Number),
        };
        Ok((name, value))
    };
    let fields = layout.split(' ').map(field).collect::<Result<_>>()?;
    from.end().map(|()| fields)
}

/// `None` leaves the field out.
fn spell_number(key: &str, number: u64) -> Option<String> {
    let flags = |names: &str| {
        let set = names.split(' ').enumerate().filter(|&(bit, name)| number >> bit & 1 != 0 && name != "-");
        Some(set.map(|(_, name)| name).collect::<Vec<_>>().join("|")).filter(|set| !set.is_empty())
    };
    let name = match key {
        "flags" => return flags(FLAGS),
        "subprogramFlags" => return flags(SUBPROGRAM_FLAGS),
        "emissionKind" => ["None", "Full", "LineTablesOnly", "DebugDirectivesOnly"].get(number as usize).copied(),
        "nameTableKind" => ["Default", "GNU", "None", "Apple"].get(number as usize).copied(),
        "tag" => DwTag(number as u16).static_string(),
        "encoding" => DwAte(number as u8).static_string(),
        "sourceLanguage" => DwLang(number as u16).static_string(),
        "callingConvention" => DwCc(number as u8).static_string(),
        _ => None,
    };
    Some(name.map_or_else(|| number.to_string(), str::to_owned))
}

/// From the text of a `#llvm.di_source_language_name`. One that is named only as DWARF 6 does is debugged as C.
fn language(text: &str) -> &str {
    text.split(['<', ' ', ',', '>']).find(|word| word.starts_with("DW_LANG_")).unwrap_or("DW_LANG_C11")
}

fn operation(from: &mut Cursor) -> Result<String> {
    let code = from.uint()?;
    let name = match u8::try_from(code) {
        Ok(code) => DwOp(code).static_string().map(str::to_owned),
        Err(_) => {
            OPERATIONS.split(' ').nth(code.wrapping_sub(0x1000) as usize).map(|name| format!("DW_OP_LLVM_{name}"))
        }
    };
    let name = name.ok_or_else(|| from.damaged("a DWARF operation is unknown"))?;
    let arguments = list(from, |from| from.uint().map(|number| number.to_string()))?;
    Ok(if arguments.is_empty() { name } else { format!("{name}({})", arguments.join(", ")) })
}

impl Entries<'_> {
    pub(super) fn llvm_attribute(&mut self, code: u64, from: &mut Cursor) -> Result<String> {
        let &(name, layouts) = from.pick(KINDS, code, "kind of llvm attribute")?;
        let inside = match code {
            FILE => format!("{} in {}", self.next_string(from)?, self.next_string(from)?),
            EXPRESSION => self.expression(from)?,
            _ => {
                // The two forms of a basic type have one length, so the release decides.
                let is_new = self.file.release().is_some_and(|(release, _)| release > 22);
                let layouts = if is_new { layouts } else { &layouts[..layouts.len().min(1)] };
                let values = from.take(from.rest.len() as u64)?;
                let fitting = layouts.iter().rev().find_map(|layout| fields(layout, values).ok());
                self.keyed(fitting.ok_or_else(|| self.file.unknown_layout(&format!("fields of #llvm.{name}")))?)?
            }
        };
        Ok(format!("#llvm.{name}<{inside}>"))
    }

    fn expression(&mut self, from: &mut Cursor) -> Result<String> {
        let operations = list(from, |from| match self.binary_attribute("llvm", from.flagged()?.0)? {
            (OPERATION, mut fields) => operation(&mut fields).and_then(|text| self.spend(text.len()).map(|()| text)),
            (_, other) => Err(other.damaged("a part of a DWARF expression is not an operation")),
        })?;
        Ok(if operations.is_empty() { String::new() } else { format!("[{}]", operations.join(", ")) })
    }

    fn keyed(&mut self, fields: Vec<(&str, Field)>) -> Result<String> {
        let mut pieces = Vec::new();
        for (key, field) in fields {
            let text = match field {
                Field::Absent => None,
                // The parser drops a loop's place.
                _ if key.ends_with("Loc") => None,
                Field::Number(number) => spell_number(key, number),
                Field::True => Some("true".to_owned()),
                Field::String(index) => Some(self.quoted(self.file.ir.pick(&self.file.strings, index, "string")?)?),
                Field::Attribute(index) if key == "sourceLanguage" => {
                    Some(language(&self.attribute(index)?).to_owned())
                }
                Field::Attribute(index) => Some(self.attribute(index)?.to_string()),
                Field::List(items) => {
                    let spell =
                        |item: Option<u64>| item.map_or(Ok("#llvm.di_null_type".into()), |at| self.attribute(at));
                    let items = items.into_iter().map(spell).collect::<Result<Vec<_>>>()?;
                    (!items.is_empty()).then(|| items.join(", "))
                }
            };
            pieces.extend(text.map(|text| format!("{key} = {text}")));
        }
        Ok(pieces.join(", "))
    }
}

/// Text numbers its `distinct` attributes from 0 in each entry, so which of them are one is lost. All are taken to
/// differ, which only loses facts, but for the domains of alias scopes: to split a domain would part pointers that may
/// alias, and to join two is safe.
pub fn renumber_distinct(text: &str, entry: u64) -> String {
    let renumber = |text: &str| text.replace("= distinct[", &format!("= distinct[{}000000", entry + 1));
    match text.split_once("domain = <").filter(|_| text.starts_with("#llvm.alias_scope<")) {
        Some((scope, domain)) => {
            let number = domain.strip_prefix("id = distinct[").and_then(|rest| rest.split_once(']'));
            let domain = number.map_or(domain.to_owned(), |(_, rest)| format!("id = distinct[0]{rest}"));
            format!("{}domain = <{domain}", renumber(scope))
        }
        None => renumber(text),
    }
}
