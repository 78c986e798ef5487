//! The ops that need other devices, a host or quantised types. They are known only so that the error can say so.

use mlirc_ir::constraint::ANY;
use mlirc_ir::{Diagnostic, Loc, OpDef, ops};

ops! {
    Refused;
    AllGather = "stablehlo.all_gather", AllReduce = "stablehlo.all_reduce", AllToAll = "stablehlo.all_to_all",
    CollectiveBroadcast = "stablehlo.collective_broadcast", CollectivePermute = "stablehlo.collective_permute",
    ReduceScatter = "stablehlo.reduce_scatter", CrossReplicaSum = "stablehlo.cross-replica-sum",
    AsyncStart = "stablehlo.async_start", AsyncDone = "stablehlo.async_done",
    Infeed = "stablehlo.infeed", Outfeed = "stablehlo.outfeed", Send = "stablehlo.send", Recv = "stablehlo.recv",
    UniformQuantize = "stablehlo.uniform_quantize", UniformDequantize = "stablehlo.uniform_dequantize"
        => (inputs* ANY) -> (results* ANY) [] {
        regions: &["computations"], variadic_regions: true,
        parse: |_, parsed| Err(refusal(parsed.def, parsed.loc)), verify: |ir, op| Err(refusal(ir.def(op), ir.loc(op))),
    }
}

fn refusal(def: &OpDef, loc: Loc) -> Diagnostic {
    let (reason, advice) = match Refused::ALL[def.index] {
        Refused::Infeed | Refused::Outfeed | Refused::Send | Refused::Recv => {
            ("exchanges data with a host", "pass the data as arguments and results")
        }
        Refused::UniformQuantize | Refused::UniformDequantize => {
            ("works on quantised types", "write the scales and zero points as arithmetic on integers")
        }
        _ => ("is a collective of several devices", "export the function for one device, without pmap or shard_map"),
    };
    Diagnostic::error(loc, format!("'{}' {reason}, which mlirc does not support", def.name)).help(advice)
}
