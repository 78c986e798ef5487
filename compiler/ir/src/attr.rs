//! Attributes: the constant data that ops carry.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::intern::interned;
use crate::{AffineMap, Dense, IntegerSet, Type, intern_str};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AttrKind {
    Unit,
    /// Sign-extended from the type's width, unless the type is unsigned: `true` is -1.
    Int(BigInt, Type),
    /// The bits of the value in the type's format.
    Float(u128, Type),
    Str(Vec<u8>),
    Type(Type),
    Array(Vec<Attr>),
    /// Sorted by key.
    Dict(Vec<(&'static str, Attr)>),
    /// `@outer::@inner`
    Symbol(Vec<&'static str>),
    Map(AffineMap),
    Set(IntegerSet),
    Strided {
        strides: Vec<i64>,
        offset: i64,
    },
    /// `array<i64: 1, 2>`; floats are held as their bits.
    DenseArray(Type, Vec<i64>),
    /// `dense<...>`, `dense_resource<...>` and `sparse<...>`.
    Dense(Dense),
    /// An attribute that its dialect declares with a [`crate::schema::Schema`].
    Structured(crate::schema::Instance),
    /// `#name<body>`, with the body as written and its aliases expanded.
    Dialect {
        name: &'static str,
        body: Option<String>,
    },
    /// `#name<key = value, ...>`, for a dialect that parses its own attributes.
    Record {
        name: &'static str,
        entries: Vec<(Attr, Attr)>,
    },
    Node(crate::Node),
    /// What no pass looks into, as written: locations, dense strings, `distinct`. May have a type.
    Verbatim(String, Option<Type>),
}

interned!(Attr, AttrKind);

impl Attr {
    pub fn unit() -> Attr {
        Attr::new(AttrKind::Unit)
    }

    pub fn bool(value: bool) -> Attr {
        Attr::int(i64::from(value), Type::i1())
    }

    /// `value` wrapped to the width of `ty`, which is an integer type or `index`.
    pub fn int(value: impl Into<BigInt>, ty: Type) -> Attr {
        let (mut value, bits): (BigInt, u32) = (value.into(), ty.bits().unwrap_or(64));
        if value.bits() >= u64::from(bits) || (ty.is_unsigned() && value < BigInt::ZERO) {
            let modulus = BigInt::from(1) << bits;
            value &= &modulus - 1;
            if !ty.is_unsigned() && bits > 0 && value.bit(u64::from(bits) - 1) {
                value -= modulus;
            }
        }
        Attr::new(AttrKind::Int(value, ty))
    }

    pub fn i64(value: i64) -> Attr {
        Attr::int(value, Type::i64())
    }

    pub fn i32(value: i32) -> Attr {
        Attr::int(value, Type::i32())
    }

    pub fn index(value: i64) -> Attr {
        Attr::int(value, Type::index())
    }

    /// `value` rounded to the float type `ty`.
    pub fn float(value: f64, ty: Type) -> Attr {
        Attr::new(AttrKind::Float(ty.float_kind().expect("a float type").encode(value), ty))
    }

    pub fn string(text: impl AsRef<[u8]>) -> Attr {
        Attr::new(AttrKind::Str(text.as_ref().to_vec()))
    }

    pub fn of_type(ty: Type) -> Attr {
        Attr::new(AttrKind::Type(ty))
    }

    pub fn array(items: impl IntoIterator<Item = Attr>) -> Attr {
        Attr::new(AttrKind::Array(items.into_iter().collect()))
    }

    pub fn dict(mut entries: Vec<(&'static str, Attr)>) -> Attr {
        entries.sort_by_key(|entry| entry.0);
        Attr::new(AttrKind::Dict(entries))
    }

    pub fn symbol(name: &str) -> Attr {
        Attr::new(AttrKind::Symbol(vec![intern_str(name)]))
    }

    pub fn map(map: AffineMap) -> Attr {
        Attr::new(AttrKind::Map(map))
    }

    pub fn i64s(values: &[i64]) -> Attr {
        Attr::new(AttrKind::DenseArray(Type::i64(), values.to_vec()))
    }

    pub fn i32s(values: &[i64]) -> Attr {
        Attr::new(AttrKind::DenseArray(Type::i32(), values.to_vec()))
    }

    pub fn dense(dense: Dense) -> Attr {
        Attr::new(AttrKind::Dense(dense))
    }

    pub fn dialect(name: &'static str, body: &str) -> Attr {
        Attr::new(AttrKind::Dialect { name, body: Some(body.to_owned()) })
    }

    /// The type of a number or of elements.
    pub fn ty(self) -> Option<Type> {
        match self.kind() {
            AttrKind::Int(_, ty) | AttrKind::Float(_, ty) => Some(*ty),
            AttrKind::Dense(dense) => Some(dense.ty()),
            AttrKind::Verbatim(_, ty) => *ty,
            _ => None,
        }
    }

    pub fn as_int(self) -> Option<&'static BigInt> {
        if let AttrKind::Int(value, _) = self.kind() { Some(value) } else { None }
    }

    pub fn as_i64(self) -> Option<i64> {
        self.as_int()?.to_i64()
    }

    pub fn as_bool(self) -> Option<bool> {
        self.as_i64().filter(|_| self.ty() == Some(Type::i1())).map(|value| value != 0)
    }

    pub fn as_f64(self) -> Option<f64> {
        if let AttrKind::Float(bits, ty) = self.kind() { Some(ty.float_kind()?.decode(*bits)) } else { None }
    }

    pub fn as_bytes(self) -> Option<&'static [u8]> {
        if let AttrKind::Str(bytes) = self.kind() { Some(bytes) } else { None }
    }

    pub fn as_str(self) -> Option<&'static str> {
        std::str::from_utf8(self.as_bytes()?).ok()
    }

    pub fn as_type(self) -> Option<Type> {
        if let AttrKind::Type(ty) = self.kind() { Some(*ty) } else { None }
    }

    pub fn as_array(self) -> Option<&'static [Attr]> {
        if let AttrKind::Array(items) = self.kind() { Some(items) } else { None }
    }

    pub fn as_dict(self) -> Option<&'static [(&'static str, Attr)]> {
        if let AttrKind::Dict(entries) = self.kind() { Some(entries) } else { None }
    }

    /// The entry `key` of a dictionary.
    pub fn get(self, key: &str) -> Option<Attr> {
        self.as_dict()?.iter().find(|entry| entry.0 == key).map(|entry| entry.1)
    }

    /// The name in a symbol reference of one part.
    pub fn as_symbol(self) -> Option<&'static str> {
        match self.kind() {
            AttrKind::Symbol(path) if path.len() == 1 => Some(path[0]),
            _ => None,
        }
    }

    pub fn as_map(self) -> Option<&'static AffineMap> {
        if let AttrKind::Map(map) = self.kind() { Some(map) } else { None }
    }

    pub fn as_set(self) -> Option<&'static IntegerSet> {
        if let AttrKind::Set(set) = self.kind() { Some(set) } else { None }
    }

    /// Visits this constant, or those in this array or dictionary.
    pub fn for_each_dense(self, visit: &mut impl FnMut(&'static Dense)) {
        match self.kind() {
            AttrKind::Dense(dense) => visit(dense),
            AttrKind::Array(items) => items.iter().for_each(|item| item.for_each_dense(visit)),
            AttrKind::Dict(entries) => entries.iter().for_each(|entry| entry.1.for_each_dense(visit)),
            _ => {}
        }
    }

    /// The same attribute, but for the constants that `change` gives anew.
    pub fn map_dense(self, change: &impl Fn(&Dense) -> Option<Dense>) -> Attr {
        match self.kind() {
            AttrKind::Dense(dense) => change(dense).map_or(self, Attr::dense),
            AttrKind::Array(items) => Attr::array(items.iter().map(|item| item.map_dense(change))),
            AttrKind::Dict(entries) => {
                Attr::dict(entries.iter().map(|&(key, attr)| (key, attr.map_dense(change))).collect())
            }
            _ => self,
        }
    }

    pub fn as_dense(self) -> Option<&'static Dense> {
        if let AttrKind::Dense(dense) = self.kind() { Some(dense) } else { None }
    }

    /// The values of a dense array; empty for any other attribute.
    pub fn ints(self) -> &'static [i64] {
        if let AttrKind::DenseArray(_, values) = self.kind() { values } else { &[] }
    }

    /// A short list of integers in any of its spellings: `array<i64: 1>`, `[1]` or `dense<1>`.
    pub fn to_ints(self) -> Option<Vec<i64>> {
        match self.kind() {
            AttrKind::DenseArray(ty, values) => ty.is_int().then(|| values.clone()),
            AttrKind::Array(items) => items.iter().map(|item| item.as_i64()).collect(),
            AttrKind::Dense(dense) if dense.len() <= 1 << 24 && dense.has_data() => {
                (0..dense.len()).map(|at| dense.get(at).as_i64()).collect()
            }
            _ => None,
        }
    }

    /// The body of `#name<body>`.
    pub fn dialect_body(self, name: &str) -> Option<&'static str> {
        match self.kind() {
            AttrKind::Dialect { name: own, body } if *own == name => Some(body.as_deref().unwrap_or("").trim()),
            _ => None,
        }
    }

    /// Whether the body of a dialect attribute, as in `#arith.fastmath<nnan, ninf>`, lists `flag`.
    pub fn has_flag(self, flag: &str) -> bool {
        matches!(self.kind(), AttrKind::Dialect { body: Some(body), .. } if body.split([',', '|']).any(|own| own.trim() == flag))
    }

    /// A number itself, or the element that a splat repeats.
    pub fn splat_value(self) -> Option<Attr> {
        match self.kind() {
            AttrKind::Int(..) | AttrKind::Float(..) => Some(self),
            AttrKind::Dense(dense) if dense.is_splat() => Some(dense.get(0)),
            _ => None,
        }
    }
}
