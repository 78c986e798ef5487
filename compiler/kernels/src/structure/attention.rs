//! The form of an `attention` kernel, which fusion builds and the emitter reads.
//!
//! All its ops number their loops alike. The *outer* loops, over batches, heads and queries, come first. The loop over
//! the keys follows, and the two products have one more: over the depth of a key, and over the columns of a value.
//!
//! ```text
//! scores[o, k]   += f(q[o, d]) * g(keys[o, k, d])
//! logits[o, k]    = any function of scores[o, k], and of other operands such as a mask
//! maximum[o]      = max(logits[o, k])
//! powers[o, k]    = exp(logits[o, k] - maximum[o])
//! total[o]       += powers[o, k]
//! weights[o, k]   = powers[o, k] / total[o]          // if safe: 0 where maximum[o] is -inf
//! result[o, c]   += weights[o, k] * h(values[o, k, c])
//! ```

use mlirc_dialects::linalg::Structured;

/// The ops of the kernel that tell one attention from another, or what was made of each.
pub(crate) struct AttentionOps<'a, T> {
    pub scores: &'a T,
    /// Its first input is the scores.
    pub logits: &'a T,
    pub weights: &'a T,
    /// Its first input is the weights.
    pub result: &'a T,
}

impl<'a, T> AttentionOps<'a, T> {
    /// `ops` are those of the kernel, without its fills.
    pub fn of(ops: &'a [T]) -> Option<Self> {
        let [scores, logits, _maximum, _powers, _total, weights, result] = ops else { return None };
        Some(AttentionOps { scores, logits, weights, result })
    }
}

impl AttentionOps<'_, Structured> {
    /// Whether a row with all its keys masked has weights of zero, and not NaN. Only then do they read the maximum.
    pub fn is_safe(&self) -> bool {
        self.weights.inputs.len() == 3
    }
}
