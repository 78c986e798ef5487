//! Bottom-up merge sort. No branch depends on a comparison, and even a comparator that is no order loses no record.

use mlirc_ir::Type;

use super::comparator::Order;
use super::records::Records;
use crate::import::routines::program::{Num, Program, not};

pub(super) fn sort<'p>(p: &'p Program<'p>, order: &Order, records: &Records<'p>, count: Num<'p>) {
    let run = p.var(p.index(1));
    p.repeat_while(
        || run.get().less_than(count),
        || {
            p.each_step(0, count, run.get() * 2, |start| {
                let middle = (start + run.get()).min(count);
                merge(p, order, records, [start, middle, (middle + run.get()).min(count)]);
            });
            records.swap_halves();
            run.add(run.get());
        },
    );
}

fn merge<'p>(p: &'p Program<'p>, order: &Order, records: &Records<'p>, [start, middle, end]: [Num<'p>; 3]) {
    let (left, right) = (p.var(start), p.var(middle));
    p.each(start, end, |at| {
        // A run that has ended is read at its last record, which is then not taken.
        let first = records.get(left.get().min(middle - 1));
        let second = records.get(right.get().min(end - 1));
        let takes_second =
            right.get().less_than(end) & (left.get().equals(middle) | order.goes_before(p, &second, &first));
        let taken: Vec<Num<'p>> = first.iter().zip(&second).map(|(a, &b)| a.replace_if(takes_second, b)).collect();
        records.set_spare(at, &taken);
        left.add(not(takes_second).convert(Type::index(), false));
        right.add(takes_second.convert(Type::index(), false));
    });
}
