//! Types: the builtin ones, those that describe memory to LLVM, and named types of dialects.

use std::sync::LazyLock;

use crate::intern::interned;
use crate::{Attr, AttrKind, FloatKind};

/// A size, stride or offset that is known only at run time.
pub const DYNAMIC: i64 = i64::MIN;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signedness {
    Signless,
    Signed,
    Unsigned,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Int(u32, Signedness),
    Index,
    Float(FloatKind),
    None,
    Complex(Type),
    Tuple(Vec<Type>),
    Function {
        inputs: Vec<Type>,
        results: Vec<Type>,
    },
    Vector {
        shape: Vec<i64>,
        scalable: Vec<bool>,
        element: Type,
    },
    Tensor {
        shape: Vec<i64>,
        element: Type,
        encoding: Option<Attr>,
    },
    UnrankedTensor(Type),
    /// `layout` is `None` for the identity, and `space` for the default memory space.
    MemRef {
        shape: Vec<i64>,
        element: Type,
        layout: Option<Attr>,
        space: Option<Attr>,
    },
    UnrankedMemRef {
        element: Type,
        space: Option<Attr>,
    },
    /// `!llvm.ptr`, with its address space.
    Ptr(u32),
    /// `!llvm.struct`; an opaque one has no `fields`.
    Struct {
        name: Option<&'static str>,
        fields: Option<Vec<Type>>,
        packed: bool,
    },
    /// `!llvm.array`
    Array(u64, Type),
    /// `!llvm.func`
    CFunction {
        result: Type,
        inputs: Vec<Type>,
        variadic: bool,
    },
    /// `!llvm.void`
    Void,
    /// A type that a dialect registers, such as `!async.value<f32>`.
    Named(&'static str, Vec<Type>),
    /// A type that its dialect declares with a [`crate::schema::Schema`].
    Structured(crate::schema::Instance),
    /// A type of an unknown dialect, kept as written after its `!`.
    Opaque(String),
}

interned!(Type, TypeKind);

macro_rules! common_types {
    ($($name:ident = $kind:expr;)*) => {$(
        pub fn $name() -> Type {
            static CACHED: LazyLock<Type> = LazyLock::new(|| Type::new($kind));
            *CACHED
        }
    )*};
}

impl Type {
    common_types! {
        index = TypeKind::Index;
        i1 = TypeKind::Int(1, Signedness::Signless);
        i8 = TypeKind::Int(8, Signedness::Signless);
        i32 = TypeKind::Int(32, Signedness::Signless);
        i64 = TypeKind::Int(64, Signedness::Signless);
        f16 = TypeKind::Float(FloatKind::F16);
        bf16 = TypeKind::Float(FloatKind::BF16);
        f32 = TypeKind::Float(FloatKind::F32);
        f64 = TypeKind::Float(FloatKind::F64);
        ptr = TypeKind::Ptr(0);
        void = TypeKind::Void;
    }

    pub fn int(bits: u32) -> Type {
        Type::new(TypeKind::Int(bits, Signedness::Signless))
    }

    pub fn complex(part: Type) -> Type {
        Type::new(TypeKind::Complex(part))
    }

    pub fn function(inputs: &[Type], results: &[Type]) -> Type {
        Type::new(TypeKind::Function { inputs: inputs.to_vec(), results: results.to_vec() })
    }

    pub fn vector(shape: &[i64], element: Type) -> Type {
        Type::new(TypeKind::Vector { shape: shape.to_vec(), scalable: vec![false; shape.len()], element })
    }

    pub fn tensor(shape: &[i64], element: Type) -> Type {
        Type::new(TypeKind::Tensor { shape: shape.to_vec(), element, encoding: None })
    }

    /// A memref with the identity layout in the default memory space.
    pub fn memref(shape: &[i64], element: Type) -> Type {
        Type::memref_with(shape, element, None, None)
    }

    pub fn memref_with(shape: &[i64], element: Type, layout: Option<Attr>, space: Option<Attr>) -> Type {
        let layout = layout.filter(|layout| !layout.as_map().is_some_and(|map| map.is_identity()));
        let space = space.filter(|space| space.as_i64() != Some(0));
        Type::new(TypeKind::MemRef { shape: shape.to_vec(), element, layout, space })
    }

    pub fn structure(fields: &[Type]) -> Type {
        Type::new(TypeKind::Struct { name: None, fields: Some(fields.to_vec()), packed: false })
    }

    pub fn array(length: u64, element: Type) -> Type {
        Type::new(TypeKind::Array(length, element))
    }

    pub fn named(name: &'static str, parameters: &[Type]) -> Type {
        Type::new(TypeKind::Named(name, parameters.to_vec()))
    }

    pub fn is_index(self) -> bool {
        matches!(self.kind(), TypeKind::Index)
    }

    /// An integer of any signedness; `index` is not one.
    pub fn is_int(self) -> bool {
        matches!(self.kind(), TypeKind::Int(..))
    }

    pub fn is_signless_int(self) -> bool {
        matches!(self.kind(), TypeKind::Int(_, Signedness::Signless))
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self.kind(), TypeKind::Int(_, Signedness::Unsigned))
    }

    pub fn is_int_or_index(self) -> bool {
        self.is_int() || self.is_index()
    }

    pub fn is_float(self) -> bool {
        self.float_kind().is_some()
    }

    pub fn is_complex(self) -> bool {
        matches!(self.kind(), TypeKind::Complex(_))
    }

    pub fn is_ptr(self) -> bool {
        matches!(self.kind(), TypeKind::Ptr(_))
    }

    pub fn is_vector(self) -> bool {
        matches!(self.kind(), TypeKind::Vector { .. })
    }

    /// Ranked or not.
    pub fn is_tensor(self) -> bool {
        matches!(self.kind(), TypeKind::Tensor { .. } | TypeKind::UnrankedTensor(_))
    }

    /// Ranked or not.
    pub fn is_memref(self) -> bool {
        matches!(self.kind(), TypeKind::MemRef { .. } | TypeKind::UnrankedMemRef { .. })
    }

    pub fn is_shaped(self) -> bool {
        self.is_vector() || self.is_tensor() || self.is_memref()
    }

    pub fn is_unranked(self) -> bool {
        matches!(self.kind(), TypeKind::UnrankedTensor(_) | TypeKind::UnrankedMemRef { .. })
    }

    /// The parameters, if this is the dialect type called `name`.
    pub fn as_named(self, name: &str) -> Option<&'static [Type]> {
        match self.kind() {
            TypeKind::Named(own, parameters) if *own == name => Some(parameters),
            _ => None,
        }
    }

    /// The inputs and results of a function type.
    pub fn as_function(self) -> Option<(&'static [Type], &'static [Type])> {
        if let TypeKind::Function { inputs, results } = self.kind() { Some((inputs, results)) } else { None }
    }

    /// What `convert` makes of the type or, in a function type, of each input and result at any depth.
    pub fn map_through_functions(self, convert: &impl Fn(Type) -> Type) -> Type {
        let all = |types: &[Type]| types.iter().map(|ty| ty.map_through_functions(convert)).collect::<Vec<_>>();
        self.as_function()
            .map_or_else(|| convert(self), |(inputs, results)| Type::function(&all(inputs), &all(results)))
    }

    /// A memref with the shape and element of this tensor or memref, and the identity layout.
    pub fn dense_memref(self, space: Option<Attr>) -> Type {
        if self.is_unranked() {
            Type::new(TypeKind::UnrankedMemRef { element: self.element(), space })
        } else {
            Type::memref_with(self.shape(), self.element(), None, space)
        }
    }

    pub fn float_kind(self) -> Option<FloatKind> {
        if let TypeKind::Float(kind) = self.kind() { Some(*kind) } else { None }
    }

    pub fn complex_part(self) -> Option<Type> {
        if let TypeKind::Complex(part) = self.kind() { Some(*part) } else { None }
    }

    /// The width of an integer or a float. That of `index` comes from the data layout.
    pub fn bits(self) -> Option<u32> {
        if let TypeKind::Int(bits, _) = self.kind() { Some(*bits) } else { self.float_kind().map(FloatKind::bits) }
    }

    /// The element of a shaped type; any other type is its own element.
    pub fn element(self) -> Type {
        use TypeKind::{MemRef, Tensor, UnrankedMemRef, UnrankedTensor, Vector};
        match self.kind() {
            Vector { element, .. }
            | Tensor { element, .. }
            | UnrankedTensor(element)
            | MemRef { element, .. }
            | UnrankedMemRef { element, .. } => *element,
            _ => self,
        }
    }

    /// The same container around another element; for a scalar, `new` itself.
    pub fn with_element(self, new: Type) -> Type {
        use TypeKind::{MemRef, Tensor, UnrankedMemRef, UnrankedTensor, Vector};
        let mut kind = self.kind().clone();
        match &mut kind {
            Vector { element, .. }
            | Tensor { element, .. }
            | UnrankedTensor(element)
            | MemRef { element, .. }
            | UnrankedMemRef { element, .. } => *element = new,
            _ => return new,
        }
        Type::new(kind)
    }

    /// Empty for a scalar and for an unranked type.
    pub fn shape(self) -> &'static [i64] {
        match self.kind() {
            TypeKind::Vector { shape, .. } | TypeKind::Tensor { shape, .. } | TypeKind::MemRef { shape, .. } => shape,
            _ => &[],
        }
    }

    pub fn rank(self) -> usize {
        self.shape().len()
    }

    pub fn scalable_dims(self) -> &'static [bool] {
        if let TypeKind::Vector { scalable, .. } = self.kind() { scalable } else { &[] }
    }

    pub fn dynamic_dims(self) -> usize {
        self.shape().iter().filter(|&&size| size == DYNAMIC).count()
    }

    pub fn has_static_shape(self) -> bool {
        !self.is_unranked() && self.dynamic_dims() == 0
    }

    /// `None` if the shape is not static or the count overflows.
    pub fn element_count(self) -> Option<i64> {
        if !self.has_static_shape() {
            return None;
        }
        if self.shape().contains(&0) {
            return Some(0);
        }
        self.shape().iter().try_fold(1i64, |count, &size| count.checked_mul(size))
    }

    /// The same kind of container with another shape. A memref gets the identity layout.
    pub fn with_shape(self, shape: &[i64]) -> Type {
        if self.is_memref() {
            Type::memref_with(shape, self.element(), None, self.memory_space())
        } else if self.is_tensor() {
            Type::tensor(shape, self.element())
        } else {
            Type::vector(shape, self.element())
        }
    }

    pub fn memory_space(self) -> Option<Attr> {
        match self.kind() {
            TypeKind::MemRef { space, .. } | TypeKind::UnrankedMemRef { space, .. } => *space,
            _ => None,
        }
    }

    /// A memref's layout, unless it is the identity.
    pub fn layout(self) -> Option<Attr> {
        if let TypeKind::MemRef { layout, .. } = self.kind() { *layout } else { None }
    }

    /// This memref with an explicit strided layout.
    pub fn with_strides(self, strides: &[i64], offset: i64) -> Type {
        let layout = Attr::new(AttrKind::Strided { strides: strides.to_vec(), offset });
        Type::memref_with(self.shape(), self.element(), Some(layout), self.memory_space())
    }

    /// The strides and offset of a ranked memref, if its layout can be said that way.
    pub fn strides_and_offset(self) -> Option<(Vec<i64>, i64)> {
        let TypeKind::MemRef { shape, layout, .. } = self.kind() else { return None };
        match layout.map(Attr::kind) {
            None => Some((Type::row_major_strides(shape), 0)),
            Some(AttrKind::Strided { strides, offset }) => Some((strides.clone(), *offset)),
            Some(AttrKind::Map(map)) => map.as_strides(),
            Some(_) => None,
        }
    }

    pub fn row_major_strides(shape: &[i64]) -> Vec<i64> {
        let mut strides = vec![1; shape.len()];
        for dim in (1..shape.len()).rev() {
            let known = strides[dim] != DYNAMIC && shape[dim] != DYNAMIC;
            strides[dim - 1] = if known { shape[dim].checked_mul(strides[dim]).unwrap_or(DYNAMIC) } else { DYNAMIC };
        }
        strides
    }

    /// Whether the two shapes can be equal at run time.
    pub fn shape_is_compatible(self, other: Type) -> bool {
        let agree = |(&a, &b): (&i64, &i64)| a == b || a == DYNAMIC || b == DYNAMIC;
        self.is_unranked()
            || other.is_unranked()
            || (self.rank() == other.rank() && self.shape().iter().zip(other.shape()).all(agree))
    }
}
