//! What instructions and constants become.

use crate::assert_code;

#[test]
fn flags_are_kept() {
    assert_code(
        "define float @f(i32 %a, float %x) {
           %b = shl nuw nsw i32 %a, 2
           %c = or disjoint i32 %b, 1
           %d = uitofp nneg i32 %c to float
           %e = fdiv nnan arcp float %x, %d, !fpmath !0
           ret float %e
         }
         !0 = !{float 1.0}",
        "%2:_(i32) = nuw nsw G_SHL %0, i32 2
         %3:_(i32) = disjoint G_OR %2, i32 1
         %4:_(f32) = nneg G_UITOFP %3
         %5:_(f32) = nnan arcp ulp1 G_FDIV %1, %4
         G_RETURN %5",
    );
}

#[test]
fn an_address_adds_its_constant_part_last() {
    assert_code(
        "define ptr addrspace(1) @f(ptr addrspace(1) %p, i32 %i, i64 %j) {
           %q = getelementptr inbounds { i8, [5 x i16] }, ptr addrspace(1) %p, i32 %i, i32 1, i64 3
           %r = getelementptr nuw [4 x float], ptr addrspace(1) %q, i64 -1, i64 %j
           ret ptr addrspace(1) %r
         }",
        "%3:_(i64) = G_SEXT %1
         %4:_(i64) = nsw G_MUL %3, i64 12
         %5:_(i64) = nsw G_PTRADD %0, %4
         %6:_(i64) = nsw G_PTRADD %5, i64 8
         %7:_(i64) = nuw G_SHL %2, i64 2
         %8:_(i64) = nuw G_PTRADD %6, %7
         %9:_(i64) = nuw G_PTRADD %8, i64 -16
         G_RETURN %9",
    );
}

#[test]
fn an_index_that_overtakes_a_constant_may_wrap() {
    assert_code(
        "define ptr addrspace(3) @f(ptr addrspace(3) %p, i64 %i) {
           %q = getelementptr inbounds [8 x i8], ptr addrspace(3) %p, i32 1, i64 %i
           ret ptr addrspace(3) %q
         }",
        "%2:_(i32) = G_TRUNC %1
         %3:_(i32) = G_PTRADD %0, %2
         %4:_(i32) = G_PTRADD %3, i32 8
         G_RETURN %4",
    );
}

#[test]
fn a_vector_of_indices_spreads_its_base() {
    assert_code(
        "define <2 x ptr> @f(ptr %p, <2 x i64> %i) {
           %q = getelementptr i8, ptr %p, <2 x i64> %i
           ret <2 x ptr> %q
         }",
        "%2:_(v2i64) = G_INSERT_ELEMENT v2i64 undef, %0, i32 0
         %3:_(v2i64) = G_SHUFFLE %2, v2i64 undef, v2i32 0
         %4:_(v2i64) = G_PTRADD %3, %1
         G_RETURN %4",
    );
}

#[test]
fn aggregates_go_part_by_part() {
    assert_code(
        "define { i8, [2 x i32] } @f(ptr addrspace(1) %p, i1 %c) {
           %a = load { i8, [2 x i32] }, ptr addrspace(1) %p, align 8
           %x = extractvalue { i8, [2 x i32] } %a, 1, 1
           %b = insertvalue { i8, [2 x i32] } zeroinitializer, i32 %x, 1, 0
           %s = select i1 %c, { i8, [2 x i32] } %a, { i8, [2 x i32] } %b
           ret { i8, [2 x i32] } %s
         }",
        "%2:_(i8) = G_LOAD %0 :: (global, align 8)
         %3:_(i64) = nuw nsw G_PTRADD %0, i64 4
         %4:_(i32) = G_LOAD %3 :: (global, align 4)
         %5:_(i64) = nuw nsw G_PTRADD %0, i64 8
         %6:_(i32) = G_LOAD %5 :: (global, align 8)
         %7:_(i8) = G_SELECT %1, %2, i8 0
         %8:_(i32) = G_SELECT %1, %4, %6
         %9:_(i32) = G_SELECT %1, %6, i32 0
         G_RETURN %7, %8, %9",
    );
}

#[test]
fn a_vector_of_one_is_its_element() {
    assert_code(
        "define <1 x i32> @f(i32 %x, <1 x i32> %y) {
           %a = insertelement <1 x i32> poison, i32 %x, i32 0
           %b = shufflevector <1 x i32> %a, <1 x i32> %y, <2 x i32> <i32 1, i32 0>
           %c = shufflevector <2 x i32> %b, <2 x i32> poison, <1 x i32> <i32 1>
           ret <1 x i32> %c
         }",
        "%2:_(v2i32) = G_INSERT_ELEMENT v2i32 undef, %1, i32 0
         %3:_(v2i32) = G_INSERT_ELEMENT %2, %0, i32 1
         %4:_(i32) = G_EXTRACT_ELEMENT %3, i32 1
         G_RETURN %4",
    );
}

#[test]
fn pointers_are_integers() {
    assert_code(
        "define i64 @f(ptr %p) {
           %a = ptrtoint ptr %p to i64
           %b = inttoptr i64 %a to ptr addrspace(3)
           %c = ptrtoint ptr addrspace(3) %b to i64
           ret i64 %c
         }",
        "%1:_(i32) = G_TRUNC %0
         %2:_(i64) = G_ZEXT %1
         G_RETURN %2",
    );
}

#[test]
fn a_flat_alloca_is_a_private_one_and_a_cast() {
    assert_code(
        "define ptr @f(i16 %n) {
           %a = alloca [3 x float], i16 %n
           ret ptr %a
         }",
        "%1:_(i32) = G_ZEXT %0
         %2:_(i32) = G_MUL %1, i32 12
         %3:_(i32) = G_ALLOCA %2 :: (private, align 4)
         %4:_(i64) = G_ADDRSPACECAST %3, i32 5, i32 0
         G_RETURN %4",
    );
}

#[test]
fn an_exchange_has_the_stronger_of_its_orderings() {
    assert_code(
        r#"define { i32, i1 } @f(ptr addrspace(3) %p) {
             %r = cmpxchg volatile ptr addrspace(3) %p, i32 1, i32 2 syncscope("agent-one-as") release acquire
             ret { i32, i1 } %r
           }"#,
        "%1:_(i32) = G_ATOMIC_CMPXCHG %0, i32 2, i32 1 :: (local, align 4, acq_rel, agent, volatile, one_space)
         %2:_(i1) = G_EQ %1, i32 1
         G_RETURN %1, %2",
    );
}

#[test]
fn a_fence_may_name_its_spaces() {
    assert_code(
        r#"define void @f() {
             fence release, !mmra !{!"amdgpu-synchronize-as", !"local"}
             fence release, !mmra !{!0, !{!"amdgpu-as", !"local"}}
             fence release, !mmra !0
             ret void
           }
           !0 = !{!"amdgpu-as", !"global"}"#,
        "G_FENCE :: (flat, release, skips_global)
         G_FENCE :: (flat, release)
         G_FENCE :: (flat, release, skips_local)
         G_RETURN",
    );
}

#[test]
fn narrow_values_are_extended_as_the_callee_says() {
    assert_code(
        "declare zeroext i1 @g(i8 signext)
         define signext i16 @f(i8 zeroext %a) {
           %b = call i1 @g(i8 %a)
           %c = zext i1 %b to i16
           ret i16 %c
         }",
        "%1:_(i8) = G_TRUNC %0
         %2:_(i32) = G_SEXT %1
         %3:_(i32) = G_CALL i64 @g, %2
         %4:_(i1) = G_TRUNC %3
         %5:_(i16) = G_ZEXT %4
         %6:_(i32) = G_SEXT %5
         G_RETURN %6",
    );
}

#[test]
fn intrinsics_lose_their_hints() {
    assert_code(
        r#"define i32 @f(i32 %a, ptr addrspace(5) %p) {
             call void @llvm.assume(i1 true) [ "align"(ptr addrspace(5) %p, i32 4) ]
             call void @llvm.dbg.value(metadata i32 %c, metadata !0, metadata !DIExpression())
             %b = call i32 @llvm.expect.i32(i32 %a, i32 0)
             %c = call range(i32 0, 33) i32 @llvm.ctlz.i32(i32 %b, i1 true)
             call void @llvm.memset.p5.i32(ptr addrspace(5) align 4 %p, i8 0, i32 %c, i1 false)
             ret i32 %c
           }"#,
        "%2:_(i32) = G_CTLZ %0
         G_MEMSET %1, i8 0, %2, i32 5, i32 5 :: (private, align 4)
         G_RETURN %2",
    );
}

#[test]
fn equal_vectors_are_one_constant_however_they_are_written() {
    let text = "define void @f(ptr %p) {
        store <2 x i8> <i8 -1, i8 255>, ptr %p
        store <2 x i8> splat (i8 -1), ptr %p
        store <2 x i8> <i8 1, i8 undef>, ptr %p
        store <2 x i8> <i8 1, i8 poison>, ptr %p
        ret void
      }";
    let func = &crate::module(text).functions[0];
    let stores = func.all_insts().filter(|&inst| func.opcode(inst) == gcn_isa::Opcode::G_STORE);
    let stored: Vec<_> = stores.map(|store| func.arg(store, 1)).collect();
    assert_eq!((stored[0], stored[2]), (stored[1], stored[3]));
    assert_eq!((func.constant_bits(stored[0]), func.elements(stored[2]).len()), (Some(255), 2));
}

#[test]
fn wide_integers_are_words() {
    assert_code(
        "define { i128, i128, i65 } @f() {
           ret { i128, i128, i65 } { i128 18446744073709551618, i128 u0xFF, i65 -1 }
         }",
        "G_RETURN i128 <2, 1>, i128 255, i65 <-1, 1>",
    );
}

#[test]
fn an_expression_in_a_phi_is_computed_in_the_entry() {
    assert_code(
        "@g = addrspace(3) global [4 x i32] undef
         define ptr @f() {
           br label %next
         next:
           %p = phi ptr [ addrspacecast (ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @g, i32 2) to ptr), %0 ]
           ret ptr %p
         }",
        "successors: bb.1
         %0:_(i64) = G_ADDRSPACECAST i32 @g+8, i32 3, i32 0
         JUMP
         bb.1:
         %1:_(i64) = PHI %0, bb.0
         G_RETURN %1",
    );
}

#[test]
fn a_value_may_be_used_above_a_definition_that_leaves_no_instruction() {
    assert_code(
        "define i32 @f({ i32, i32 } %pair) {
           br label %second
         third:
           %copy = bitcast i32 %part to i32
           ret i32 %copy
         second:
           %part = extractvalue { i32, i32 } %pair, 1
           br label %third
         nowhere:
           %a = bitcast i32 %b to i32
           %b = bitcast i32 %a to i32
           ret i32 %a
         }",
        "successors: bb.2
         JUMP
         bb.1:
         G_RETURN %1
         bb.2:
         successors: bb.1
         JUMP
         bb.3:
         G_RETURN i32 undef",
    );
}
