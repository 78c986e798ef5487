//! Values at run time.

use std::cell::RefCell;
use std::rc::Rc;

use mlirc_ir::{FloatKind, Op, Type};

use crate::memory::View;

#[derive(Clone, Default)]
pub enum Val {
    /// The contents of memory, or of an empty tensor, before anything is written there.
    #[default]
    Unwritten,
    /// What this op gave instead of a value.
    Poison(Op),
    /// Sign-extended from the width of its type, so `true` is -1.
    Int(i128),
    /// Already rounded to its type.
    Float(f64),
    Complex(f64, f64),
    /// A tensor or a vector.
    Array(Rc<Array>),
    MemRef(Rc<View>),
    Function(Op),
    Error(Rc<Raised>),
    /// An async token, value or group. Tasks run at once, so it is always ready.
    Future(Rc<RefCell<Result<Val, Rc<Raised>>>>),
}

pub struct Raised {
    pub site: Op,
    pub code: i32,
    pub message: Vec<u8>,
}

#[derive(Clone)]
pub struct Array {
    pub shape: Vec<i64>,
    /// In row-major order.
    pub items: Vec<Val>,
}

impl Val {
    pub fn bool(value: bool) -> Val {
        Val::Int(-i128::from(value))
    }

    pub fn index(value: i64) -> Val {
        Val::Int(value.into())
    }

    pub fn wrapped(value: i128, bits: u32) -> Val {
        Val::Int(value << (128 - bits) >> (128 - bits))
    }

    pub fn rounded(value: f64, ty: Type) -> Val {
        Val::Float(round_to(value, ty))
    }

    pub fn array(shape: &[i64], items: Vec<Val>) -> Val {
        Val::Array(Rc::new(Array { shape: shape.to_vec(), items }))
    }

    pub fn ready(outcome: Result<Val, Rc<Raised>>) -> Val {
        Val::Future(Rc::new(RefCell::new(outcome)))
    }

    /// Empty for a scalar.
    pub fn shape(&self) -> &[i64] {
        match self {
            Val::Array(array) => &array.shape,
            Val::MemRef(view) => &view.sizes,
            _ => &[],
        }
    }

    /// The elements of an array; a scalar is its own one element.
    pub fn items(&self) -> &[Val] {
        if let Val::Array(array) = self { &array.items } else { std::slice::from_ref(self) }
    }

    pub fn is_undefined(&self) -> bool {
        matches!(self, Val::Unwritten | Val::Poison(_))
    }
}

pub fn round_to(value: f64, ty: Type) -> f64 {
    match ty.float_kind() {
        Some(FloatKind::F64) | None => value,
        Some(FloatKind::F32) => (value as f32).into(),
        Some(kind) => kind.decode(kind.encode(value)),
    }
}

pub fn unsigned(value: i128, bits: u32) -> u128 {
    (value as u128) << (128 - bits) >> (128 - bits)
}

/// Steps `at` to the next position of `shape` in row-major order; false after the last.
pub fn advance(at: &mut [i64], shape: &[i64]) -> bool {
    let mut dim = shape.len();
    while dim > 0 {
        dim -= 1;
        at[dim] += 1;
        if at[dim] < shape[dim] {
            return true;
        }
        at[dim] = 0;
    }
    false
}

pub fn for_each_position<E>(shape: &[i64], mut visit: impl FnMut(&[i64]) -> Result<(), E>) -> Result<(), E> {
    let (mut at, mut more) = (vec![0; shape.len()], shape.iter().all(|&size| size > 0));
    while more {
        visit(&at)?;
        more = advance(&mut at, shape);
    }
    Ok(())
}

/// The array whose element at each position is what `element` gives.
pub fn tabulate<E>(shape: &[i64], mut element: impl FnMut(&[i64]) -> Result<Val, E>) -> Result<Val, E> {
    let mut items = Vec::new();
    for_each_position(shape, |at| element(at).map(|item| items.push(item)))?;
    Ok(Val::array(shape, items))
}

pub fn sum_of(a: &[i64], b: &[i64]) -> Vec<i64> {
    a.iter().zip(b).map(|(a, b)| a.wrapping_add(*b)).collect()
}
