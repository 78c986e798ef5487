//! The macro that turns a table of ops into their definitions, an enum and typed views.

/// Declares the ops of a dialect.
///
/// ```text
/// ops! {
///     Toy;
///     /// Each name has its own doc comment; names that share the rest are listed together.
///     Load = "toy.load",
///     /// ...
///     Peek = "toy.peek"
///         => (source: MEMREF, indices* INDEX, mask? BOOL) -> (result: element_of("source")) [hint? I64]
///         { syntax: "$source [ $indices ] (? , $mask )? attr-dict : type($source)", traits: READS }
/// }
/// ```
///
/// After a name, `:` means one, `?` optional and `*` any number. The fields in braces are those of
/// [`OpDef`](crate::OpDef). This generates
/// - `enum Toy { Load, Peek }`, with `Toy::of(ir, op)`, `Toy::ALL`, `Toy::defs()` and `kind.def()`;
/// - `struct Load(pub Op)`, with `Load::of(ir, op)`, `Load::defining(ir, value)`, `Load::def()`, an
///   accessor for each operand, result and attribute, and `Load::build(builder, operands..., result
///   types..., attributes...)`. `Load::parts(...)` takes the same and returns a `NewOp` to add to.
#[macro_export]
macro_rules! ops {
    ($table:ident; $($($(#[doc = $doc:literal])* $op:ident = $name:literal),+ => $operands:tt -> $results:tt $attrs:tt $fields:tt)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $table { $($($op,)+)* }

        impl $table {
            pub const ALL: &'static [$table] = &[$($($table::$op,)+)*];

            pub fn def(self) -> &'static $crate::OpDef {
                match self { $($($table::$op => $op::def(),)+)* }
            }

            pub fn defs() -> Vec<&'static $crate::OpDef> {
                Self::ALL.iter().map(|kind| kind.def()).collect()
            }

            pub fn of(ir: &$crate::Ir, op: $crate::Op) -> Option<$table> {
                let def = ir.def(op);
                Self::ALL.get(def.index).copied().filter(|kind| kind.def() == def)
            }
        }

        $($($crate::ops!(@op $table $op $name [$($doc)*] $operands $results $attrs $fields);)+)*
    };

    (@op $table:ident $op:ident $name:literal [$($doc:literal)*]
        ($($operand:ident $operand_arity:tt $operand_rule:expr),* $(,)?)
        ($($result:ident $result_arity:tt $result_rule:expr),* $(,)?)
        [$($attr:ident $attr_arity:tt $attr_rule:expr),* $(,)?]
        {$($field:ident: $value:expr),* $(,)?}
    ) => {
        $(#[doc = $doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct $op(pub $crate::Op);

        #[allow(dead_code, non_camel_case_types, non_snake_case, clippy::all)]
        const _: () = {
            enum Operands { $($operand,)* }
            enum Results { $($result,)* }

            static DEF: $crate::OpDef = $crate::OpDef::new(
                $name,
                const { &[$($crate::Group { name: stringify!($operand), arity: $crate::ops!(@arity $operand_arity), rule: $operand_rule }),*] },
                const { &[$($crate::Group { name: stringify!($result), arity: $crate::ops!(@arity $result_arity), rule: $result_rule }),*] },
                const { &[$($crate::AttrDef {
                    name: $crate::OpDef::plain_name(stringify!($attr)),
                    optional: matches!($crate::ops!(@arity $attr_arity), $crate::Arity::Optional),
                    rule: $attr_rule,
                }),*] },
            )
            .summary(concat!($($doc),*))
            .index($table::$op as usize)
            $(.$field(const { $value }))*;

            impl $op {
                #[inline]
                pub fn def() -> &'static $crate::OpDef { &DEF }

                #[inline]
                pub fn of(ir: &$crate::Ir, op: $crate::Op) -> Option<Self> {
                    if ir.def(op) == &DEF { Some(Self(op)) } else { None }
                }

                #[inline]
                pub fn defining(ir: &$crate::Ir, value: $crate::Value) -> Option<Self> { Self::of(ir, ir.defining_op(value)?) }

                $(#[inline]
                pub fn $operand(self, ir: &$crate::Ir) -> $crate::ops!(@owned $operand_arity $crate::Value) {
                    $crate::ops!(@take $operand_arity ir.operand_group(self.0, Operands::$operand as usize))
                })*

                $(#[inline]
                pub fn $result(self, ir: &$crate::Ir) -> $crate::ops!(@owned $result_arity $crate::Value) {
                    $crate::ops!(@take $result_arity ir.result_group(self.0, Results::$result as usize))
                })*

                $(#[inline]
                pub fn $attr(self, ir: &$crate::Ir) -> $crate::ops!(@owned $attr_arity $crate::Attr) {
                    $crate::ops!(@take $attr_arity ir.attr(self.0, $crate::OpDef::plain_name(stringify!($attr))).as_slice())
                })*

                #[inline]
                pub fn parts(
                    $($operand: $crate::ops!(@lent $operand_arity $crate::Value),)*
                    $($result: $crate::ops!(@lent $result_arity $crate::Type),)*
                    $($attr: $crate::ops!(@lent $attr_arity $crate::Attr),)*
                ) -> $crate::NewOp {
                    let types: &[&[$crate::Type]] = &[$($crate::ops!(@slice $result_arity $result)),*];
                    $crate::NewOp::grouped(&DEF, &[$($crate::ops!(@slice $operand_arity $operand)),*], &types.concat())
                        $(.attr($crate::OpDef::plain_name(stringify!($attr)), $attr))*
                }

                #[inline]
                pub fn build(
                    builder: &mut $crate::Builder<'_>,
                    $($operand: $crate::ops!(@lent $operand_arity $crate::Value),)*
                    $($result: $crate::ops!(@lent $result_arity $crate::Type),)*
                    $($attr: $crate::ops!(@lent $attr_arity $crate::Attr),)*
                ) -> Self {
                    Self(builder.insert(&DEF, Self::parts($($operand,)* $($result,)* $($attr,)*)))
                }
            }
        };
    };

    (@arity :) => { $crate::Arity::One };
    (@arity ?) => { $crate::Arity::Optional };
    (@arity *) => { $crate::Arity::Many };
    (@owned : $ty:ty) => { $ty };
    (@owned ? $ty:ty) => { Option<$ty> };
    (@owned * $ty:ty) => { Vec<$ty> };
    (@lent * $ty:ty) => { &[$ty] };
    (@lent $arity:tt $ty:ty) => { $crate::ops!(@owned $arity $ty) };
    (@take : $slice:expr) => { $slice[0] };
    (@take ? $slice:expr) => { $slice.first().copied() };
    (@take * $slice:expr) => { $slice.to_vec() };
    (@slice : $name:ident) => { std::slice::from_ref(&$name) };
    (@slice ? $name:ident) => { $name.as_slice() };
    (@slice * $name:ident) => { $name };
}

/// In a `verify` hook: returns an error that names the op unless the condition holds.
#[macro_export]
macro_rules! check {
    ($ir:expr, $op:expr, $condition:expr, $($message:tt)+) => { if !$condition { return Err($ir.error($op, format!($($message)+)).into()); } };
}
