//! Kernels too large for the caches, and for the interpreter, give the bits that plain loops give.

use crate::{Folder, assert_mentions};

/// A function that returns what `body` makes of `%x`, a tensor of scattered numbers. `?` hides a size from the compiler.
fn program(sizes: &str, element: &str, result: &str, body: &str) -> String {
    let sizes: Vec<&str> = sizes.split('x').collect();
    let shape = |size: fn(&str) -> &str| sizes.iter().map(|&own| format!("{}x", size(own))).collect::<String>();
    let whole = format!("tensor<{}{element}>", shape(|size| size.trim_start_matches('?')));
    let seen = format!("tensor<{}{element}>", shape(|size| if size.starts_with('?') { "?" } else { size }));
    let indices: Vec<String> = (0..sizes.len()).map(|dim| format!("%i{dim}: index")).collect();
    let mix = |dim: usize| {
        format!("%m{dim} = arith.muli %h{dim}, %prime : index %h{} = arith.addi %m{dim}, %i{dim} : index\n", dim + 1)
    };
    let conversion = if element.starts_with('f') { "sitofp" } else { "trunci" };
    format!(
        "!T = {seen}
        !R = {result}
        func.func private @input() -> {seen} attributes {{no_inline}} {{
          %x = tensor.generate {{ ^bb0({}):
            %h0 = arith.constant 0 : index %prime = arith.constant 37 : index %limit = arith.constant 101 : index
            {} %small = arith.remui %h{}, %limit : index %wide = arith.index_cast %small : index to i64
            %element = arith.{conversion} %wide : i64 to {element} tensor.yield %element : {element}
          }} : {whole}
          %seen = tensor.cast %x : {whole} to {seen} return %seen : {seen}
        }}
        func.func @main() -> !R {{ %x = call @input() : () -> !T\n{body}\nreturn %r : !R }}",
        indices.join(", "),
        (0..sizes.len()).map(mix).collect::<String>(),
        sizes.len(),
    )
}

fn agrees_with_plain_loops(sizes: &str, element: &str, result: &str, body: &str) {
    let folder = Folder::new();
    folder.write("in.mlir", program(sizes, element, result, body));
    folder.run("mlirc in.mlir -O0 -o plain && ./plain --output plain.npy");
    for flags in ["", "--cpu native", "--cpu native --features=-avx512f"] {
        if flags.contains("avx") && !cfg!(target_arch = "x86_64") {
            continue;
        }
        let [_, remarks] = folder.ends_with(0, &format!("mlirc in.mlir {flags} --remarks -o fast"));
        if cfg!(target_arch = "x86_64") {
            assert_mentions(&remarks, &["bypasses the caches"]);
        }
        folder.run(
            "for n in 1 3; do MLIRC_THREADS=$n ./fast --output fast.npy && cmp plain.npy fast.npy || exit 1; done",
        );
    }
}

/// `%e`, an empty `!R` of two dimensions, with the sizes of these dimensions of `%x`.
fn empty_like(sizes: &str, dims: [usize; 2]) -> String {
    let is_hidden = |dim: &usize| sizes.split('x').nth(*dim).is_some_and(|size| size.starts_with('?'));
    let hidden: Vec<String> = dims.into_iter().filter(is_hidden).map(|dim| format!("%n{dim}")).collect();
    format!(
        "%c0 = arith.constant 0 : index %c1 = arith.constant 1 : index
        %n0 = tensor.dim %x, %c0 : !T %n1 = tensor.dim %x, %c1 : !T %e = tensor.empty({}) : !R\n",
        hidden.join(", ")
    )
}

#[test]
fn rows_of_any_length() {
    for (sizes, element, result, add) in [
        ("2048x3072", "f32", "2048x3072", "addf"),
        ("6301x1003", "f32", "6301x1003", "addf"),
        ("?5200x?611", "f64", "?x?", "addf"),
        ("?9x?70", "f32", "?x?", "addf"),
        ("14200x1777", "i8", "14200x1777", "addi"),
    ] {
        let body = empty_like(sizes, [0, 1])
            + &format!(
                "%r = linalg.generic {{iterator_types = [\"parallel\", \"parallel\"], indexing_maps =
                    [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, 3)>, affine_map<(i, j) -> (i, j)>]}}
                  ins(%x, %x : !T, !T) outs(%e : !R) {{ ^bb0(%a: {element}, %b: {element}, %o: {element}):
                  %s = arith.{add} %a, %b : {element} linalg.yield %s : {element} }} -> !R"
            );
        agrees_with_plain_loops(sizes, element, &format!("tensor<{result}x{element}>"), &body);
    }
}

#[test]
fn transposes() {
    for (sizes, element, result) in [
        ("6400x999", "f32", "999x6400"),
        ("7001x903", "f32", "903x7001"),
        ("?4480x?720", "f64", "?x?"),
        ("7872x1603", "i16", "1603x7872"),
        ("3x2100001", "f32", "2100001x3"),
        ("1260003x5", "f32", "5x1260003"),
    ] {
        let body = empty_like(sizes, [1, 0]) + "%r = linalg.transpose ins(%x : !T) outs(%e : !R) permutation = [1, 0]";
        agrees_with_plain_loops(sizes, element, &format!("tensor<{result}x{element}>"), &body);
    }
}

#[test]
fn long_sums_of_short_rows_are_shared_out() {
    let folder = Folder::new();
    for (sizes, element, combine) in
        [("3001x333", "f32", "addf"), ("?2500x600", "f32", "maximumf"), ("?9x100000x3", "i32", "addi")]
    {
        let (dims, columns) = (sizes.matches('x').count(), sizes.rsplit('x').next().unwrap());
        let body = format!(
            "%start = arith.constant dense<{}> : !R
            %r = linalg.reduce {{arith.{combine}}} ins(%x : !T) outs(%start : !R) dimensions = {:?}",
            if element == "f32" { "5.0" } else { "5" },
            Vec::from_iter(0..dims)
        );
        folder.write("in.mlir", program(sizes, element, &format!("tensor<{columns}x{element}>"), &body));
        assert_eq!(folder.run("MLIRC_THREADS=3 mlirc run in.mlir"), folder.run("mlirc run -O0 in.mlir"));
    }
}

#[test]
fn windows() {
    for (sizes, result, channels) in [("21x60x58x96", "21x58x56x96", 96), ("21x59x63x90", "21x57x61x90", 90)] {
        let body = format!(
            "%zero = arith.constant 0.0 : f32 %e = tensor.empty() : !R %z = linalg.fill ins(%zero : f32) outs(%e : !R) -> !R
            %w = tensor.extract_slice %x[0, 0, 0, 0] [1, 3, 3, {channels}] [1, 1, 1, 1] : !T to tensor<3x3x{channels}xf32>
            %r = linalg.depthwise_conv_2d_nhwc_hwc ins(%x, %w : !T, tensor<3x3x{channels}xf32>) outs(%z : !R) -> !R"
        );
        agrees_with_plain_loops(sizes, "f32", &format!("tensor<{result}xf32>"), &body);
    }
}

#[test]
fn stages_that_run_row_by_row() {
    for sizes in ["8192x768", "7801x811"] {
        let rows = format!("tensor<{}xf32>", &sizes[..4]);
        let body = format!(
            "%zero = arith.constant 0.0 : f32 %e = tensor.empty() : !R %v = tensor.empty() : {rows}
            %z = linalg.fill ins(%zero : f32) outs(%v : {rows}) -> {rows}
            %sums = linalg.reduce {{arith.addf}} ins(%x : !T) outs(%z : {rows}) dimensions = [1]
            %wide = linalg.broadcast ins(%sums : {rows}) outs(%e : !R) dimensions = [1]
            %r = linalg.sub ins(%x, %wide : !T, !R) outs(%e : !R) -> !R"
        );
        agrees_with_plain_loops(sizes, "f32", &format!("tensor<{sizes}xf32>"), &body);
    }
}
