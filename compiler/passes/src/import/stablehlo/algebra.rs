//! Fourier transforms, Cholesky's factorisation, triangular solves and LAPACK's custom calls, as routines.

use mlirc_dialects::stablehlo::attributes::keyword;
use mlirc_dialects::stablehlo::{Cholesky, Fft, Stablehlo, TriangularSolve};
use mlirc_dialects::tensor::TensorBuild;
use mlirc_ir::{Attr, Builder, DYNAMIC, Mixed, Result, Type, Value, check, printable};

use super::Source;
use super::build::{filled, map, number};
use super::elementwise::{arithmetic, at_least_f32, convert};
use crate::import::routines::fft::{self, Transform};
use crate::import::routines::lapack::{self, OtherTriangle, System, Vectors};
use crate::import::routines::require_equal;

fn converted(builder: &mut Builder<'_>, tensor: Value, to: Type) -> Value {
    let from = builder.ty(tensor).element();
    if from == to { tensor } else { map(builder, &[tensor], to, |builder, x| convert(builder, x[0], from, to)) }
}

/// Computes the op's one result from operands whose parts are `f32` or `f64`.
fn widened(
    builder: &mut Builder<'_>,
    source: &Source,
    compute: impl FnOnce(&mut Builder<'_>, &[Value]) -> Value,
) -> Result<Vec<Value>> {
    let element = source.operand_elements[0];
    let part = at_least_f32(element.complex_part().unwrap_or(element));
    check!(builder, source.op, part == Type::f32() || part == Type::f64(), "is not supported on {element}");
    let wide = if element.is_complex() { Type::complex(part) } else { part };
    let operands: Vec<Value> = source.operands.iter().map(|&operand| converted(builder, operand, wide)).collect();
    let result = compute(builder, &operands);
    Ok(vec![converted(builder, result, source.result_elements[0])])
}

pub(super) fn fft(builder: &mut Builder<'_>, source: &Source) -> Result<Vec<Value>> {
    let op = Fft(source.op);
    let (kind, lengths) = (keyword(op.fft_type(builder)), op.fft_length(builder).ints());
    check!(builder, op.0, lengths.iter().all(|&length| length < 1 << 31), "has a length of 2^31 or more");
    let rank = builder.ty(source.operands[0]).rank();
    // The dimension of the real numbers is first on the way there, and last on the way back.
    let mut steps: Vec<(usize, i64)> = (rank - lengths.len()..).zip(lengths.iter().copied()).collect();
    if kind != "IRFFT" {
        steps.reverse();
    }
    widened(builder, source, |builder, operands| {
        steps.into_iter().fold(operands[0], |signal, (dim, length)| {
            let (transform, size) = match kind {
                "IRFFT" if dim == rank - 1 => (Transform::InverseToReal, length.min(length / 2 + 1)),
                "IRFFT" | "IFFT" => (Transform::Inverse, length),
                _ => (Transform::Forward, length),
            };
            let own = builder.tensor_dim(signal, dim);
            require_equal(builder, own, size.into(), "'stablehlo.fft' has an operand of length {}, where it needs {}");
            fft::fft(builder, signal, dim, length, transform)
        })
    })
}

pub(super) fn cholesky(builder: &mut Builder<'_>, source: &Source) -> Result<Vec<Value>> {
    let is_lower = Cholesky(source.op).lower(builder).and_then(Attr::as_bool) == Some(true);
    let name = Cholesky::def().name;
    widened(builder, source, |builder, a| lapack::cholesky(builder, name, a[0], is_lower, OtherTriangle::Zero)[0])
}

pub(super) fn triangular_solve(builder: &mut Builder<'_>, source: &Source) -> Result<Vec<Value>> {
    let op = TriangularSolve(source.op);
    let [is_left, is_lower, has_unit_diagonal] =
        [op.left_side(builder), op.lower(builder), op.unit_diagonal(builder)].map(|flag| flag.as_bool() == Some(true));
    let how = keyword(op.transpose_a(builder));
    let system = System {
        is_left,
        is_lower,
        has_unit_diagonal,
        transposes: how != "NO_TRANSPOSE",
        conjugates: how == "ADJOINT",
    };
    widened(builder, source, |builder, x| {
        lapack::solve_triangular(builder, TriangularSolve::def().name, x[0], x[1], system)
    })
}

/// `None` if `target` is no `lapack_PNAME_ffi` that mlirc has.
pub(super) fn lapack_call(builder: &mut Builder<'_>, source: &Source, target: &str) -> Option<Result<Vec<Value>>> {
    let (precision, routine) = target.strip_prefix("lapack_")?.strip_suffix("_ffi")?.split_at_checked(1)?;
    let element = match precision {
        "s" => Type::f32(),
        "d" => Type::f64(),
        "c" => Type::complex(Type::f32()),
        "z" => Type::complex(Type::f64()),
        _ => return None,
    };
    // The rank of each operand, without the batch.
    let ranks: &[usize] = match routine {
        "potrf" | "getrf" | "geqrf" | "syevd" | "heevd" | "gesdd" | "gesvd" => &[2],
        "trsm" => &[2, 2],
        "orgqr" | "ungqr" => &[2, 1],
        "gtsv" => &[1, 1, 1, 2],
        _ => return None,
    };
    let call = Call { source, target, element };
    Some(call.verify(builder, routine, ranks).and_then(|()| call.build(builder, routine)))
}

struct Call<'a> {
    source: &'a Source,
    target: &'a str,
    element: Type,
}

impl Call<'_> {
    fn verify(&self, builder: &Builder<'_>, routine: &str, ranks: &[usize]) -> Result {
        let (element, target) = (self.element, printable(self.target));
        let mut types = builder.types(&self.source.operands);
        // JAX before 0.7 passes a factor for the right side.
        if routine == "trsm" && types.get(2) == Some(&Type::tensor(&[], element)) {
            types.remove(2);
        }
        let batch = types.first().and_then(|first| first.rank().checked_sub(ranks[0]));
        let fits = |(ty, &rank): (&Type, &usize)| {
            ty.is_tensor() && ty.element() == element && batch.is_some_and(|batch| ty.rank() == batch + rank)
        };
        let are_valid = types.len() == ranks.len() && types.iter().zip(ranks).all(fits);
        check!(
            builder,
            self.source.op,
            are_valid,
            "needs operands of {element} for @{target}, with the ranks {ranks:?} after one batch"
        );
        Ok(())
    }

    /// One of the `letters`, which the call gives as an ASCII code.
    fn option(&self, builder: &Builder<'_>, name: &str, letters: &str) -> Result<char> {
        let op = self.source.op;
        let given = ["mhlo.backend_config", "backend_config"]
            .iter()
            .find_map(|config| builder.attr(op, config)?.get(name)?.as_i64());
        let letter = letters.chars().find(|&letter| Some(letter as i64) == given);
        letter.ok_or_else(|| {
            builder.error(op, format!("needs the option '{name}', as the code of one of the letters {letters}"))
        })
    }

    fn build(&self, builder: &mut Builder<'_>, routine: &str) -> Result<Vec<Value>> {
        let (x, name) = (&self.source.operands, self.target);
        Ok(match routine {
            "potrf" => {
                lapack::cholesky(builder, name, x[0], self.option(builder, "uplo", "LU")? == 'L', OtherTriangle::Input)
            }
            "trsm" => vec![self.solve_triangular(builder)?],
            "getrf" => lapack::lu(builder, x[0]),
            "geqrf" => lapack::qr(builder, x[0]),
            "orgqr" | "ungqr" => vec![lapack::form_q(builder, name, x[0], x[1])],
            "syevd" | "heevd" => {
                let is_lower = self.option(builder, "uplo", "LU")? == 'L';
                lapack::eigen(builder, name, x[0], is_lower, self.option(builder, "mode", "VN")? == 'V')
            }
            "gesdd" | "gesvd" => self.svd(builder)?,
            _ => lapack::solve_tridiagonal(builder, name, [x[0], x[1], x[2]], x[3]),
        })
    }

    fn solve_triangular(&self, builder: &mut Builder<'_>) -> Result<Value> {
        let x = &self.source.operands;
        let how = self.option(builder, "trans_x", "NTC")?;
        let system = System {
            is_left: self.option(builder, "side", "LR")? == 'L',
            is_lower: self.option(builder, "uplo", "LU")? == 'L',
            has_unit_diagonal: self.option(builder, "diag", "UN")? == 'U',
            transposes: how != 'N',
            conjugates: how == 'C',
        };
        let b = match x[1..] {
            [_, _] => map(builder, &x[1..], self.element, |builder, x| {
                arithmetic(builder, Stablehlo::Multiply, x, self.element)
            }),
            _ => x[1],
        };
        Ok(lapack::solve_triangular(builder, self.target, x[0], b, system))
    }

    fn svd(&self, builder: &mut Builder<'_>) -> Result<Vec<Value>> {
        let a = self.source.operands[0];
        let vectors = match self.option(builder, "mode", "ASN")? {
            'A' => Vectors::Full,
            'S' => Vectors::Thin,
            _ => Vectors::None,
        };
        let mut results = [vec![a], lapack::svd(builder, a, vectors)].concat();
        if vectors == Vectors::None {
            // Nothing reads these.
            let zero = number(builder, 0, self.element);
            for ty in builder.result_types(self.source.op).into_iter().skip(2).take(2) {
                let sizes: Vec<Mixed> =
                    ty.shape().iter().map(|&size| if size == DYNAMIC { 0 } else { size }.into()).collect();
                results.insert(results.len() - 1, filled(builder, zero, &sizes));
            }
        }
        Ok(results)
    }
}
