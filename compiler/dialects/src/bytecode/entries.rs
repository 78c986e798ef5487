//! Attributes and types as text. Each is decoded when it is first needed; a long one gets an alias.

use std::fmt::Write;
use std::rc::Rc;

use mlirc_ir::{Attr, BigInt, DYNAMIC, FloatKind, FxHashMap, FxHashSet, limits};

use super::cursor::Cursor;
use super::sections::{Entry, File};
use super::{Result, affine, llvm, stablehlo};

/// Longer text is written once, so that the whole grows no faster than the file.
const INLINE_BYTES: usize = 120;
/// Some snapshots of this release give each element of an `i1` constant a byte, where all others give it a bit.
const UNPACKS_BOOLEANS: u32 = 23;
const SMALL_FLOATS: &[&str] = &[
    "tf32",
    "f8E5M2",
    "f8E4M3",
    "f8E4M3FN",
    "f8E5M2FNUZ",
    "f8E4M3FNUZ",
    "f8E4M3B11FNUZ",
    "f8E3M4",
    "f4E2M1FN",
    "f6E2M3FN",
    "f6E3M2FN",
    "f8E8M0FNU",
];
pub const UNKNOWN_LOCATION: &str = "loc(unknown)";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Table {
    Attributes,
    Types,
}

pub struct Entries<'a> {
    pub file: &'a File<'a>,
    known: FxHashMap<(Table, u64), Rc<str>>,
    /// Those that are being decoded.
    open: FxHashSet<(Table, u64)>,
    /// How many more bytes of text may be made. A short entry can name a long string, or stand for many numbers.
    allowance: usize,
    /// Each alias, after those that it uses.
    pub definitions: String,
}

impl<'a> Entries<'a> {
    pub fn new(file: &'a File<'a>) -> Entries<'a> {
        let allowance = file.length.saturating_mul(64).saturating_add(64 << 20);
        Entries { file, known: FxHashMap::default(), open: FxHashSet::default(), allowance, definitions: String::new() }
    }

    pub fn attribute(&mut self, index: u64) -> Result<Rc<str>> {
        self.text(Table::Attributes, index)
    }

    pub fn ty(&mut self, index: u64) -> Result<Rc<str>> {
        self.text(Table::Types, index)
    }

    /// The quoted name and the value of each entry of a builtin dictionary.
    pub fn dictionary_entries(&mut self, index: u64) -> Result<Vec<(String, u64)>> {
        let (1, mut from) = self.builtin(Table::Attributes, index)? else {
            return Err(self.file.ir.damaged("an op's attributes are not a dictionary"));
        };
        from.list(|from| Ok((self.name(from.uint()?)?, from.uint()?)))
    }

    /// The same as `name = value`, to write where an alias cannot stand.
    pub fn dictionary(&mut self, index: u64) -> Result<Vec<String>> {
        let entries = self.dictionary_entries(index)?;
        let spell = |(name, value)| Ok(format!("{name} = {}", self.attribute(value)?));
        entries.into_iter().map(spell).collect()
    }

    pub fn quoted(&mut self, bytes: &[u8]) -> Result<String> {
        self.spend(bytes.len() + 2)?;
        Ok(Attr::string(bytes).to_string())
    }

    pub fn spend(&mut self, bytes: usize) -> Result {
        let left = self.allowance.checked_sub(bytes);
        self.allowance =
            left.ok_or("this bytecode repeats its strings and attributes past the limit of 64 times its size")?;
        Ok(())
    }

    fn entry(&self, table: Table, index: u64) -> Result<&'a Entry<'a>> {
        match table {
            Table::Attributes => self.file.ir.pick(&self.file.attributes, index, "attribute"),
            Table::Types => self.file.ir.pick(&self.file.types, index, "type"),
        }
    }

    /// The code and the fields of an entry that must be binary, and of that dialect.
    fn binary(&self, wanted: &str, table: Table, index: u64) -> Result<(u64, Cursor<'a>)> {
        let &Entry { dialect, is_binary, mut bytes } = self.entry(table, index)?;
        if dialect != wanted || !is_binary {
            return Err(bytes.damaged("an attribute or a type is of the wrong kind"));
        }
        Ok((bytes.uint()?, bytes))
    }

    pub fn binary_attribute(&self, dialect: &str, index: u64) -> Result<(u64, Cursor<'a>)> {
        self.binary(dialect, Table::Attributes, index)
    }

    fn builtin(&self, table: Table, index: u64) -> Result<(u64, Cursor<'a>)> {
        self.binary("builtin", table, index)
    }

    fn text(&mut self, table: Table, index: u64) -> Result<Rc<str>> {
        if let Some(text) = self.known.get(&(table, index)) {
            return Ok(text.clone());
        }
        let &Entry { dialect, is_binary, mut bytes } = self.entry(table, index)?;
        if !self.open.insert((table, index)) {
            return Err(bytes.damaged("an attribute or a type holds itself"));
        }
        if self.open.len() > limits::NESTING as usize {
            return Err(format!("an attribute or a type is nested deeper than the limit of {}", limits::NESTING));
        }
        let mut text = if is_binary {
            let code = bytes.uint()?;
            let text = match (dialect, table) {
                ("builtin", Table::Attributes) => self.builtin_attribute(code, &mut bytes, index)?,
                ("builtin", Table::Types) => self.builtin_type(code, &mut bytes)?,
                ("llvm", Table::Attributes) => self.llvm_attribute(code, &mut bytes)?,
                ("vhlo", Table::Attributes) => self.vhlo_attribute(code, &mut bytes)?,
                ("vhlo", Table::Types) => self.vhlo_type(code, &mut bytes)?,
                ("stablehlo", Table::Attributes) => self.stablehlo_attribute(code, &mut bytes)?,
                ("stablehlo", Table::Types) => stablehlo::stablehlo_type(code, &bytes)?,
                ("chlo", Table::Attributes) => stablehlo::chlo_attribute(code, &mut bytes)?,
                // On one device, no sharding changes anything.
                ("sdy", Table::Attributes) => bytes.take(bytes.rest.len() as u64).map(|_| "#sdy<elided>".to_owned())?,
                _ => {
                    return Err(format!(
                        "mlirc does not read the binary attributes and types of the dialect '{dialect}'"
                    ));
                }
            };
            bytes.end().map(|()| text)?
        } else {
            String::from_utf8_lossy(bytes.until_nul()?).into_owned()
        };
        if !is_binary && text.starts_with("#llvm.") {
            text = llvm::renumber_distinct(&text, index);
        }
        self.open.remove(&(table, index));
        self.spend(text.len())?;
        // Each time that a constant is written out, the parser goes through its bytes.
        let is_constant = text.starts_with("dense<") || text.starts_with("sparse<");
        if text.len() > INLINE_BYTES || is_constant || (text.starts_with("loc(") && text != UNKNOWN_LOCATION) {
            let alias = format!("{}{index}", if table == Table::Types { "!t" } else { "#a" });
            _ = writeln!(self.definitions, "{alias} = {text}");
            text = alias;
        }
        Ok(self.known.entry((table, index)).or_insert(text.into()).clone())
    }

    pub fn next_attribute(&mut self, from: &mut Cursor) -> Result<Rc<str>> {
        self.attribute(from.uint()?)
    }

    pub fn next_type(&mut self, from: &mut Cursor) -> Result<Rc<str>> {
        self.ty(from.uint()?)
    }

    pub fn next_types(&mut self, from: &mut Cursor) -> Result<String> {
        Ok(from.list(|from| self.next_type(from))?.join(", "))
    }

    pub fn next_string(&mut self, from: &mut Cursor) -> Result<String> {
        self.quoted(from.item(&self.file.strings, "string")?)
    }

    /// A string attribute that serves as a name.
    pub fn name(&mut self, index: u64) -> Result<String> {
        if let Ok((stablehlo::code::STRING, mut from)) = self.binary_attribute("vhlo", index) {
            return self.next_string(&mut from);
        }
        match self.builtin(Table::Attributes, index)? {
            (2, mut from) => self.next_string(&mut from),
            (_, from) => Err(from.damaged("a name is not a string")),
        }
    }

    fn next_location(&mut self, from: &mut Cursor) -> Result<Rc<str>> {
        self.next_attribute(from).map(|text| if &*text == UNKNOWN_LOCATION { "unknown".into() } else { text })
    }

    pub fn dictionary_fields(&mut self, from: &mut Cursor) -> Result<String> {
        let fields = from.list(|from| Ok(format!("{} = {}", self.name(from.uint()?)?, self.next_attribute(from)?)))?;
        Ok(format!("{{{}}}", fields.join(", ")))
    }

    pub fn array(&mut self, from: &mut Cursor) -> Result<String> {
        Ok(format!("[{}]", from.list(|from| self.next_attribute(from))?.join(", ")))
    }

    pub fn number(&mut self, from: &mut Cursor) -> Result<String> {
        let ty = self.next_type(from)?;
        let literal = scalar(from, &ty)?;
        Ok(if &*ty == "i1" { literal } else { format!("{literal} : {ty}") })
    }

    fn builtin_attribute(&mut self, code: u64, from: &mut Cursor<'a>, index: u64) -> Result<String> {
        Ok(match code {
            0 => self.array(from)?,
            1 => self.dictionary_fields(from)?,
            2 => self.next_string(from)?,
            3 => format!("{} : {}", self.next_string(from)?, self.next_type(from)?),
            4 => format!("@{}", self.name(from.uint()?)?),
            5 => {
                let mut path = vec![self.name(from.uint()?)?];
                path.extend(from.list(|from| match self.builtin(Table::Attributes, from.uint()?)? {
                    (4, mut flat) => self.name(flat.uint()?),
                    (_, other) => Err(other.damaged("a part of a symbol is not a name")),
                })?);
                format!("@{}", path.join("::@"))
            }
            6 => self.next_type(from)?.to_string(),
            7 => "unit".to_owned(),
            8 | 9 => self.number(from)?,
            10..=15 | 22 => format!("loc({})", self.location(code, from)?),
            16 => {
                let (ty, resource) = (self.next_type(from)?, from.item(&self.file.resources, "resource")?);
                format!("dense_resource<{}> : {ty}", self.quoted(resource.key)?)
            }
            17 => dense_array(&self.next_type(from)?, from)?,
            18 => {
                let (ty, data) = (from.uint()?, from.blob()?);
                format!("dense<{}> : {}", self.dense_data(ty, data)?, self.ty(ty)?)
            }
            19 => {
                let (ty, is_splat) = (from.uint()?, from.uint()? != 0);
                let count = if is_splat { 1 } else { self.element_count(ty)? };
                let strings = from.repeat(count, |from| self.next_string(from))?.join(", ");
                format!("dense<{}> : {}", if is_splat { strings } else { format!("[{strings}]") }, self.ty(ty)?)
            }
            20 => self.sparse(from)?,
            21 => format!("distinct[{index}]<{}>", self.next_attribute(from)?),
            23 => affine::map(from)?,
            24 => affine::set(from)?,
            25 => affine::strided(from)?,
            _ => return Err(from.damaged("an attribute is of an unknown kind")),
        })
    }

    fn location(&mut self, code: u64, from: &mut Cursor) -> Result<String> {
        Ok(match code {
            10 => format!("callsite({} at {})", self.next_location(from)?, self.next_location(from)?),
            11 => format!("{}:{}:{}", self.name(from.uint()?)?, from.uint()?, from.uint()?),
            12 | 13 => {
                let parts = from.list(|from| self.next_location(from))?;
                // Only a debug scope has a use, and as text it has lost what tells it from others.
                let metadata = (code == 13).then(|| from.uint()).transpose()?;
                match metadata.filter(|&index| self.binary_attribute("llvm", index).is_ok()) {
                    Some(scope) => format!("fused<{}>[{}]", self.attribute(scope)?, parts.join(", ")),
                    None => format!("fused[{}]", parts.join(", ")),
                }
            }
            14 => format!("{}({})", self.name(from.uint()?)?, self.next_location(from)?),
            15 => "unknown".to_owned(),
            _ => match (self.name(from.uint()?)?, &from.list(Cursor::uint)?[..]) {
                (file, []) => file,
                (file, [line]) => format!("{file}:{line}"),
                (file, [line, column]) => format!("{file}:{line}:{column}"),
                (file, [line, column, end]) => format!("{file}:{line}:{column} to :{end}"),
                (file, [line, column, last, end]) => format!("{file}:{line}:{column} to {last}:{end}"),
                _ => return Err(from.damaged("a location has too many numbers")),
            },
        })
    }

    /// That of a ranked tensor or a vector.
    fn shape(&self, ty: u64) -> Result<Vec<i64>> {
        let (code, mut from) = self.builtin(Table::Types, ty)?;
        match code {
            10 | 13 | 19 => {}
            11 | 14 => _ = from.uint()?,
            20 => _ = from.blob()?,
            _ => return Err(from.damaged("the type of a constant has no shape")),
        }
        match from.uint()? {
            rank if rank > limits::RANK as u64 => Err(format!("a rank is past the limit of {}", limits::RANK)),
            rank => from.repeat(rank, Cursor::sint),
        }
    }

    fn element_count(&self, ty: u64) -> Result<u64> {
        Ok(self.shape(ty)?.into_iter().fold(1, |count, size| count.saturating_mul(size as u64)))
    }

    fn dense_data(&mut self, ty: u64, data: Cursor) -> Result<String> {
        let may_be_unpacked = self.file.release() == Some((UNPACKS_BOOLEANS, true));
        if may_be_unpacked
            && data.rest == [1]
            && self.ty(ty)?.ends_with("xi1>")
            && (2..=8).contains(&self.element_count(ty)?)
        {
            return Err(
                "this release may mean all true, or only the first true, by an i1 constant here: use text".into()
            );
        }
        Ok(self.file.place_of(data))
    }

    fn sparse(&mut self, from: &mut Cursor) -> Result<String> {
        let ty = from.uint()?;
        let mut dense = || match self.builtin(Table::Attributes, from.uint()?)? {
            (18, mut dense) => Ok((dense.uint()?, dense.blob()?)),
            (_, other) => Err(other.damaged("a part of a sparse constant is not numbers")),
        };
        let ((index_type, indices), (value_type, values)) = (dense()?, dense()?);
        let (count, rank) = (self.element_count(index_type)?, self.shape(ty)?.len().max(1));
        if count == 0 {
            return Ok(format!("sparse<> : {}", self.ty(ty)?));
        }
        self.spend(usize::try_from(count).unwrap_or(usize::MAX).saturating_mul(24))?;
        let given = indices.rest.as_chunks().0.iter().map(|&bytes| i64::from_le_bytes(bytes));
        let indices: Vec<i64> = given.cycle().take(count as usize).collect();
        let points: Vec<&[i64]> = indices.chunks(rank).collect();
        Ok(format!("sparse<{points:?}, {}> : {}", self.dense_data(value_type, values)?, self.ty(ty)?))
    }

    /// `2x?xf32`
    pub fn shaped(&mut self, from: &mut Cursor, scalable: &[u8]) -> Result<String> {
        let size = |(dim, size)| match (size, scalable.get(dim)) {
            (DYNAMIC, _) => "?x".to_owned(),
            (_, Some(1..)) => format!("[{size}]x"),
            _ => format!("{size}x"),
        };
        Ok(from.list(Cursor::sint)?.into_iter().enumerate().map(size).collect::<String>() + &self.next_type(from)?)
    }

    fn builtin_type(&mut self, code: u64, from: &mut Cursor) -> Result<String> {
        // An encoding or a memory space comes first here, and last in text.
        let has_extra = matches!(code, 11 | 14 | 17);
        let extra = if has_extra { format!(", {}", self.next_attribute(from)?) } else { String::new() };
        Ok(match code {
            0 => {
                let packed = from.uint()?;
                format!("{}{}", from.pick(&["i", "si", "ui"], packed & 3, "signedness")?, packed >> 2)
            }
            1 => "index".to_owned(),
            2 => format!("({}) -> ({})", self.next_types(from)?, self.next_types(from)?),
            3..=8 => ["bf16", "f16", "f32", "f64", "f80", "f128"][code as usize - 3].to_owned(),
            9 => format!("complex<{}>", self.next_type(from)?),
            10 | 11 => format!("memref<{}, {}{extra}>", self.shaped(from, &[])?, self.next_attribute(from)?),
            12 => "none".to_owned(),
            13 | 14 => format!("tensor<{}{extra}>", self.shaped(from, &[])?),
            15 => format!("tuple<{}>", self.next_types(from)?),
            16 | 17 => format!("memref<*x{}{extra}>", self.next_type(from)?),
            18 => format!("tensor<*x{}>", self.next_type(from)?),
            19 | 20 => {
                let scalable = if code == 20 { from.blob()?.rest } else { &[] };
                format!("vector<{}>", self.shaped(from, scalable)?)
            }
            _ => from.pick(SMALL_FLOATS, code - 21, "further kind of type")?.to_string(),
        })
    }
}

fn width_of(ty: &str, from: &Cursor) -> Result<u32> {
    let of_integer = || ty.trim_start_matches(['s', 'u']).strip_prefix('i')?.parse().ok();
    let width = if ty == "index" { Some(64) } else { FloatKind::named(ty).map(FloatKind::bits).or_else(of_integer) };
    let width = width.filter(|&width| width <= limits::INTEGER_WIDTH);
    width.ok_or_else(|| from.damaged("the type of a number is not that of a number"))
}

/// From the little-endian bytes of a value, whose bits past `width` do not count.
fn literal(bytes: &[u8], ty: &str, width: u32) -> String {
    let mut value = BigInt::from_signed_bytes_le(&[bytes, &[0]].concat());
    if value.bits() >= width.into() {
        let modulus = BigInt::from(1) << width;
        value &= &modulus - 1;
        if ty.starts_with(['i', 's']) && width > 0 && value.bit(u64::from(width) - 1) {
            value -= modulus;
        }
    }
    match ty {
        "i1" => (value != BigInt::ZERO).to_string(),
        _ if FloatKind::named(ty).is_some() || value.bits() > 64 => format!("{value:#x}"),
        _ => value.to_string(),
    }
}

fn scalar(from: &mut Cursor, ty: &str) -> Result<String> {
    let width = width_of(ty, from)?;
    let bytes = match width {
        0..=8 => vec![from.byte()?],
        9..=64 => from.sint()?.to_le_bytes().to_vec(),
        _ => from.list(Cursor::sint)?.into_iter().flat_map(i64::to_le_bytes).collect(),
    };
    Ok(literal(&bytes, ty, width))
}

fn dense_array(ty: &str, from: &mut Cursor) -> Result<String> {
    let (width, count, data) = (width_of(ty, from)?, from.uint()?, from.blob()?.rest);
    let size = width.div_ceil(8).max(1);
    if count.checked_mul(size.into()) != Some(data.len() as u64) {
        return Err(from.damaged("an array is miscounted"));
    }
    let items: Vec<String> = data.chunks(size as usize).map(|item| literal(item, ty, width)).collect();
    Ok(format!("array<{ty}{}{}>", if count == 0 { "" } else { ": " }, items.join(", ")))
}
