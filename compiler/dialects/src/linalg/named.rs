//! The named ops, each as its indexing and the kind of its scalar body.

use mlirc_ir::constraint::*;
use mlirc_ir::{AffineExpr, AffineMap, Attr, ops};

use super::{CONTAINER, STRUCTURED, structured, syntax};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Body {
    /// The input, converted to the output's type.
    Copy,
    /// The function of this name.
    Apply(&'static str),
    /// The function that the `kind` attribute names.
    ByKind,
    /// `out + a * b`. Two more inputs are zero points to subtract first.
    Product,
    /// Combines the output with the first input; the second only gives the window's size.
    Pool(&'static str),
    Random,
}

pub(super) struct Definition {
    /// A word for each operand, with a letter for each loop that indexes it, or `-` for a scalar.
    /// `D`, `H` and `W` are windows: `d`, `h` and `w` strided, plus `q`, `r` and `s` dilated.
    /// Empty if every operand is indexed by all the loops.
    pub indexing: &'static str,
    pub body: Body,
}

macro_rules! named_ops {
    ($($attrs:tt { $($op:ident $name:literal $indexing:literal $body:expr;)* })*) => {
        ops! {
            NamedOp;
            $($($op = $name => (inputs* ANY, outputs* CONTAINER) -> (results* TENSOR) $attrs {
                regions: &["body"], parse: syntax::parse_named, print: syntax::print_named, verify: structured::verify,
                traits: STRUCTURED, interfaces: &[&Definition { indexing: $indexing, body: $body }],
            })*)*
        }
    };
}

const CAST: AttrRule = AttrRule::Enum("linalg.type_fn", &["cast_signed", "cast_unsigned"]);

named_ops! {
    [cast? CAST] {
        Copy "linalg.copy" "" Body::Copy;
    }
    [] {
        Fill "linalg.fill" "" Body::Copy;
        FillRng2d "linalg.fill_rng_2d" "- - - mn" Body::Random;
    }
    [kind? ATTR, indexing_maps? MAPS] {
        Elementwise "linalg.elementwise" "" Body::ByKind;
    }
    [] {
        Exp "linalg.exp" "" Body::Apply("exp");
        Log "linalg.log" "" Body::Apply("log");
        Abs "linalg.abs" "" Body::Apply("abs");
        Ceil "linalg.ceil" "" Body::Apply("ceil");
        Floor "linalg.floor" "" Body::Apply("floor");
        Negf "linalg.negf" "" Body::Apply("negf");
        Reciprocal "linalg.reciprocal" "" Body::Apply("reciprocal");
        Round "linalg.round" "" Body::Apply("round");
        Sqrt "linalg.sqrt" "" Body::Apply("sqrt");
        Rsqrt "linalg.rsqrt" "" Body::Apply("rsqrt");
        Square "linalg.square" "" Body::Apply("square");
        Tanh "linalg.tanh" "" Body::Apply("tanh");
        Erf "linalg.erf" "" Body::Apply("erf");
        Add "linalg.add" "" Body::Apply("add");
        Sub "linalg.sub" "" Body::Apply("sub");
        Mul "linalg.mul" "" Body::Apply("mul");
        Div "linalg.div" "" Body::Apply("div");
        DivUnsigned "linalg.div_unsigned" "" Body::Apply("div_unsigned");
        Max "linalg.max" "" Body::Apply("max_signed");
        Min "linalg.min" "" Body::Apply("min_signed");
        Powf "linalg.powf" "" Body::Apply("powf");
        Select "linalg.select" "" Body::Apply("select");
    }
    [cast? CAST, indexing_maps? MAPS] {
        Matmul "linalg.matmul" "mk kn mn" Body::Product;
        BatchMatmul "linalg.batch_matmul" "bmk bkn bmn" Body::Product;
        BatchReduceMatmul "linalg.batch_reduce_matmul" "bmk bkn mn" Body::Product;
        Contract "linalg.contract" "" Body::Product;
    }
    [] {
        Mmt4d "linalg.mmt4d" "mkij nklj mnil" Body::Product;
        BatchMmt4d "linalg.batch_mmt4d" "bmkij bnklj bmnil" Body::Product;
        Matvec "linalg.matvec" "mk k m" Body::Product;
        Vecmat "linalg.vecmat" "k kn n" Body::Product;
        BatchMatvec "linalg.batch_matvec" "bmk bk bm" Body::Product;
        BatchVecmat "linalg.batch_vecmat" "bk bkn bn" Body::Product;
        Dot "linalg.dot" "k k -" Body::Product;
        QuantizedMatmul "linalg.quantized_matmul" "mk kn - - mn" Body::Product;
        QuantizedBatchMatmul "linalg.quantized_batch_matmul" "bmk bkn - - bmn" Body::Product;
        Conv1d "linalg.conv_1d" "W s w" Body::Product;
        Conv2d "linalg.conv_2d" "HW rs hw" Body::Product;
        Conv3d "linalg.conv_3d" "DHW qrs dhw" Body::Product;
    }
    [strides? ATTR, dilations? ATTR] {
        Conv1dNwcWcf "linalg.conv_1d_nwc_wcf" "nWc scf nwf" Body::Product;
        Conv1dNcwFcw "linalg.conv_1d_ncw_fcw" "ncW fcs nfw" Body::Product;
        Conv2dNhwcHwcf "linalg.conv_2d_nhwc_hwcf" "nHWc rscf nhwf" Body::Product;
        Conv2dNhwcHwcfQ "linalg.conv_2d_nhwc_hwcf_q" "nHWc rscf - - nhwf" Body::Product;
        Conv2dNhwcFhwc "linalg.conv_2d_nhwc_fhwc" "nHWc frsc nhwf" Body::Product;
        Conv2dNhwcFhwcQ "linalg.conv_2d_nhwc_fhwc_q" "nHWc frsc - - nhwf" Body::Product;
        Conv2dNchwFchw "linalg.conv_2d_nchw_fchw" "ncHW fcrs nfhw" Body::Product;
        Conv2dNchwFchwQ "linalg.conv_2d_nchw_fchw_q" "ncHW fcrs - - nfhw" Body::Product;
        Conv2dNgchwFgchw "linalg.conv_2d_ngchw_fgchw" "ngcHW fgcrs ngfhw" Body::Product;
        Conv2dNgchwGfchw "linalg.conv_2d_ngchw_gfchw" "ngcHW gfcrs ngfhw" Body::Product;
        Conv2dNgchwGfchwQ "linalg.conv_2d_ngchw_gfchw_q" "ngcHW gfcrs - - ngfhw" Body::Product;
        Conv2dNhwgcGfhwc "linalg.conv_2d_nhwgc_gfhwc" "nHWgc gfrsc nhwgf" Body::Product;
        Conv2dNhwgcGfhwcQ "linalg.conv_2d_nhwgc_gfhwc_q" "nHWgc gfrsc - - nhwgf" Body::Product;
        Conv3dNdhwcDhwcf "linalg.conv_3d_ndhwc_dhwcf" "nDHWc qrscf ndhwf" Body::Product;
        Conv3dNdhwcDhwcfQ "linalg.conv_3d_ndhwc_dhwcf_q" "nDHWc qrscf - - ndhwf" Body::Product;
        Conv3dNcdhwFcdhw "linalg.conv_3d_ncdhw_fcdhw" "ncDHW fcqrs nfdhw" Body::Product;
        DepthwiseConv1dNwcWc "linalg.depthwise_conv_1d_nwc_wc" "nWc sc nwc" Body::Product;
        DepthwiseConv1dNcwCw "linalg.depthwise_conv_1d_ncw_cw" "ncW cs ncw" Body::Product;
        DepthwiseConv1dNwcWcm "linalg.depthwise_conv_1d_nwc_wcm" "nWc scm nwcm" Body::Product;
        DepthwiseConv2dNhwcHwc "linalg.depthwise_conv_2d_nhwc_hwc" "nHWc rsc nhwc" Body::Product;
        DepthwiseConv2dNhwcHwcQ "linalg.depthwise_conv_2d_nhwc_hwc_q" "nHWc rsc - - nhwc" Body::Product;
        DepthwiseConv2dNchwChw "linalg.depthwise_conv_2d_nchw_chw" "ncHW crs nchw" Body::Product;
        DepthwiseConv2dNhwcHwcm "linalg.depthwise_conv_2d_nhwc_hwcm" "nHWc rscm nhwcm" Body::Product;
        DepthwiseConv2dNhwcHwcmQ "linalg.depthwise_conv_2d_nhwc_hwcm_q" "nHWc rscm - - nhwcm" Body::Product;
        DepthwiseConv3dNdhwcDhwc "linalg.depthwise_conv_3d_ndhwc_dhwc" "nDHWc qrsc ndhwc" Body::Product;
        DepthwiseConv3dNcdhwCdhw "linalg.depthwise_conv_3d_ncdhw_cdhw" "ncDHW cqrs ncdhw" Body::Product;
        DepthwiseConv3dNdhwcDhwcm "linalg.depthwise_conv_3d_ndhwc_dhwcm" "nDHWc qrscm ndhwcm" Body::Product;
        PoolingNhwcSum "linalg.pooling_nhwc_sum" "nHWc rs nhwc" Body::Pool("add");
        PoolingNhwcMax "linalg.pooling_nhwc_max" "nHWc rs nhwc" Body::Pool("max_signed");
        PoolingNhwcMaxUnsigned "linalg.pooling_nhwc_max_unsigned" "nHWc rs nhwc" Body::Pool("max_unsigned");
        PoolingNhwcMin "linalg.pooling_nhwc_min" "nHWc rs nhwc" Body::Pool("min_signed");
        PoolingNhwcMinUnsigned "linalg.pooling_nhwc_min_unsigned" "nHWc rs nhwc" Body::Pool("min_unsigned");
        PoolingNchwSum "linalg.pooling_nchw_sum" "ncHW rs nchw" Body::Pool("add");
        PoolingNchwMax "linalg.pooling_nchw_max" "ncHW rs nchw" Body::Pool("max_signed");
        PoolingNwcSum "linalg.pooling_nwc_sum" "nWc s nwc" Body::Pool("add");
        PoolingNwcMax "linalg.pooling_nwc_max" "nWc s nwc" Body::Pool("max_signed");
        PoolingNwcMaxUnsigned "linalg.pooling_nwc_max_unsigned" "nWc s nwc" Body::Pool("max_unsigned");
        PoolingNwcMin "linalg.pooling_nwc_min" "nWc s nwc" Body::Pool("min_signed");
        PoolingNwcMinUnsigned "linalg.pooling_nwc_min_unsigned" "nWc s nwc" Body::Pool("min_unsigned");
        PoolingNcwSum "linalg.pooling_ncw_sum" "ncW s ncw" Body::Pool("add");
        PoolingNcwMax "linalg.pooling_ncw_max" "ncW s ncw" Body::Pool("max_signed");
        PoolingNdhwcSum "linalg.pooling_ndhwc_sum" "nDHWc qrs ndhwc" Body::Pool("add");
        PoolingNdhwcMax "linalg.pooling_ndhwc_max" "nDHWc qrs ndhwc" Body::Pool("max_signed");
        PoolingNdhwcMin "linalg.pooling_ndhwc_min" "nDHWc qrs ndhwc" Body::Pool("min_signed");
    }
}

impl Definition {
    /// The loops are those of the output, then the others in the order of the second input.
    /// `batch_reduce_matmul` alone has its reduced batch first.
    pub fn maps(&self, strides: Option<Attr>, dilations: Option<Attr>) -> Result<Vec<AffineMap>, String> {
        let words: Vec<&str> = self.indexing.split(' ').map(|word| word.trim_matches('-')).collect();
        let mut loops: Vec<char> = words[words.len() - 1].chars().collect();
        for letter in words[1].chars() {
            if !loops.contains(&letter) {
                loops.insert(if letter == 'b' { 0 } else { loops.len() }, letter);
            }
        }
        let windows: Vec<char> = words[0].chars().filter(char::is_ascii_uppercase).collect();
        let factors = |attr: Option<Attr>, name: &str| match attr {
            Some(attr) if !windows.is_empty() => attr
                .to_ints()
                .filter(|values| {
                    values.len() == windows.len() && attr.ty().is_some_and(|ty| ty.element().bits() == Some(64))
                })
                .ok_or_else(|| format!("needs {} i64 elements in '{name}'", windows.len())),
            _ => Ok(vec![1; windows.len()]),
        };
        let (strides, dilations) = (factors(strides, "strides")?, factors(dilations, "dilations")?);
        let dim =
            |letter: char| AffineExpr::dim(loops.iter().position(|&own| own == letter).expect("a loop of this op"));
        let index = |letter: char| match windows.iter().position(|&window| window == letter) {
            Some(at) => {
                dim(letter.to_ascii_lowercase()) * strides[at]
                    + dim(match letter {
                        'D' => 'q',
                        'H' => 'r',
                        _ => 's',
                    }) * dilations[at]
            }
            None => dim(letter),
        };
        Ok(words.iter().map(|word| AffineMap::new(loops.len(), 0, word.chars().map(index).collect())).collect())
    }
}
