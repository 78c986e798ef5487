//! Printing and parsing again gives back the same types, attributes and graph.

use mlirc_ir::builtin::{Cast, Module};
use mlirc_ir::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

const FLOATS: &[&str] =
    &["f16", "bf16", "f32", "f64", "f80", "f128", "tf32", "f8E5M2", "f8E4M3FN", "f8E4M3FNUZ", "f8E8M0FNU", "f4E2M1FN"];

fn scalar() -> impl Strategy<Value = Type> {
    let sign = select(&[Signedness::Signless, Signedness::Signed, Signedness::Unsigned][..]);
    prop_oneof![
        Just(Type::index()),
        Just(Type::i1()),
        (2..130u32, sign).prop_map(|(bits, sign)| Type::new(TypeKind::Int(bits, sign))),
        select(FLOATS).prop_map(|name| Type::new(TypeKind::Float(FloatKind::named(name).unwrap()))),
    ]
}

fn size() -> impl Strategy<Value = i64> {
    prop_oneof![0..9i64, Just(DYNAMIC), Just(i64::MAX)]
}

fn any_type() -> impl Strategy<Value = Type> {
    let shaped = (scalar(), vec((size(), size()), 0..4), size(), 0..3i64, 0..5).prop_map(
        |(element, dims, offset, space, kind)| {
            let (shape, strides): (Vec<i64>, Vec<i64>) = dims.into_iter().unzip();
            match kind {
                0 => Type::tensor(&shape, element),
                1 => Type::new(TypeKind::UnrankedTensor(element)),
                2 => Type::memref(&shape, element).with_strides(&strides, offset),
                3 => Type::memref_with(&shape, Type::memref(&[2], element), None, Some(Attr::i64(space))),
                _ => Type::new(TypeKind::Vector {
                    shape: shape.iter().map(|size| *size.max(&1)).collect(),
                    scalable: strides.iter().map(|&stride| stride == DYNAMIC).collect(),
                    element,
                }),
            }
        },
    );
    prop_oneof![scalar(), shaped, Just(Type::complex(Type::f32())), Just(Type::ptr())].prop_recursive(
        3,
        12,
        3,
        |inner| {
            prop_oneof![
                (vec(inner.clone(), 0..3), vec(inner.clone(), 0..3))
                    .prop_map(|(inputs, results)| Type::function(&inputs, &results)),
                vec(inner, 0..3).prop_map(|parts| Type::new(TypeKind::Tuple(parts))),
            ]
        },
    )
}

fn number(ty: Type, bits: u128) -> Attr {
    match ty.float_kind() {
        Some(kind) => Attr::new(AttrKind::Float(bits >> (128 - kind.bits()), ty)),
        None => Attr::int(bits, ty),
    }
}

fn affine_expr() -> impl Strategy<Value = AffineExpr> {
    let constant = || (-9..9i64).prop_map(AffineExpr::constant);
    let factor = prop_oneof![constant(), Just(AffineExpr::symbol(0))];
    let scalings = select(&[AffineOp::Mul, AffineOp::Mod, AffineOp::FloorDiv, AffineOp::CeilDiv][..]);
    prop_oneof![factor.clone(), (0..2usize).prop_map(AffineExpr::dim)].prop_recursive(4, 12, 2, move |inner| {
        prop_oneof![
            (inner.clone(), inner.clone()).prop_map(|(left, right)| left + right),
            (scalings.clone(), inner, factor.clone()).prop_map(|(op, left, right)| AffineExpr::binary(op, left, right)),
        ]
    })
}

fn name() -> impl Strategy<Value = &'static str> {
    select(&["a", "b.c", "_1$", "two words", "1st", "\"é\n"][..])
}

fn any_attr() -> impl Strategy<Value = Attr> {
    // Long constants are printed in hexadecimal.
    let dense =
        (scalar(), prop_oneof![vec(any::<u128>(), 0..5), vec(any::<u128>(), 120)]).prop_map(|(element, bits)| {
            let elements: Vec<Attr> = bits.into_iter().map(|bits| number(element, bits)).collect();
            Attr::dense(Dense::from_elements(Type::tensor(&[elements.len() as i64, 1], element), &elements))
        });
    let leaf = prop_oneof![
        Just(Attr::unit()),
        (scalar(), any::<u128>()).prop_map(|(ty, bits)| number(ty, bits)),
        vec(any::<u8>(), 0..6).prop_map(Attr::string),
        vec(any::<i64>(), 0..4).prop_map(|values| Attr::i64s(&values)),
        vec(name(), 1..3).prop_map(|path| Attr::new(AttrKind::Symbol(path))),
        vec(affine_expr(), 0..3).prop_map(|results| Attr::map(AffineMap::new(2, 1, results))),
        any_type().prop_map(Attr::of_type),
        dense,
    ];
    leaf.prop_recursive(2, 8, 3, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..3).prop_map(Attr::array),
            proptest::collection::btree_map(name(), inner, 0..3)
                .prop_map(|entries| Attr::dict(entries.into_iter().collect())),
        ]
    })
}

/// An op: which earlier values it uses, its result types, and an attribute.
type Step = (Vec<Index>, Vec<Type>, Attr);

fn build(ir: &mut Ir, steps: &[Step]) -> Op {
    let (module, mut values) = (Module::create(ir, Loc::UNKNOWN), Vec::new());
    let end = InsertPoint::End(ir.body(module));
    for (picks, types, attr) in steps {
        let operands: Vec<Value> = picks.iter().filter(|_| !values.is_empty()).map(|pick| *pick.get(&values)).collect();
        let op = Builder::new(ir, end, Loc::UNKNOWN)
            .insert(Cast::def(), NewOp::new(&operands, types).attr("payload", *attr));
        values.extend(ir.results(op));
    }
    module
}

/// For each op: where its operands are among all results, its result types and its attributes.
fn outline(ir: &Ir, module: Op) -> Vec<(Vec<usize>, Vec<Type>, Option<Attr>)> {
    let values: Vec<Value> = ir.walk(module).into_iter().flat_map(|op| ir.results(op)).copied().collect();
    let number = |operand: &Value| values.iter().position(|value| value == operand).unwrap();
    ir.walk(module)
        .into_iter()
        .map(|op| (ir.operands(op).iter().map(number).collect(), ir.result_types(op), ir.attr(op, "payload")))
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn print_then_parse_is_the_identity(steps in vec((vec(any::<Index>(), 0..3), vec(any_type(), 1..3), any_attr()), 1..5), generic: bool) {
        let mut ir = Ir::new();
        let module = build(&mut ir, &steps);
        let text = print(&ir, module, PrintOptions { generic });
        let again = parse(&mut ir, &Registry::default(), 0, text.as_bytes(), false);
        let again = again.map_err(|error| TestCaseError::fail(format!("{}\n{text}", error.message)))?;
        prop_assert_eq!(outline(&ir, again), outline(&ir, module), "{}", text);
    }
}
