//! Buffers, views of them, and checked access to the elements of anything that has a shape.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use mlirc_ir::{DYNAMIC, Op, Type, Value};

use crate::machine::{Machine, Step};
use crate::value::{Val, for_each_position, tabulate};

#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    Heap,
    /// The buffer of a tensor, which the program may free but need not.
    OfTensor,
    Stack,
    Global,
    Constant,
}

pub struct Buffer {
    /// Stands for its address.
    pub number: usize,
    storage: Storage,
    freed: Cell<bool>,
    cells: RefCell<Vec<Val>>,
}

#[derive(Clone)]
pub struct View {
    pub buffer: Rc<Buffer>,
    pub offset: i64,
    pub sizes: Vec<i64>,
    pub strides: Vec<i64>,
    pub cells: Cells,
}

/// How the elements of a view lie in the cells of its buffer.
#[derive(Clone, Copy)]
pub enum Cells {
    OneEach,
    /// The buffer holds bytes, and the elements of this type and size begin at `start`.
    Bytes {
        start: i64,
        element: Type,
        size: i64,
    },
}

impl View {
    /// Counts elements from the view's base, as its offset does.
    pub fn position(&self, at: &[i64]) -> i64 {
        let (mut position, mut dim) = (self.offset, 0);
        while dim < at.len() {
            position = position.wrapping_add(at[dim].wrapping_mul(self.strides[dim]));
            dim += 1;
        }
        position
    }
}

impl Machine<'_> {
    /// A buffer of the memref type `ty`, with these sizes.
    pub fn allocate(&mut self, op: Op, ty: Type, sizes: &[i64], storage: Storage) -> Step<View> {
        let (strides, offset) = match ty.layout().map(|_| ty.strides_and_offset()) {
            None => (Type::row_major_strides(sizes), 0),
            Some(Some((strides, offset))) if offset >= 0 && strides.iter().all(|&stride| stride >= 0) => {
                (strides, offset)
            }
            _ => return Err(self.not_covered(op, " with this layout")),
        };
        self.allocate_strided(op, sizes, strides, offset, storage)
    }

    fn allocate_strided(
        &mut self,
        op: Op,
        sizes: &[i64],
        strides: Vec<i64>,
        offset: i64,
        storage: Storage,
    ) -> Step<View> {
        let count = self.element_count(op, sizes)?;
        let last = sizes
            .iter()
            .zip(&strides)
            .fold(offset, |last, (size, &stride)| last.saturating_add((size - 1).saturating_mul(stride)));
        let cells =
            vec![Val::Unwritten; self.element_count(op, &[if count == 0 { 0 } else { last.saturating_add(1) }])?];
        let buffer = Rc::new(Buffer {
            number: self.buffers.len(),
            storage,
            freed: Cell::new(false),
            cells: RefCell::new(cells),
        });
        self.buffers.push((storage == Storage::Heap).then_some(op));
        if storage == Storage::Stack {
            self.stack.push(buffer.clone());
        }
        Ok(View { buffer, offset, sizes: sizes.to_vec(), strides, cells: Cells::OneEach })
    }

    /// A new buffer with the elements of `contents`.
    pub fn allocate_copy(&mut self, op: Op, contents: &Val, storage: Storage) -> Step<Val> {
        let view =
            self.allocate_strided(op, contents.shape(), Type::row_major_strides(contents.shape()), 0, storage)?;
        *view.buffer.cells.borrow_mut() = self.snapshot(op, contents)?.items().to_vec();
        Ok(Val::MemRef(Rc::new(view)))
    }

    pub fn free(&mut self, op: Op, view: &View) -> Step {
        if !matches!(view.buffer.storage, Storage::Heap | Storage::OfTensor) {
            return Err(self.undefined(op, "frees a buffer that is not on the heap"));
        }
        if view.buffer.freed.replace(true) {
            return Err(self.undefined(op, "frees a buffer twice"));
        }
        view.buffer.cells.take();
        self.buffers[view.buffer.number] = None;
        Ok(())
    }

    pub fn in_stack_scope<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let height = self.stack.len();
        let outcome = work(self);
        for buffer in self.stack.drain(height..) {
            buffer.freed.set(true);
            buffer.cells.take();
        }
        outcome
    }

    pub fn live_heap_buffers(&self) -> Vec<Op> {
        self.buffers.iter().flatten().copied().collect()
    }

    pub fn view(&self, op: Op, value: Value) -> Step<Rc<View>> {
        match self.get(value) {
            Val::MemRef(view) => Ok(view.clone()),
            other => Err(self.unusable(op, other)),
        }
    }

    /// The row-major number of an element, which must exist.
    fn checked_position(&self, op: Op, shape: &[i64], at: &[i64]) -> Step<usize> {
        let (mut position, mut dim) = (0i64, 0);
        while dim < shape.len() {
            if at[dim] < 0 || at[dim] >= shape[dim] {
                return Err(self.undefined(op, format_args!("is out of bounds: {at:?} is not within {shape:?}")));
            }
            position = position.wrapping_mul(shape[dim]).wrapping_add(at[dim]);
            dim += 1;
        }
        Ok(position as usize)
    }

    /// An element of a memref, a tensor or a vector.
    pub fn read(&self, op: Op, container: &Val, at: &[i64]) -> Step<Val> {
        let position = self.checked_position(op, container.shape(), at)?;
        match container {
            Val::Array(array) => Ok(seen_by(op, &array.items[position])),
            Val::MemRef(view) => self.load(op, view, view.position(at)),
            other => Err(self.unusable(op, other)),
        }
    }

    /// An array that others share is copied first.
    pub fn write(&self, op: Op, container: &mut Val, at: &[i64], value: Val) -> Step {
        let position = self.checked_position(op, container.shape(), at)?;
        match container {
            Val::Array(array) => Rc::make_mut(array).items[position] = value,
            Val::MemRef(view) => self.store(op, view, view.position(at), value)?,
            other => return Err(self.unusable(op, other)),
        }
        Ok(())
    }

    /// The first cell of an element and the number of them.
    fn locate(&self, op: Op, view: &View, position: i64) -> Step<(usize, usize)> {
        if view.buffer.freed.get() {
            return Err(self.undefined(op, "uses a buffer after it was freed"));
        }
        let (first, count) = match view.cells {
            Cells::OneEach => (position, 1),
            Cells::Bytes { start, size, .. } => (start.saturating_add(position.saturating_mul(size)), size),
        };
        let length = view.buffer.cells.borrow().len() as i64;
        if first < 0 || first > length - count {
            return Err(self
                .undefined(op, format_args!("is out of bounds: it reaches element {first} of a buffer of {length}")));
        }
        Ok((first as usize, count as usize))
    }

    /// Reads at a [`View::position`], which need only be inside the buffer.
    pub fn load(&self, op: Op, view: &View, position: i64) -> Step<Val> {
        let ((first, count), cells) = (self.locate(op, view, position)?, view.buffer.cells.borrow());
        match view.cells {
            Cells::Bytes { element, .. } if is_number(element) => {
                let mut bits = 0;
                for (shift, cell) in self.byte_shifts(count).zip(&cells[first..]) {
                    let Val::Int(byte) = cell else { return Ok(Val::Poison(op)) };
                    bits |= u128::from(*byte as u8) << shift;
                }
                self.value_of_bits(op, bits, element)
            }
            _ => Ok(seen_by(op, &cells[first])),
        }
    }

    pub fn store(&self, op: Op, view: &View, position: i64, value: Val) -> Step {
        let (first, count) = self.locate(op, view, position)?;
        if view.buffer.storage == Storage::Constant {
            return Err(self.undefined(op, "writes to a constant"));
        }
        let mut cells = view.buffer.cells.borrow_mut();
        match view.cells {
            Cells::Bytes { element, .. } if is_number(element) && !value.is_undefined() => {
                let bits = self.bits_of_value(op, &value, element)?;
                for (shift, cell) in self.byte_shifts(count).zip(&mut cells[first..]) {
                    *cell = Val::wrapped((bits >> shift) as i128, 8);
                }
            }
            Cells::Bytes { .. } => cells[first..first + count].fill(value),
            Cells::OneEach => cells[first] = value,
        }
        Ok(())
    }

    fn byte_shifts(&self, count: usize) -> impl Iterator<Item = usize> + use<> {
        let big_endian = self.target.layout.big_endian;
        (0..count).map(move |byte| 8 * if big_endian { count - 1 - byte } else { byte })
    }

    /// The elements as they are now, as an array.
    pub fn snapshot(&self, op: Op, container: &Val) -> Step<Val> {
        tabulate(container.shape(), |at| self.read(op, container, at))
    }

    pub fn copy(&self, op: Op, from: &Val, to: &mut Val) -> Step {
        if from.shape() != to.shape() {
            return Err(
                self.undefined(op, format_args!("copies from the shape {:?} to {:?}", from.shape(), to.shape()))
            );
        }
        for_each_position(from.shape(), |at| self.write(op, to, at, self.read(op, from, at)?))
    }

    /// Sets the one result of `op`, after checking that what its type says of it is true.
    pub fn give_shaped(&mut self, op: Op, value: Val) -> Step {
        let ty = self.result_type(op);
        let agree = |promised: &[i64], found: &[i64]| {
            promised.len() == found.len()
                && promised.iter().zip(found).all(|(&promised, &found)| promised == DYNAMIC || promised == found)
        };
        if !ty.is_unranked() && !agree(ty.shape(), value.shape()) {
            return Err(self.undefined(op, format_args!("gives the shape {:?} the type {ty}", value.shape())));
        }
        if let (Val::MemRef(view), Some((strides, offset))) = (&value, ty.strides_and_offset()) {
            let strides = if ty.layout().is_none() { Type::row_major_strides(&view.sizes) } else { strides };
            let stride_agrees = |dim: usize| view.sizes[dim] == 1 || agree(&[strides[dim]], &[view.strides[dim]]);
            let is_true = agree(&[offset], &[view.offset]) && (0..ty.rank()).all(stride_agrees);
            if !is_true && !view.sizes.contains(&0) {
                return Err(self.undefined(
                    op,
                    format_args!("gives the strides {:?} and offset {} the type {ty}", view.strides, view.offset),
                ));
            }
        }
        self.give(op, value)
    }
}

fn is_number(ty: Type) -> bool {
    ty.is_int_or_index() || ty.is_float()
}

fn seen_by(op: Op, cell: &Val) -> Val {
    if let Val::Unwritten = cell { Val::Poison(op) } else { cell.clone() }
}
