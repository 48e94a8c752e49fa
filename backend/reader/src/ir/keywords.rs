//! Every attribute that is a keyword: its name in text, its number in bitcode, and what becomes of it.
//!
//! One that is not here is refused, since it may change what the code means.

/// What a keyword attribute does.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Keyword {
    Align,
    AlignStack,
    AlwaysInline,
    ByReference,
    ByValue,
    DenormalEnvironment,
    InRegister,
    NoAlias,
    NoInline,
    ReadNone,
    ReadOnly,
    SignExtend,
    WriteOnly,
    ZeroExtend,
    /// The code is right without it.
    Hint,
    Refused,
}

macro_rules! keywords {
    ($($meaning:ident: $($name:literal = $code:literal),+;)*) => {
        impl Keyword {
            /// The attribute that text calls by this name.
            pub fn from_name(name: &[u8]) -> Option<Self> {
                match name {
                    $($($name)|+ => Some(Self::$meaning),)*
                    _ => None,
                }
            }

            /// The attribute that bitcode gives this number, and its name.
            pub fn from_code(code: u64) -> Option<(Self, &'static [u8])> {
                match code {
                    $($($code => Some((Self::$meaning, $name)),)+)*
                    _ => None,
                }
            }
        }
    };
}

keywords! {
    Align: b"align" = 1;
    AlignStack: b"alignstack" = 25;
    AlwaysInline: b"alwaysinline" = 2;
    ByReference: b"byref" = 69;
    ByValue: b"byval" = 3;
    DenormalEnvironment: b"denormal_fpenv" = 106;
    InRegister: b"inreg" = 5;
    NoAlias: b"noalias" = 9;
    NoInline: b"noinline" = 14, b"optnone" = 37;
    ReadNone: b"readnone" = 20;
    ReadOnly: b"readonly" = 21;
    SignExtend: b"signext" = 24;
    WriteOnly: b"writeonly" = 52;
    ZeroExtend: b"zeroext" = 34;

    // Promises.
    Hint:
        b"nocapture" = 11, b"noreturn" = 17, b"nounwind" = 18, b"returned" = 22, b"sret" = 29, b"nonnull" = 39,
        b"dereferenceable" = 41, b"dereferenceable_or_null" = 42, b"argmemonly" = 45, b"norecurse" = 48,
        b"inaccessiblememonly" = 49, b"inaccessiblemem_or_argmemonly" = 50, b"allocsize" = 51, b"speculatable" = 53,
        b"immarg" = 60, b"willreturn" = 61, b"nofree" = 62, b"nosync" = 63, b"noundef" = 68, b"mustprogress" = 70,
        b"nocallback" = 71, b"vscale_range" = 74, b"elementtype" = 77, b"allocalign" = 80, b"allocptr" = 81,
        b"allockind" = 82, b"memory" = 86, b"nofpclass" = 87, b"writable" = 89, b"dead_on_unwind" = 91, b"range" = 92,
        b"initializes" = 94, b"noext" = 99, b"nodivergencesource" = 100, b"captures" = 102, b"dead_on_return" = 103,
        b"nocreateundeforpoison" = 105, b"nofreeobj" = 110;
    // Wishes for an optimizer, and bans on what gcn never does.
    Hint:
        b"inlinehint" = 4, b"minsize" = 6, b"nobuiltin" = 10, b"noduplicate" = 12, b"optsize" = 19,
        b"builtin" = 35, b"cold" = 36, b"convergent" = 43, b"strictfp" = 54, b"optforfuzzing" = 57,
        b"nomerge" = 66, b"null_pointer_is_valid" = 67, b"hot" = 72, b"optdebug" = 88, b"nooutline" = 107,
        b"flatten" = 108, b"noipa" = 109;
    // For other targets, and for passes that instrument the code before it gets to a back end.
    Hint:
        b"nest" = 8, b"noimplicitfloat" = 13, b"nonlazybind" = 15, b"noredzone" = 16, b"sanitize_thread" = 31,
        b"sanitize_memory" = 32, b"uwtable" = 33, b"jumptable" = 40, b"sanitize_hwaddress" = 55, b"nocf_check" = 56,
        b"speculative_load_hardening" = 59, b"sanitize_memtag" = 64, b"noprofile" = 73, b"nosanitize_coverage" = 76,
        b"disable_sanitizer_instrumentation" = 78, b"nosanitize_bounds" = 79, b"fn_ret_thunk_extern" = 84,
        b"skipprofile" = 85, b"coro_only_destroy_when_complete" = 90, b"sanitize_numerical_stability" = 93,
        b"hybrid_patchable" = 95, b"sanitize_realtime" = 96, b"sanitize_realtime_blocking" = 97,
        b"coro_elide_safe" = 98, b"sanitize_type" = 101, b"sanitize_alloc_token" = 104;

    // Other ways to pass values, or to enter and leave a function.
    Refused:
        b"naked" = 7, b"returns_twice" = 23, b"inalloca" = 38, b"swiftself" = 46, b"swifterror" = 47,
        b"preallocated" = 65, b"swiftasync" = 75, b"presplitcoroutine" = 83;
    // Checks that the back end would have to add.
    Refused:
        b"ssp" = 26, b"sspreq" = 27, b"sspstrong" = 28, b"sanitize_address" = 30, b"safestack" = 44,
        b"shadowcallstack" = 58;
}

/// The string attributes of `amdgpu-` that tune LLVM's passes or that concern only other processors or PAL.
const AMDGPU_HINTS: [&str; 22] = [
    "expand-waitcnt-profiling",
    "expert-scheduling-mode",
    "git-ptr-high",
    "hard-clause-length-limit",
    "max-memory-clause",
    "max-memory-cluster-dwords",
    "memory-bound",
    "nsa-threshold",
    "post-ra-direction",
    "post-sched-strategy",
    "prealloc-sgpr-spill-vgprs",
    "promote-alloca-to-vector-max-regs",
    "promote-alloca-to-vector-vgpr-ratio",
    "sched-strategy",
    "sgpr-hazard-boundary-cull",
    "sgpr-hazard-mem-wait-cull",
    "sgpr-hazard-mem-wait-cull-threshold",
    "sgpr-hazard-wait",
    "unroll-threshold",
    "wave-limiter",
    "wave-priority-threshold",
    "mfma-vgpr-form",
];

/// The other string attributes for which LLVM's back end adds code or metadata.
const REFUSED_STRINGS: [&str; 7] = [
    "enqueued-block",
    "runtime-handle",
    "instrument-function-entry",
    "instrument-function-entry-inlined",
    "instrument-function-exit",
    "instrument-function-exit-inlined",
    "split-stack",
];

/// Whether the code is right without a function's string attribute that gcn does not use.
///
/// Front ends keep notes of their own in such attributes, which mean nothing to LLVM either.
pub fn is_string_hint(key: &str) -> bool {
    match key.strip_prefix("amdgpu-") {
        Some(rest) => rest.starts_with("no-") || AMDGPU_HINTS.contains(&rest),
        None => !REFUSED_STRINGS.contains(&key),
    }
}
