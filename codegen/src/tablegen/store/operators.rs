//! The kinds of value: constants, variables, and the operators that wait for their operands.

macro_rules! operators {
    ($($name:ident = $spelling:literal,)*) => {
        /// What a value is. The comments list the operands.
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub enum Op {
            Unset,
            /// Stands for a template argument that was left out.
            Absent,
            Bit,
            Int,
            String,
            Code,
            Def,
            /// The name of an anonymous record, which is settled when the record is finished.
            AnonymousName,
            Variable,
            /// The bits, least significant first.
            Bits,
            /// The elements.
            List,
            /// The operator and the arguments, each followed by its name or by `?`.
            Dag,
            /// A value and the index of a bit.
            BitOf,
            /// A record and the name of a field.
            Member,
            /// The template arguments of the class that is the value's type.
            Instance,
            /// A list and an index.
            Element,
            /// A list and a list of indices.
            Slice,
            /// The first and the last integer.
            Through,
            $($name,)*
        }

        impl Op {
            /// The bang operators, without the bang.
            pub const SPELLINGS: &[&str] = &[$($spelling,)*];

            pub fn from_spelling(spelling: &str) -> Option<Self> {
                match spelling {
                    $($spelling => Some(Self::$name),)*
                    "getop" => Some(Self::GetDagOperator),
                    "setop" => Some(Self::SetDagOperator),
                    _ => None,
                }
            }

            /// The name of a bang operator. It is empty for anything else.
            pub fn spelling(self) -> &'static str {
                match self {
                    $(Self::$name => $spelling,)*
                    _ => "",
                }
            }
        }
    };
}

operators! {
    Add = "add", Sub = "sub", Mul = "mul", Div = "div", LogTwo = "logtwo",
    And = "and", Or = "or", Xor = "xor", Not = "not", Shl = "shl", Sra = "sra", Srl = "srl",
    Eq = "eq", Ne = "ne", Lt = "lt", Le = "le", Gt = "gt", Ge = "ge",
    If = "if", Cond = "cond", Subst = "subst", Repr = "repr", Initialized = "initialized",
    Cast = "cast", IsA = "isa", Exists = "exists", Instances = "instances",
    Size = "size", Empty = "empty",
    StrConcat = "strconcat", Interleave = "interleave", Substr = "substr", Find = "find", Match = "match",
    ToLower = "tolower", ToUpper = "toupper",
    Head = "head", Tail = "tail", Range = "range", ListConcat = "listconcat", ListSplat = "listsplat",
    ListRemove = "listremove", ListFlatten = "listflatten",
    Foreach = "foreach", Filter = "filter", Foldl = "foldl",
    MakeDag = "dag", Con = "con",
    GetDagOperator = "getdagop", GetDagOpName = "getdagopname", GetDagArg = "getdagarg", GetDagName = "getdagname",
    SetDagOperator = "setdagop", SetDagOpName = "setdagopname", SetDagArg = "setdagarg", SetDagName = "setdagname",
}
