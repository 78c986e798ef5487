//! Counter-based random numbers (Salmon et al., "Parallel random numbers: as easy as 1, 2, 3"), laid out as XLA does.

use mlirc_dialects::memref;
use mlirc_dialects::stablehlo::attributes::{RNG_ALGORITHMS, keyword};
use mlirc_dialects::stablehlo::{Rng, RngBitGenerator};
use mlirc_dialects::tensor::TensorBuild;
use mlirc_dialects::{Build, arith};
use mlirc_ir::{Attr, Builder, Dense, InsertPoint, Mixed, NewOp, Result, Symbols, Type, Value, traits};
use mlirc_transform::formula::{Num, share};
use mlirc_transform::index::{linearize, product};

use super::Source;
use super::build::{element_at, from_elements, listed_sizes, scalar, static_sizes, tabulate};

/// The low and the high half of 64 bits.
fn halves<'a, 'ir>(word: Num<'a, 'ir>) -> [Num<'a, 'ir>; 2] {
    [word, word >> 32].map(|half| half.convert(Type::i32(), false))
}

fn joined<'a, 'ir>([low, high]: [Num<'a, 'ir>; 2]) -> Num<'a, 'ir> {
    low.convert(Type::i64(), false) | (high.convert(Type::i64(), false) << 32)
}

/// Threefry-2x32 with 20 rounds.
fn threefry<'a, 'ir>(key: Num<'a, 'ir>, counter: Num<'a, 'ir>) -> [Num<'a, 'ir>; 2] {
    const ROTATIONS: [[i64; 4]; 2] = [[13, 15, 26, 6], [17, 29, 16, 24]];
    let ([first, second], [x, y]) = (halves(key), halves(counter));
    let keys = [first, second, first ^ second ^ 0x1BD1_1BDA];
    let (mut x, mut y) = (x + first, y + second);
    for block in 0..5 {
        for rotation in ROTATIONS[block % 2] {
            x = x + y;
            y = x ^ ((y << rotation) | (y >> (32 - rotation)));
        }
        x = x + keys[(block + 1) % 3];
        y = y + keys[(block + 2) % 3] + (block as i64 + 1);
    }
    [x, y]
}

/// Philox-4x32 with 10 rounds.
fn philox<'a, 'ir>(key: Num<'a, 'ir>, counter: [Num<'a, 'ir>; 2]) -> [Num<'a, 'ir>; 4] {
    let (mut key, [[a, b], [c, d]]) = (halves(key), counter.map(halves));
    let mut words = [a, b, c, d];
    for _ in 0..10 {
        let [low_0, high_0] = halves(words[0].convert(Type::i64(), false) * 0xD251_1F53);
        let [low_2, high_2] = halves(words[2].convert(Type::i64(), false) * 0xCD9E_8D57);
        words = [high_2 ^ words[1] ^ key[0], low_2, high_0 ^ words[3] ^ key[1], low_0];
        key = [key[0] + 0x9E37_79B9, key[1] + 0xBB67_AE85];
    }
    words
}

/// A counter of 128 bits, some steps on.
fn advanced<'a, 'ir>([low, high]: [Num<'a, 'ir>; 2], steps: Num<'a, 'ir>) -> [Num<'a, 'ir>; 2] {
    let sum = low + steps;
    [sum, high.replace_if(sum.binary(arith::MinUI::def(), low).not_equals(low), high + 1)]
}

/// The row-major position of `indices`, as an `i64`.
fn position(builder: &mut Builder<'_>, indices: &[Value], sizes: &[Mixed]) -> Value {
    // The leading zero is all there is of the position in a scalar.
    let indices = [&[builder.index(0)], indices].concat();
    let sizes: Vec<Value> = sizes.iter().map(|&size| builder.materialize(size)).collect();
    let position = linearize(builder, &indices, &sizes);
    builder.convert(position, Type::i64(), true)
}

/// The state as words of 64 bits: the key, then the counter.
fn read_state(builder: &mut Builder<'_>, state: Value) -> Vec<Value> {
    let ty = builder.ty(state);
    let elements: Vec<Value> = (0..ty.shape()[0] as usize).map(|at| element_at(builder, state, at)).collect();
    if ty.element() == Type::i64() {
        return elements;
    }
    let shared = share(builder);
    elements.chunks(2).map(|pair| joined([pair[0], pair[1]].map(|half| Num::new(&shared, half))).value).collect()
}

pub(super) fn bit_generator(builder: &mut Builder<'_>, source: &Source) -> Vec<Value> {
    let op = RngBitGenerator(source.op);
    let (algorithm, shape) = (keyword(op.rng_algorithm(builder)), builder.ty(op.output(builder)).shape());
    generate_bits(builder, source, algorithm, &static_sizes(shape))
}

/// After the state comes the list of the output's sizes.
pub(super) fn dynamic_bit_generator(builder: &mut Builder<'_>, source: &Source) -> Result<Vec<Value>> {
    let (op, operands, results) = (source.op, builder.types(&source.operands), builder.result_types(source.op));
    let is_valid = matches!((&operands[..], &results[..]), (&[state, list], &[_, output])
        if state.element().is_int()
            && matches!((state.shape(), state.element().bits()), ([2 | 3], Some(64)) | ([4 | 6], Some(32)))
            && list.element().is_int()
            && list.shape() == [output.rank() as i64]
            && matches!(output.element().bits(), Some(8 | 16 | 32 | 64)));
    let algorithm = builder.attr(op, "rng_algorithm").filter(|&attr| RNG_ALGORITHMS.of(attr).is_some() && is_valid);
    let Some(algorithm) = algorithm else {
        return Err(
            builder.error(op, "needs a state, sizes and 'rng_algorithm' for @stablehlo.dynamic_rng_bit_generator")
        );
    };
    let listed = listed_sizes(builder, source.operands[1], source.operand_elements[1]);
    let sizes = builder.sizes_as(&listed, results[1]);
    Ok(generate_bits(builder, source, keyword(algorithm), &sizes))
}

/// 1 for the first even size, or else the first of the largest, and 0 for the others.
fn paired_dimension(builder: &mut Builder<'_>, sizes: &[Value]) -> Vec<Value> {
    let Some(&first) = sizes.first() else { return Vec::new() };
    let shared = share(builder);
    let numbered = || (0..sizes.len()).map(|dim| (dim as i64, Num::new(&shared, sizes[dim])));
    let mut largest = Num::new(&shared, first);
    let mut chosen = largest.constant(0);
    for (dim, size) in numbered() {
        chosen = chosen.replace_if(size.greater_than(largest), dim);
        largest = largest.max(size);
    }
    for (dim, size) in numbered().rev() {
        chosen = chosen.replace_if((size & 1).equals(0), dim);
    }
    numbered().map(|(dim, size)| size.constant(0).replace_if(chosen.equals(dim), 1).value).collect()
}

/// `DEFAULT` is Philox.
fn generate_bits(builder: &mut Builder<'_>, source: &Source, algorithm: &str, sizes: &[Mixed]) -> Vec<Value> {
    let (state_type, ty) = (builder.ty(source.operands[0]), builder.result_types(source.op)[1]);
    let (is_threefry, bits) = (algorithm == "THREE_FRY", ty.element().bits().expect("the op is verified"));
    let mut state = read_state(builder, source.operands[0]);
    let mut blocks: Vec<Value> = sizes.iter().map(|&size| builder.materialize(size)).collect();
    // Threefry's two words of 32 bits go to neighbours along one dimension.
    let paired = if is_threefry && bits < 64 { paired_dimension(builder, &blocks) } else { Vec::new() };
    for (size, &is_paired) in blocks.iter_mut().zip(&paired) {
        let rounded = builder.addi(*size, is_paired);
        *size = builder.binary(arith::ShrUI::def(), rounded, is_paired);
    }
    let count = product(builder, &blocks);
    let count = builder.convert(count, Type::i64(), false);
    let blocks: Vec<Mixed> = blocks.into_iter().map(Mixed::from).collect();
    let per_block: i64 = if bits == 64 { 2 } else { 4 };
    let high = state.get(2).copied().unwrap_or(state[0]);

    let output = tabulate(builder, sizes, ty, |builder, indices| {
        let (mut block, mut half) = (indices.to_vec(), builder.index(0));
        for (index, &is_paired) in block.iter_mut().zip(&paired) {
            let parity = builder.andi(*index, is_paired);
            half = builder.ori(half, parity);
            *index = builder.binary(arith::ShrUI::def(), *index, is_paired);
        }
        let position = position(builder, &block, &blocks);
        let shared = share(builder);
        let [key, low, high, position] = [state[0], state[1], high, position].map(|value| Num::new(&shared, value));
        let word = if is_threefry {
            let [first, second] = threefry(key, low + position);
            if bits == 64 {
                joined([first, second])
            } else {
                first.replace_if(Num::new(&shared, half).equals(1), second)
            }
        } else {
            let [a, b, c, d] = philox(key, advanced([low, high], position >> i64::from(per_block.ilog2())));
            let is_odd = (position & 1).equals(1);
            if bits == 64 {
                joined([a, b]).replace_if(is_odd, joined([c, d]))
            } else {
                a.replace_if(is_odd, b).replace_if((position & 2).equals(2), c.replace_if(is_odd, d))
            }
        };
        word.convert(Type::int(bits), false).bitcast(ty.element()).value
    });

    let shared = share(builder);
    let [low, high, count] = [state[1], high, count].map(|value| Num::new(&shared, value));
    let steps = if is_threefry { count } else { (count + (per_block - 1)) >> i64::from(per_block.ilog2()) };
    let [low, high] = advanced([low, high], steps);
    state[1] = low.value;
    state.iter_mut().skip(2).filter(|_| !is_threefry).for_each(|word| *word = high.value);
    if state_type.element() != Type::i64() {
        state = state.into_iter().flat_map(|word| halves(Num::new(&shared, word))).map(|half| half.value).collect();
    }
    vec![from_elements(builder, &state, state_type.shape()), output]
}

/// Takes `count` counters from the module's stream, which is the same in every run, and returns the first.
fn take_counters(builder: &mut Builder<'_>, source: &Source, count: Value, word: Type, symbols: &mut Symbols) -> Value {
    const NAME: &str = "__mlirc_rng_counter";
    let module = builder.enclosing(source.op, traits::SYMBOL_TABLE).expect("the op is in a module");
    let ty = Type::memref(&[], word);
    if symbols.in_table(module, NAME).is_none() {
        let zero = Attr::dense(Dense::from_ints(Type::tensor(&[], word), &[0]));
        let parts = NewOp::default()
            .attr("sym_name", Attr::string(NAME))
            .attr("sym_visibility", Attr::string("private"))
            .attr("type", Attr::of_type(ty))
            .attr("initial_value", zero);
        let start = InsertPoint::start(builder, builder.body(module));
        let global = builder.at(start, |builder| builder.insert(memref::Global::def(), parts));
        symbols.add(builder, global);
    }
    let cell = memref::GetGlobal::build(builder, ty, Attr::symbol(NAME)).result(builder);
    let count = builder.convert(count, word, false);
    let add = NewOp::new(&[count, cell], &[word]).attr("kind", memref::AtomicKind::AddI.attr());
    let first = builder.insert(memref::AtomicRmw::def(), add);
    builder.convert(builder.result(first), Type::i64(), false)
}

pub(super) fn rng(builder: &mut Builder<'_>, source: &Source, word: Type, symbols: &mut Symbols) -> Value {
    let ty = source.ty(builder);
    let is_uniform = keyword(Rng(source.op).rng_distribution(builder)) == "UNIFORM";
    let listed = listed_sizes(builder, source.operands[2], source.operand_elements[2]);
    let sizes = builder.sizes_as(&listed, ty);
    let lengths: Vec<Value> = sizes.iter().map(|&size| builder.materialize(size)).collect();
    let count = product(builder, &lengths);
    let first = take_counters(builder, source, count, word, symbols);
    let [a, b] = [0, 1].map(|at| scalar(builder, source.operands[at]));
    tabulate(builder, &sizes, ty, |builder, indices| {
        let position = position(builder, indices, &sizes);
        let shared = share(builder);
        let [a, b, first, position] = [a, b, first, position].map(|value| Num::new(&shared, value));
        let draw = |key: i64| joined(threefry(first.constant(key), first + position));
        if ty.element() == Type::i1() {
            return (a | (b & draw(0).less_than(0))).value;
        }
        if ty.element().is_int() {
            let span = (b - a).convert(Type::i64(), false).binary(arith::MaxUI::def(), 1);
            return (a + draw(0).binary(arith::RemUI::def(), span).convert(ty.element(), false)).value;
        }
        let fraction = |key| (draw(key) >> 11).convert(Type::f64(), true) * 0.5f64.powi(53);
        let [wide_a, wide_b] = [a, b].map(|bound| bound.convert(Type::f64(), true));
        if is_uniform {
            // Rounding may reach the upper bound, which is excluded.
            let value = (wide_a + (wide_b - wide_a) * fraction(0)).convert(ty.element(), true);
            return value.replace_if(value.equals(b), a).value;
        }
        // The Box-Muller transform.
        let radius = ((-fraction(0)).ln_1p() * -2.0).sqrt();
        (wide_a + wide_b * radius * (fraction(1) * std::f64::consts::TAU).cos()).convert(ty.element(), true).value
    })
}
