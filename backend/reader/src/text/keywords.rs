//! The keywords that stand for one of a set of things.

use gcn_isa::Opcode;
use gcn_mir::{InstFlags, Ordering, Visibility};

use crate::ir::{Cast, Convention, FAST_MATH, Linking, Predicate};

/// The kinds of instruction that have one syntax each.
#[derive(Clone, Copy)]
pub enum Mnemonic {
    Binary(Opcode),
    Cast(Cast),
    Negate,
    VariadicArgument,
    IntCompare,
    FloatCompare,
    Select,
    Phi,
    Freeze,
    ExtractElement,
    InsertElement,
    Shuffle,
    ExtractValue,
    InsertValue,
    ElementAddress,
    Alloca,
    Load,
    Store,
    Fence,
    ReadModifyWrite,
    CompareExchange,
    Call,
    /// The three words that may come before `call`.
    NoTail,
    Tail,
    MustTail,
    Branch,
    Switch,
    Return,
    Unreachable,
    Unsupported,
}

#[inline]
pub fn mnemonic(word: &[u8]) -> Option<Mnemonic> {
    let cast = |opcode| Mnemonic::Cast(Cast::Same(opcode));
    Some(match word {
        b"add" => Mnemonic::Binary(Opcode::G_ADD),
        b"sub" => Mnemonic::Binary(Opcode::G_SUB),
        b"mul" => Mnemonic::Binary(Opcode::G_MUL),
        b"udiv" => Mnemonic::Binary(Opcode::G_UDIV),
        b"sdiv" => Mnemonic::Binary(Opcode::G_SDIV),
        b"urem" => Mnemonic::Binary(Opcode::G_UREM),
        b"srem" => Mnemonic::Binary(Opcode::G_SREM),
        b"shl" => Mnemonic::Binary(Opcode::G_SHL),
        b"lshr" => Mnemonic::Binary(Opcode::G_LSHR),
        b"ashr" => Mnemonic::Binary(Opcode::G_ASHR),
        b"and" => Mnemonic::Binary(Opcode::G_AND),
        b"or" => Mnemonic::Binary(Opcode::G_OR),
        b"xor" => Mnemonic::Binary(Opcode::G_XOR),
        b"fadd" => Mnemonic::Binary(Opcode::G_FADD),
        b"fsub" => Mnemonic::Binary(Opcode::G_FSUB),
        b"fmul" => Mnemonic::Binary(Opcode::G_FMUL),
        b"fdiv" => Mnemonic::Binary(Opcode::G_FDIV),
        b"frem" => Mnemonic::Binary(Opcode::G_FREM),
        b"trunc" => cast(Opcode::G_TRUNC),
        b"zext" => cast(Opcode::G_ZEXT),
        b"sext" => cast(Opcode::G_SEXT),
        b"fptrunc" => cast(Opcode::G_FPTRUNC),
        b"fpext" => cast(Opcode::G_FPEXT),
        b"fptoui" => cast(Opcode::G_FPTOUI),
        b"fptosi" => cast(Opcode::G_FPTOSI),
        b"uitofp" => cast(Opcode::G_UITOFP),
        b"sitofp" => cast(Opcode::G_SITOFP),
        b"bitcast" => cast(Opcode::G_BITCAST),
        b"addrspacecast" => cast(Opcode::G_ADDRSPACECAST),
        b"ptrtoint" | b"ptrtoaddr" => Mnemonic::Cast(Cast::PointerToInt),
        b"inttoptr" => Mnemonic::Cast(Cast::IntToPointer),
        b"fneg" => Mnemonic::Negate,
        b"va_arg" => Mnemonic::VariadicArgument,
        b"icmp" => Mnemonic::IntCompare,
        b"fcmp" => Mnemonic::FloatCompare,
        b"select" => Mnemonic::Select,
        b"phi" => Mnemonic::Phi,
        b"freeze" => Mnemonic::Freeze,
        b"extractelement" => Mnemonic::ExtractElement,
        b"insertelement" => Mnemonic::InsertElement,
        b"shufflevector" => Mnemonic::Shuffle,
        b"extractvalue" => Mnemonic::ExtractValue,
        b"insertvalue" => Mnemonic::InsertValue,
        b"getelementptr" => Mnemonic::ElementAddress,
        b"alloca" => Mnemonic::Alloca,
        b"load" => Mnemonic::Load,
        b"store" => Mnemonic::Store,
        b"fence" => Mnemonic::Fence,
        b"atomicrmw" => Mnemonic::ReadModifyWrite,
        b"cmpxchg" => Mnemonic::CompareExchange,
        b"call" => Mnemonic::Call,
        b"notail" => Mnemonic::NoTail,
        b"tail" => Mnemonic::Tail,
        b"musttail" => Mnemonic::MustTail,
        b"br" => Mnemonic::Branch,
        b"switch" => Mnemonic::Switch,
        b"ret" => Mnemonic::Return,
        b"unreachable" => Mnemonic::Unreachable,
        b"indirectbr" | b"invoke" | b"callbr" | b"resume" | b"landingpad" | b"catchswitch" | b"catchret"
        | b"catchpad" | b"cleanupret" | b"cleanuppad" => Mnemonic::Unsupported,
        _ => return None,
    })
}

#[inline]
pub fn flag(word: &[u8]) -> Option<InstFlags> {
    Some(match word {
        b"nuw" => InstFlags::NUW,
        b"nsw" | b"nusw" | b"inbounds" => InstFlags::NSW,
        b"exact" => InstFlags::EXACT,
        b"disjoint" => InstFlags::DISJOINT,
        b"nneg" => InstFlags::NNEG,
        b"samesign" => InstFlags::empty(),
        b"nnan" => InstFlags::NNAN,
        b"ninf" => InstFlags::NINF,
        b"nsz" => InstFlags::NSZ,
        b"arcp" => InstFlags::ARCP,
        b"contract" => InstFlags::CONTRACT,
        b"afn" => InstFlags::AFN,
        b"reassoc" => InstFlags::REASSOC,
        b"fast" => FAST_MATH,
        _ => return None,
    })
}

pub fn int_predicate(word: &[u8]) -> Option<Predicate> {
    Some(Predicate::Int(match word {
        b"eq" => Opcode::G_EQ,
        b"ne" => Opcode::G_NE,
        b"ugt" => Opcode::G_UGT,
        b"uge" => Opcode::G_UGE,
        b"ult" => Opcode::G_ULT,
        b"ule" => Opcode::G_ULE,
        b"sgt" => Opcode::G_SGT,
        b"sge" => Opcode::G_SGE,
        b"slt" => Opcode::G_SLT,
        b"sle" => Opcode::G_SLE,
        _ => return None,
    }))
}

pub fn float_predicate(word: &[u8]) -> Option<Predicate> {
    Some(Predicate::Float(match word {
        b"oeq" => Opcode::G_FOEQ,
        b"ogt" => Opcode::G_FOGT,
        b"oge" => Opcode::G_FOGE,
        b"olt" => Opcode::G_FOLT,
        b"ole" => Opcode::G_FOLE,
        b"one" => Opcode::G_FONE,
        b"ord" => Opcode::G_FORD,
        b"uno" => Opcode::G_FUNO,
        b"ueq" => Opcode::G_FUEQ,
        b"ugt" => Opcode::G_FUGT,
        b"uge" => Opcode::G_FUGE,
        b"ult" => Opcode::G_FULT,
        b"ule" => Opcode::G_FULE,
        b"une" => Opcode::G_FUNE,
        b"false" | b"true" => return Some(Predicate::Always(word == b"true")),
        _ => return None,
    }))
}

pub fn memory_operation(word: &[u8]) -> Option<Opcode> {
    Some(match word {
        b"xchg" => Opcode::G_ATOMIC_XCHG,
        b"add" => Opcode::G_ATOMIC_ADD,
        b"sub" => Opcode::G_ATOMIC_SUB,
        b"and" => Opcode::G_ATOMIC_AND,
        b"nand" => Opcode::G_ATOMIC_NAND,
        b"or" => Opcode::G_ATOMIC_OR,
        b"xor" => Opcode::G_ATOMIC_XOR,
        b"max" => Opcode::G_ATOMIC_SMAX,
        b"min" => Opcode::G_ATOMIC_SMIN,
        b"umax" => Opcode::G_ATOMIC_UMAX,
        b"umin" => Opcode::G_ATOMIC_UMIN,
        b"fadd" => Opcode::G_ATOMIC_FADD,
        b"fsub" => Opcode::G_ATOMIC_FSUB,
        b"fmax" => Opcode::G_ATOMIC_FMAX,
        b"fmin" => Opcode::G_ATOMIC_FMIN,
        b"uinc_wrap" => Opcode::G_ATOMIC_UINC_WRAP,
        b"udec_wrap" => Opcode::G_ATOMIC_UDEC_WRAP,
        b"usub_cond" => Opcode::G_ATOMIC_USUB_COND,
        b"usub_sat" => Opcode::G_ATOMIC_USUB_SAT,
        b"fmaximum" => Opcode::G_ATOMIC_FMAXIMUM,
        b"fminimum" => Opcode::G_ATOMIC_FMINIMUM,
        _ => return None,
    })
}

pub fn ordering(word: &[u8]) -> Option<Ordering> {
    Some(match word {
        b"unordered" => Ordering::Unordered,
        b"monotonic" => Ordering::Monotonic,
        b"acquire" => Ordering::Acquire,
        b"release" => Ordering::Release,
        b"acq_rel" => Ordering::AcquireRelease,
        b"seq_cst" => Ordering::SequentiallyConsistent,
        _ => return None,
    })
}

/// A linkage, and whether it says that a variable is only declared.
pub fn linking(word: &[u8]) -> Option<(Linking, bool)> {
    Some(match word {
        b"external" => (Linking::External, true),
        b"private" | b"internal" => (Linking::Internal, false),
        b"weak" | b"weak_odr" | b"linkonce" | b"linkonce_odr" | b"common" | b"extern_weak" => {
            let is_equivalent = word.ends_with(b"_odr");
            let is_discardable = word.starts_with(b"linkonce");
            (Linking::Weak { is_equivalent, is_discardable }, word == b"extern_weak")
        }
        b"available_externally" => (Linking::Copy, false),
        b"appending" => (Linking::List, false),
        _ => return None,
    })
}

pub fn visibility(word: &[u8]) -> Option<Visibility> {
    Some(match word {
        b"default" => Visibility::Default,
        b"hidden" => Visibility::Hidden,
        b"protected" => Visibility::Protected,
        _ => return None,
    })
}

#[inline]
pub fn convention(word: &[u8]) -> Option<Convention> {
    Some(match word {
        b"ccc" | b"fastcc" | b"coldcc" | b"spir_func" => Convention::Callable,
        b"amdgpu_kernel" | b"spir_kernel" => Convention::Kernel,
        b"amdgpu_cs" => Convention::Shader(gcn_mir::Stage::Compute),
        b"amdgpu_vs" => Convention::Shader(gcn_mir::Stage::Vertex),
        b"amdgpu_ps" => Convention::Shader(gcn_mir::Stage::Pixel),
        _ if word.starts_with(b"amdgpu_") || word.starts_with(b"ptx_") || word.ends_with(b"cc") => {
            Convention::Other(String::from_utf8_lossy(word).into())
        }
        _ => return None,
    })
}
