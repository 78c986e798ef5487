//! The attributes and types of StableHLO, CHLO and VHLO. Those of VHLO become the builtin or StableHLO ones that they
//! stand for.

use mlirc_ir::DYNAMIC;

use super::Result;
use super::cursor::Cursor;
use super::entries::Entries;

/// The codes of the VHLO attributes that an op's conversion looks into.
pub mod code {
    pub const ARRAY: u64 = 1;
    pub const STRING: u64 = 14;
    pub const TENSOR: u64 = 15;
}

/// An enumeration's name, and its cases from 0. `-` is no case.
type Enumeration = (&'static str, &'static str);

const DIRECTION: Enumeration = ("comparison_direction", "EQ NE GE GT LE LT");
const COMPARISON: Enumeration = ("comparison_type", "NOTYPE FLOAT TOTALORDER SIGNED UNSIGNED");
const FFT: Enumeration = ("fft_type", "FFT IFFT RFFT IRFFT");
const PRECISION: Enumeration = ("precision", "DEFAULT HIGH HIGHEST");
const GENERATOR: Enumeration = ("rng_algorithm", "DEFAULT THREE_FRY PHILOX");
const DISTRIBUTION: Enumeration = ("rng_distribution", "- UNIFORM NORMAL");
const TRANSPOSE: Enumeration = ("transpose", "- NO_TRANSPOSE TRANSPOSE ADJOINT");

/// An attribute that is made of integers: its text up to the first field, and its fields. `*` marks a list.
pub type Record = (&'static str, &'static str);

pub const CONVOLUTION: Record = (
    "#stablehlo.conv<raw ",
    "input_batch_dimension input_feature_dimension input_spatial_dimensions* kernel_input_feature_dimension \
     kernel_output_feature_dimension kernel_spatial_dimensions* output_batch_dimension output_feature_dimension \
     output_spatial_dimensions*",
);
pub const DOT: Record = (
    "#stablehlo.dot<",
    "lhs_batching_dimensions* rhs_batching_dimensions* lhs_contracting_dimensions* rhs_contracting_dimensions*",
);
pub const GATHER: Record = (
    "#stablehlo.gather<",
    "offset_dims* collapsed_slice_dims* operand_batching_dims* start_indices_batching_dims* start_index_map* \
     index_vector_dim",
);
pub const SCATTER: Record = (
    "#stablehlo.scatter<",
    "update_window_dims* inserted_window_dims* input_batching_dims* scatter_indices_batching_dims* \
     scatter_dims_to_operand_dims* index_vector_dim",
);
/// Its fields are types, then integers, then a bool.
pub const ALGORITHM: Record = (
    "#stablehlo.dot_algorithm<",
    "lhs_precision_type rhs_precision_type accumulation_type lhs_component_count rhs_component_count \
     num_primitive_operations allow_imprecise_accumulation",
);
const ALIAS: Record =
    ("#stablehlo.output_operand_alias<", "output_tuple_indices* operand_index operand_tuple_indices*");
const CHANNEL: Record = ("#stablehlo.channel_handle<", "handle type");

pub const DEFAULT_ACCURACY: &str = "#stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<DEFAULT>>";
const TOKEN: &str = "!stablehlo.token";
/// By code; `-` has fields, or no meaning here.
const VHLO_SCALARS: &str = "i1 - bf16 f16 f32 f64 f8E4M3FN f8E5M2 - index i4 i8 i16 i32 i64 ui4 ui8 ui16 ui32 ui64 - - \
    !stablehlo.token - - - - f8E4M3FNUZ f8E5M2FNUZ f8E4M3B11FNUZ - i2 ui2 none tf32 f8E4M3 f8E3M4 f4E2M1FN f6E2M3FN \
    f6E3M2FN f8E8M0FNU";

fn word(words: &'static str, number: u64) -> Option<&'static str> {
    words.split(' ').nth(usize::try_from(number).ok()?).filter(|&word| word != "-")
}

fn case(cases: &'static str, from: &mut Cursor) -> Result<&'static str> {
    word(cases, from.uint()?).ok_or_else(|| from.damaged("an enumeration has no such case"))
}

fn enumeration(dialect: &str, (name, cases): Enumeration, from: &mut Cursor) -> Result<String> {
    Ok(format!("#{dialect}<{name} {}>", case(cases, from)?))
}

/// `value` is given a field's name and whether it is a list, and gives its text unless it is absent.
pub fn spell(
    (opening, fields): Record,
    mut value: impl FnMut(&'static str, bool) -> Result<Option<String>>,
) -> Result<String> {
    let mut pieces = Vec::new();
    for field in fields.split(' ') {
        let name = field.trim_end_matches('*');
        pieces.extend(value(name, name != field)?.map(|text| format!("{name} = {text}")));
    }
    Ok(format!("{opening}{}>", pieces.join(", ")))
}

fn record(record: Record, from: &mut Cursor) -> Result<String> {
    spell(record, |_, is_list| {
        Ok(Some(if is_list { format!("{:?}", from.list(Cursor::sint)?) } else { from.sint()?.to_string() }))
    })
}

fn bounds(from: &mut Cursor) -> Result<String> {
    let bound = |from: &mut Cursor| from.sint().map(|size| if size == DYNAMIC { "?".into() } else { size.to_string() });
    Ok(format!("#stablehlo.bounds<{}>", from.list(bound)?.join(", ")))
}

fn accuracy_mode(from: &mut Cursor) -> Result<String> {
    Ok(format!("#stablehlo.result_accuracy_mode<{}>", case("DEFAULT HIGHEST TOLERANCE", from)?))
}

pub fn chlo_attribute(code: u64, from: &mut Cursor) -> Result<String> {
    enumeration("chlo", *from.pick(&[DIRECTION, COMPARISON], code, "kind of chlo attribute")?, from)
}

pub fn stablehlo_type(code: u64, from: &Cursor) -> Result<String> {
    from.pick(&[TOKEN], code, "kind of stablehlo type").map(|&text| text.to_owned())
}

impl<'a> Entries<'a> {
    pub(super) fn stablehlo_attribute(&mut self, code: u64, from: &mut Cursor) -> Result<String> {
        match code {
            1 => record(CHANNEL, from),
            2 => enumeration("stablehlo", DIRECTION, from),
            3 => enumeration("stablehlo", COMPARISON, from),
            4 => record(CONVOLUTION, from),
            5 => record(DOT, from),
            6 => enumeration("stablehlo", FFT, from),
            7 => record(GATHER, from),
            8 => enumeration("stablehlo", PRECISION, from),
            9 => enumeration("stablehlo", GENERATOR, from),
            10 => enumeration("stablehlo", DISTRIBUTION, from),
            11 => record(SCATTER, from),
            12 => enumeration("stablehlo", TRANSPOSE, from),
            13 => bounds(from),
            14 => record(ALIAS, from),
            15 => spell(ALGORITHM, |name, _| {
                Ok(Some(match name {
                    _ if name.ends_with("type") => self.next_type(from)?.to_string(),
                    _ if name.starts_with("allow") => (from.byte()? != 0).to_string(),
                    _ => from.sint()?.to_string(),
                }))
            }),
            16 => accuracy_mode(from),
            17 => self.accuracy(from),
            _ => Err(self.file.unknown_layout("attributes of the stablehlo dialect")),
        }
    }

    fn accuracy(&mut self, from: &mut Cursor) -> Result<String> {
        let mut fields = String::new();
        for name in ["atol", "rtol"] {
            match f64::from_bits(from.sint()? as u64) {
                0.0 => {}
                tolerance => fields += &format!("{name} = {tolerance:.16e}, "),
            }
        }
        match from.sint()? {
            0 => {}
            ulps => fields += &format!("ulps = {ulps}, "),
        }
        Ok(format!("#stablehlo.result_accuracy<{fields}mode = {}>", self.next_attribute(from)?))
    }

    pub(super) fn vhlo_attribute(&mut self, code: u64, from: &mut Cursor<'a>) -> Result<String> {
        match code {
            code::ARRAY => self.array(from),
            2 => Ok((from.uint()? != 0).to_string()),
            3 => enumeration("stablehlo", DIRECTION, from),
            4 => enumeration("stablehlo", COMPARISON, from),
            5 => Ok(format!("{} : i32", from.uint()?)),
            6 => self.dictionary_fields(from),
            7 => enumeration("stablehlo", FFT, from),
            8 | 9 => self.number(from),
            10 => record(ALIAS, from),
            11 => enumeration("stablehlo", PRECISION, from),
            12 => enumeration("stablehlo", GENERATOR, from),
            13 => enumeration("stablehlo", DISTRIBUTION, from),
            code::STRING => self.next_string(from),
            code::TENSOR => {
                self.next_type(from).and_then(|ty| Ok(format!("dense<{}> : {ty}", self.file.place_of(from.blob()?))))
            }
            16 => enumeration("stablehlo", TRANSPOSE, from),
            17 => Ok(self.next_type(from)?.to_string()),
            18 => bounds(from),
            19 => accuracy_mode(from),
            20 => self.accuracy(from),
            _ => Err(format!("this artifact has a VHLO attribute of kind {code}, which mlirc does not read")),
        }
    }

    pub(super) fn vhlo_type(&mut self, code: u64, from: &mut Cursor) -> Result<String> {
        Ok(match code {
            1 => format!("complex<{}>", self.next_type(from)?),
            8 => format!("({}) -> ({})", self.next_types(from)?, self.next_types(from)?),
            20 => format!("tensor<{}>", self.shaped(from, &[])?),
            21 => {
                let encoding = self.next_attribute(from)?;
                format!("tensor<{}, {encoding}>", self.shaped(from, &[])?)
            }
            23 => format!("tuple<{}>", self.next_types(from)?),
            25 => format!("tensor<*x{}>", self.next_type(from)?),
            24 | 30 => return Err("this artifact has quantised types, which mlirc does not support".to_owned()),
            _ => word(VHLO_SCALARS, code)
                .ok_or_else(|| format!("this artifact has a VHLO type of kind {code}, which mlirc does not read"))?
                .to_owned(),
        })
    }

    /// The elements of a VHLO tensor of `i64` that has one dimension.
    pub(super) fn vhlo_integers(&mut self, index: u64) -> Result<Vec<i64>> {
        let (code, mut from) = self.binary_attribute("vhlo", index)?;
        let wrong = from.damaged("expected a list of integers");
        if code != code::TENSOR {
            return Err(wrong);
        }
        let (ty, data) = (self.next_type(&mut from)?, from.blob()?.rest);
        let count = ty.strip_prefix("tensor<").and_then(|rest| rest.strip_suffix("xi64>")?.parse::<usize>().ok());
        // One element stands for all.
        let count = count.filter(|&count| data.len() == 8 || Some(data.len()) == count.checked_mul(8)).ok_or(wrong)?;
        self.spend(count.saturating_mul(24))?;
        Ok(data.as_chunks().0.iter().map(|&bytes| i64::from_le_bytes(bytes)).cycle().take(count).collect())
    }
}
