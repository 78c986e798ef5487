//! Stable sorting, and selection of the elements that go first.
//!
//! What is sorted are *records*: what the comparator reads of a place in a line, and its position. The operands are then
//! gathered by the positions. A comparator that compares one key of each side gives records of that key, and long
//! lines of those take a radix sort. All others take a merge sort.
//!
//! To select `k` elements, records are collected in a buffer of a few times `k`. Whenever it is full it is sorted and cut
//! to `k`, and from then on only records that go before its last are let in. That takes `n log k` steps at worst.

mod comparator;
mod merge;
mod radix;
mod records;

pub use comparator::Comparator;
use comparator::Order;
use mlirc_dialects::Build;
use mlirc_dialects::tensor::TensorBuild;
use mlirc_ir::{Builder, Mixed, Type, Value};
use records::Records;

use super::buffer::{Line, Lines};
use super::program::{Num, Program};
use super::{call_routine, require_sizes};

/// The fewest records that are collected between two cuts. So a line that is cut at all is longer than this.
const LEAST_COLLECTED: i64 = 16;

/// Sorts `operands` together along `dim`, for the op called `name`. With `keep`, which must not exceed their size there,
/// gives only that many.
pub fn sort(
    builder: &mut Builder<'_>,
    name: &str,
    operands: &[Value],
    dim: usize,
    keep: Option<Mixed>,
    comparator: Comparator,
) -> Vec<Value> {
    let mut sizes = builder.tensor_sizes(operands[0]);
    operands[1..].iter().for_each(|&operand| require_sizes(builder, name, operand, &sizes));
    sizes[dim] = keep.unwrap_or(sizes[dim]);
    let types = builder.types(operands);
    let outputs: Vec<Value> = types.iter().map(|ty| builder.tensor_empty(&sizes, ty.element())).collect();
    let order = Order::of(builder, comparator);
    call_routine(builder, "sort", operands, &outputs, |p, inputs, outputs| {
        let [inputs, outputs] =
            [inputs, outputs].map(|buffers| Vec::from_iter(buffers.iter().map(|&buffer| Lines::of(buffer, dim))));
        let length = inputs[0].length;
        let kept = keep.map(|_| outputs[0].length);
        p.in_parallel(inputs[0].count, |number| {
            let inputs: Vec<Line<'_>> = inputs.iter().map(|lines| lines.line(number)).collect();
            let sorted = sort_line(p, &order, &inputs, length, kept);
            for (input, output) in inputs.iter().zip(&outputs) {
                let line = output.line(number);
                p.each(0, output.length, |at| line.set(at, input.get(sorted.position(at))));
            }
        });
    })
}

fn sort_line<'p>(
    p: &'p Program<'p>,
    order: &Order,
    inputs: &[Line<'p>],
    length: Num<'p>,
    kept: Option<Num<'p>>,
) -> Records<'p> {
    let is_short = p.known(length).is_some_and(|length| i32::try_from(length).is_ok());
    let position_type = if is_short { Type::i32() } else { Type::index() };
    let record_at = |at: Num<'p>| {
        let mut record = order.fields(p, |operand| inputs[operand].get(at));
        record.push(at.convert(position_type, true));
        record
    };
    let types = [order.field_types(), vec![position_type]].concat();
    let capacity = kept.map_or(length, |kept| (kept + kept.max(LEAST_COLLECTED)).min(length));
    let records = Records::new(p, &types, capacity);
    p.each(0, capacity, |at| records.set(at, &record_at(at)));
    let Some(kept) = kept.filter(|_| p.known(length - capacity) != Some(0)) else {
        sort_records(p, order, &records, capacity);
        return records;
    };

    let count = p.var(capacity);
    let next = p.var(capacity);
    let is_unsorted = p.var(kept.greater_than(0));
    p.repeat_while(
        || is_unsorted.get(),
        || {
            sort_records(p, order, &records, count.get());
            let last = records.get(kept - 1);
            count.set(kept);
            let has_room = || count.get().less_than(capacity);
            let enters = |at: Num<'p>| order.goes_before(p, &record_at(at), &last);
            p.repeat_while(
                || next.get().less_than(length) & has_room(),
                || {
                    // Few records enter, so a run of them is first tested at once, in vectors.
                    let end = (next.get() + LEAST_COLLECTED).min(length);
                    let entering = p.var(p.build(|builder| builder.zero(Type::i32())));
                    let start = end - LEAST_COLLECTED;
                    p.each(0, LEAST_COLLECTED, |at| entering.add(enters(start + at).convert(Type::i32(), false)));
                    let collect_next = || {
                        p.when(enters(next.get()), || {
                            records.set(count.get(), &record_at(next.get()));
                            count.add(1);
                        });
                        next.add(1);
                    };
                    p.branch(
                        entering.get().equals(0),
                        || next.set(end),
                        || p.repeat_while(|| next.get().less_than(end) & has_room(), collect_next),
                    );
                },
            );
            is_unsorted.set(count.get().greater_than(kept));
        },
    );
    records
}

fn sort_records<'p>(p: &'p Program<'p>, order: &Order, records: &Records<'p>, count: Num<'p>) {
    let Some(least) = order.key_type().map(radix::least_count) else { return merge::sort(p, order, records, count) };
    if p.known(records.capacity).is_some_and(|capacity| capacity < least) {
        merge::sort(p, order, records, count);
    } else if p.known(count).is_some() {
        radix::sort(p, records, count);
    } else {
        p.branch(count.less_than(least), || merge::sort(p, order, records, count), || radix::sort(p, records, count));
    }
}
