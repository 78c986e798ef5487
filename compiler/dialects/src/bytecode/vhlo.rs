//! Turns an op of VHLO, the stable form in which StableHLO is serialised, into the op that it stands for.
//!
//! `vhlo.NAME_vN` never changes, and has the operands, results and regions of `stablehlo.NAME`. Every attribute is
//! present, lists are tensors, symbols are strings, and a structured attribute is spread over one for each field.

use std::sync::LazyLock;

use mlirc_ir::FxHashMap;

use super::entries::Entries;
use super::stablehlo::{self, ALGORITHM, CONVOLUTION, DEFAULT_ACCURACY, DOT, GATHER, Record, SCATTER, code};
use super::tree::Op;
use super::{Head, Result};

/// Ops, and some of their attributes. Any other `_v1` has none.
const ATTRIBUTES: &[(&str, &str)] = &[
    ("batch_norm_grad_v1 batch_norm_inference_v1 batch_norm_training_v1", "epsilon feature_index"),
    ("broadcast_in_dim_v1", "broadcast_dimensions"),
    ("broadcast_v1", "broadcast_sizes"),
    ("call_v1", "callee"),
    (
        "cbrt_v2 cosine_v2 exponential_minus_one_v2 exponential_v2 log_plus_one_v2 logistic_v2 log_v2 rsqrt_v2 sine_v2 \
         sqrt_v2 tan_v2 tanh_v2",
        "result_accuracy",
    ),
    ("cholesky_v1", "lower"),
    ("compare_v1", "compare_type comparison_direction"),
    ("composite_v1 composite_v2", "composite_attributes decomposition name version"),
    ("concatenate_v1 get_dimension_size_v1 set_dimension_size_v1", "dimension"),
    ("constant_v1", "value"),
    ("convolution_v1 dynamic_conv_v1 dynamic_conv_v2", CONVOLUTION.1),
    (
        "convolution_v1 dynamic_conv_v1 dynamic_conv_v2",
        "batch_group_count feature_group_count lhs_dilation precision_config rhs_dilation window_reversal window_strides",
    ),
    ("convolution_v1 dynamic_conv_v1", "padding"),
    (
        "custom_call_v1 custom_call_v2",
        "api_version backend_config call_target_name called_computations has_side_effect operand_layouts \
         output_operand_aliases result_layouts",
    ),
    ("custom_call_v2", "result_tilings"),
    ("dot_general_v1 dot_general_v2", DOT.1),
    ("dot_general_v2", ALGORITHM.1),
    ("dot_v1 dot_general_v1 dot_general_v2", "precision_config"),
    ("dynamic_broadcast_in_dim_v1", "broadcast_dimensions known_expanding_dimensions known_nonexpanding_dimensions"),
    ("dynamic_iota_v1 iota_v1", "iota_dimension"),
    ("dynamic_slice_v1 gather_v1 gather_v2", "slice_sizes"),
    ("einsum_v1 unary_einsum_v1", "einsum_config"),
    ("fft_v1", "fft_length fft_type"),
    ("func_v1", "arg_attrs function_type res_attrs sym_name sym_visibility"),
    (
        "gather_v1 gather_v2 dynamic_gather_v1 dynamic_gather_v2",
        "collapsed_slice_dims index_vector_dim indices_are_sorted offset_dims start_index_map",
    ),
    ("gather_v2 dynamic_gather_v2", "operand_batching_dims start_indices_batching_dims"),
    ("get_tuple_element_v1", "index"),
    ("map_v1 reduce_v1 reverse_v1", "dimensions"),
    ("pad_v1", "edge_padding_high edge_padding_low interior_padding"),
    ("reduce_precision_v1", "exponent_bits mantissa_bits"),
    ("reduce_window_v1", "base_dilations padding window_dilations window_dimensions window_strides"),
    ("rng_bit_generator_v1", "rng_algorithm"),
    ("rng_v1", "rng_distribution"),
    (
        "scatter_v1 scatter_v2",
        "index_vector_dim indices_are_sorted inserted_window_dims scatter_dims_to_operand_dims unique_indices \
         update_window_dims",
    ),
    ("scatter_v2", "input_batching_dims scatter_indices_batching_dims"),
    ("select_and_scatter_v1", "padding window_dimensions window_strides"),
    ("slice_v1", "limit_indices start_indices strides"),
    ("sort_v1", "dimension is_stable"),
    ("torch_index_select_v1", "batch_dims dim"),
    ("transpose_v1", "permutation"),
    ("triangular_solve_v1", "left_side lower transpose_a unit_diagonal"),
];

/// For each op, the names of its attributes in the order of its properties, which is alphabetical.
static LAYOUTS: LazyLock<FxHashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let mut layouts = FxHashMap::<_, Vec<_>>::default();
    for (ops, names) in ATTRIBUTES {
        for op in ops.split(' ') {
            layouts.entry(op).or_default().extend(names.split(' ').map(|name| name.trim_end_matches('*')));
        }
    }
    layouts.values_mut().for_each(|names| names.sort_unstable());
    layouts
});

/// Ops, and the structured attribute of theirs that VHLO spreads out.
const RECORDS: &[(&[&str], &str, Record)] = &[
    (&["convolution", "dynamic_conv"], "dimension_numbers", CONVOLUTION),
    (&["dot_general"], "dot_dimension_numbers", DOT),
    (&["dot_general"], "algorithm", ALGORITHM),
    (&["gather", "dynamic_gather"], "dimension_numbers", GATHER),
    (&["scatter"], "scatter_dimension_numbers", SCATTER),
];

/// How the names begin of the ops that the verifier refuses, whatever their attributes.
const REFUSED: &[&str] =
    &["all_", "async_", "collective_", "infeed", "outfeed", "recv", "reduce_scatter", "send", "cross-"];
/// How an optional attribute says that it is absent.
const ABSENT: &[&str] = &["[]", "\"\"", "none", "#stablehlo<comparison_type NOTYPE>", DEFAULT_ACCURACY];

/// `versioned` is the op's name without its dialect.
pub fn convert(entries: &mut Entries, op: &Op, versioned: &str, parent: &str) -> Result<Head> {
    let (base, version) = versioned.rsplit_once("_v").unwrap_or((versioned, ""));
    let is_of_func = matches!(base, "func" | "call") || (base == "return" && parent == "vhlo.func_v1");
    let name = format!("{}.{base}", if is_of_func { "func" } else { "stablehlo" });
    let mut head = Head { name, properties: Vec::new(), attributes: Vec::new() };
    if REFUSED.iter().any(|start| base.starts_with(start)) {
        return Ok(head);
    }
    let layout = match LAYOUTS.get(versioned) {
        Some(layout) => &layout[..],
        None if version == "1" && op.properties.is_none() => &[],
        // The parser then says where the unknown op is.
        None => return Ok(Head { name: op.name.name.clone(), ..head }),
    };

    let mut own = Vec::new();
    if let Some(mut values) = op.properties {
        for &name in layout {
            own.push((name, values.uint()?));
        }
        values.end()?;
    }
    // Before properties, the dictionary had the op's own attributes too.
    for (key, index) in op.attributes.map_or(Ok(Vec::new()), |index| entries.dictionary_entries(index))? {
        match layout.iter().find(|&&name| name == key.trim_matches('"')) {
            Some(name) => own.push((name, index)),
            None => head.attributes.push(format!("{key} = {}", entries.attribute(index)?)),
        }
    }

    for &(_, name, record) in RECORDS.iter().filter(|row| row.0.contains(&base)) {
        let text = gather_fields(entries, record, &mut own)?;
        head.properties.extend(text.map(|text| format!("{name} = {text}")));
    }
    for (name, index) in own {
        // The padding that counts is an operand.
        if (base, name) != ("dynamic_conv", "padding") {
            head.properties.extend(value(entries, name, index)?.map(|text| format!("{name} = {text}")));
        }
    }
    Ok(head)
}

/// Takes the fields of `record` out of `own`. `None` if all are absent.
fn gather_fields(entries: &mut Entries, record: Record, own: &mut Vec<(&str, u64)>) -> Result<Option<String>> {
    let mut is_present = false;
    let text = stablehlo::spell(record, |name, is_list| {
        let Some(at) = own.iter().position(|field| field.0 == name) else { return Ok(None) };
        let index = own.remove(at).1;
        let text = if is_list {
            format!("{:?}", entries.vhlo_integers(index)?)
        } else {
            entries.attribute(index)?.to_string()
        };
        is_present |= text != "none";
        Ok(Some(text.trim_end_matches(" : i64").to_owned()))
    })?;
    Ok(is_present.then_some(text))
}

/// `None` leaves the attribute out.
fn value(entries: &mut Entries, name: &str, index: u64) -> Result<Option<String>> {
    let (kind, mut fields) = entries.binary_attribute("vhlo", index)?;
    let text = match (name, kind) {
        ("callee" | "decomposition", _) => format!("@{}", entries.name(index)?),
        ("called_computations", code::ARRAY) => {
            format!("[{}]", fields.list(|from| Ok(format!("@{}", entries.name(from.uint()?)?)))?.join(", "))
        }
        (_, code::TENSOR) if !matches!(name, "value" | "padding" | "window_reversal") => {
            let items: Vec<String> = entries.vhlo_integers(index)?.iter().map(i64::to_string).collect();
            format!("array<i64{}{}>", if items.is_empty() { "" } else { ": " }, items.join(", "))
        }
        _ => entries.attribute(index)?.to_string(),
    };
    Ok(Some(text).filter(|text| !ABSENT.contains(&text.as_str())))
}
