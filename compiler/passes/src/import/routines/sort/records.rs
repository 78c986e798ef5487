//! The records of one line, as an array for each field. The last field is the position.

use mlirc_ir::Type;

use crate::import::routines::buffer::Buffer;
use crate::import::routines::program::{Num, Program, Var};

/// Each array has two halves. A pass reads the current one and writes the spare one, and then they swap.
pub(super) struct Records<'p> {
    fields: Vec<Buffer<'p>>,
    pub capacity: Num<'p>,
    /// Where the current half starts.
    current: Var<'p>,
}

impl<'p> Records<'p> {
    pub fn new(p: &'p Program<'p>, types: &[Type], capacity: Num<'p>) -> Self {
        let fields = types.iter().map(|&ty| Buffer::scratch(p, &[capacity * 2], ty)).collect();
        Records { fields, capacity, current: p.var(p.index(0)) }
    }

    pub fn get(&self, at: Num<'p>) -> Vec<Num<'p>> {
        let at = self.current.get() + at;
        self.fields.iter().map(|field| field.get([at])).collect()
    }

    pub fn position(&self, at: Num<'p>) -> Num<'p> {
        self.fields[self.fields.len() - 1].get([self.current.get() + at]).convert(Type::index(), false)
    }

    pub fn set(&self, at: Num<'p>, record: &[Num<'p>]) {
        self.store(self.current.get() + at, record);
    }

    pub fn set_spare(&self, at: Num<'p>, record: &[Num<'p>]) {
        self.store(self.capacity - self.current.get() + at, record);
    }

    pub fn swap_halves(&self) {
        self.current.set(self.capacity - self.current.get());
    }

    fn store(&self, at: Num<'p>, record: &[Num<'p>]) {
        self.fields.iter().zip(record).for_each(|(field, &value)| field.set([at], value));
    }
}
