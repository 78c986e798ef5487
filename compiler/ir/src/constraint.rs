//! What an op table can demand of a type or an attribute. The parser infers types from the same rules.

use crate::{Attr, AttrKind, Type};

#[derive(Clone, Copy)]
pub enum TypeRule {
    /// Any type that passes the test; the text completes "must be ...".
    Is(fn(Type) -> bool, &'static str),
    Exactly(fn() -> Type),
    /// A function of the type of another operand, result or attribute of the op. If both are groups of
    /// any number, they pair up.
    From(&'static str, fn(Type) -> Option<Type>),
}

pub const fn same(other: &'static str) -> TypeRule {
    TypeRule::From(other, Some)
}

pub const fn element_of(other: &'static str) -> TypeRule {
    TypeRule::From(other, |ty| ty.is_shaped().then(|| ty.element()))
}

/// `i1`, or a vector or tensor of `i1` with the other's shape.
pub const fn bool_like(other: &'static str) -> TypeRule {
    TypeRule::From(other, |ty| Some(ty.with_element(Type::i1())))
}

/// The element of a vector or tensor, or a scalar itself; a memref is left whole.
pub fn scalar_of(ty: Type) -> Type {
    if ty.is_memref() { ty } else { ty.element() }
}

fn signless_or_index(ty: Type) -> bool {
    ty.is_signless_int() || ty.is_index()
}

pub const ANY: TypeRule = TypeRule::Is(|_| true, "any type");
pub const INDEX: TypeRule = TypeRule::Exactly(Type::index);
pub const BOOL: TypeRule = TypeRule::Exactly(Type::i1);
pub const INT32: TypeRule = TypeRule::Exactly(Type::i32);
pub const INT64: TypeRule = TypeRule::Exactly(Type::i64);
pub const INT: TypeRule = TypeRule::Is(Type::is_int, "an integer");
pub const INT_OR_INDEX: TypeRule = TypeRule::Is(signless_or_index, "a signless integer or index");
pub const FLOAT: TypeRule = TypeRule::Is(Type::is_float, "a float");
pub const INT_LIKE: TypeRule =
    TypeRule::Is(|ty| signless_or_index(scalar_of(ty)), "a signless integer or index, or a vector or tensor of them");
pub const FIXED_INT_LIKE: TypeRule =
    TypeRule::Is(|ty| scalar_of(ty).is_signless_int(), "a signless integer, or a vector or tensor of them");
pub const FLOAT_LIKE: TypeRule = TypeRule::Is(|ty| scalar_of(ty).is_float(), "a float, or a vector or tensor of them");
pub const VECTOR: TypeRule = TypeRule::Is(Type::is_vector, "a vector");
pub const TENSOR: TypeRule = TypeRule::Is(|ty| ty.is_tensor() && !ty.is_unranked(), "a ranked tensor");
pub const ANY_TENSOR: TypeRule = TypeRule::Is(Type::is_tensor, "a tensor");
pub const MEMREF: TypeRule = TypeRule::Is(|ty| ty.is_memref() && !ty.is_unranked(), "a ranked memref");
pub const ANY_MEMREF: TypeRule = TypeRule::Is(Type::is_memref, "a memref");
pub const STRIDED_MEMREF: TypeRule =
    TypeRule::Is(|ty| ty.strides_and_offset().is_some(), "a memref with a strided layout");
pub const SHAPED: TypeRule = TypeRule::Is(Type::is_shaped, "a tensor, memref or vector");

/// The kind of an attribute, which also decides how `$name` spells it in the custom form.
#[derive(Clone, Copy)]
pub enum AttrRule {
    /// Spelled in full; the text completes "must be ...".
    Is(fn(Attr) -> bool, &'static str),
    /// Present or not. Spelled by the keyword of its optional group.
    Unit,
    /// An integer, spelled without its type.
    Int(fn() -> Type),
    /// A dense array, spelled `[1, 2]`.
    Ints(fn() -> Type),
    /// A string, spelled `@name`.
    SymbolName,
    /// A type, spelled as one.
    Type,
    /// An `i64` that counts into the keywords, spelled as its keyword.
    Keyword(&'static [&'static str]),
    /// `#name<keyword>`, spelled `<keyword>`.
    Enum(&'static str, &'static [&'static str]),
    /// `#name<keyword>`, spelled as the bare keyword.
    BareEnum(&'static str, &'static [&'static str]),
    /// `#name<a, b>`, spelled `<a, b>`; `<none>` is the same as leaving it out.
    Flags(&'static str, &'static [&'static str]),
}

pub const ATTR: AttrRule = AttrRule::Is(|_| true, "any attribute");
pub const UNIT: AttrRule = AttrRule::Unit;
pub const I32: AttrRule = AttrRule::Int(Type::i32);
pub const I64: AttrRule = AttrRule::Int(Type::i64);
pub const INDEX_ATTR: AttrRule = AttrRule::Int(Type::index);
pub const I32S: AttrRule = AttrRule::Ints(Type::i32);
pub const I64S: AttrRule = AttrRule::Ints(Type::i64);
pub const SYMBOL_NAME: AttrRule = AttrRule::SymbolName;
pub const TYPE: AttrRule = AttrRule::Type;
pub const BOOL_ATTR: AttrRule = AttrRule::Is(|attr| attr.as_bool().is_some(), "true or false");
pub const STRING: AttrRule = AttrRule::Is(|attr| attr.as_bytes().is_some(), "a string");
pub const FLAT_SYMBOL: AttrRule = AttrRule::Is(|attr| attr.as_symbol().is_some(), "a symbol reference such as @name");
pub const SYMBOL_REF: AttrRule = AttrRule::Is(|attr| matches!(attr.kind(), AttrKind::Symbol(_)), "a symbol reference");
pub const ARRAY: AttrRule = AttrRule::Is(|attr| attr.as_array().is_some(), "an array");
pub const MAP: AttrRule = AttrRule::Is(|attr| attr.as_map().is_some(), "an affine map");
pub const SET: AttrRule = AttrRule::Is(|attr| attr.as_set().is_some(), "an integer set");
pub const TYPED: AttrRule = AttrRule::Is(|attr| attr.ty().is_some(), "a number or elements");
pub const INT_ARRAY: AttrRule =
    AttrRule::Is(|attr| all_items(attr, |item| item.as_i64().is_some()), "an array of integers");
pub const MAPS: AttrRule =
    AttrRule::Is(|attr| all_items(attr, |item| item.as_map().is_some()), "an array of affine maps");
pub const DICTS: AttrRule =
    AttrRule::Is(|attr| all_items(attr, |item| item.as_dict().is_some()), "an array of dictionaries");
pub const VISIBILITY: AttrRule =
    AttrRule::Is(|attr| matches!(attr.as_str(), Some("public" | "private" | "nested")), "public, private or nested");

/// Whether `attr` is an array whose items all pass `test`.
pub fn all_items(attr: Attr, test: impl Fn(Attr) -> bool) -> bool {
    attr.as_array().is_some_and(|items| items.iter().all(|&item| test(item)))
}

impl AttrRule {
    /// What `attr` must be instead, if it breaks the rule.
    pub fn violation(self, attr: Attr) -> Option<String> {
        match self {
            Self::Is(test, wanted) => (!test(attr)).then(|| wanted.into()),
            Self::Unit => (*attr.kind() != AttrKind::Unit).then(|| "a unit attribute".into()),
            Self::Int(ty) => {
                (attr.as_int().is_none() || attr.ty() != Some(ty())).then(|| format!("an integer of type {}", ty()))
            }
            Self::Ints(ty) => (!matches!(attr.kind(), AttrKind::DenseArray(own, _) if *own == ty()))
                .then(|| format!("an array<{}>", ty())),
            Self::SymbolName => attr.as_str().is_none().then(|| "a string".into()),
            Self::Type => attr.as_type().is_none().then(|| "a type".into()),
            Self::Keyword(cases) => attr
                .as_i64()
                .is_none_or(|case| case as usize >= cases.len())
                .then(|| format!("the number, from 0, of one of: {}", cases.join(", "))),
            Self::Enum(name, cases) | Self::BareEnum(name, cases) => attr
                .dialect_body(name)
                .is_none_or(|case| !cases.contains(&case))
                .then(|| format!("#{name}<...> with one of: {}", cases.join(", "))),
            Self::Flags(name, flags) => {
                let unlisted = |body: &str| {
                    body.split([',', '|']).map(str::trim).any(|flag| flag != "none" && !flags.contains(&flag))
                };
                attr.dialect_body(name)
                    .is_none_or(unlisted)
                    .then(|| format!("#{name}<...> with any of: {}", flags.join(", ")))
            }
        }
    }

    /// Whether the attribute says no more than its absence would.
    pub fn is_default(self, attr: Attr) -> bool {
        matches!(self, Self::Flags(name, _) if attr.dialect_body(name) == Some("none"))
    }
}
