// The intrinsics that convert to and from floating-point numbers of 8 bits and fewer. Each is one instruction, and its
// last sources are constants that choose a part of a register.

#ifndef GCN_TD
include "patterns/select-intrinsics.td"
#endif

multiclass Conversion<Type result, dag sources, dag operands> {
  def "" : Amdgcn<(outs result:$d), sources, "`v_" # NAME # "`.">;
  def : VectorPat<!setdagop(sources, !cast<Operation>(NAME)),
                  (raw !setdagop(operands, !cast<Instruction>("V_" # !toupper(NAME))))>;
}

// Where the part is chosen by SDWA or by `op_sel` on gfx942 and gfx950, and in another way on gfx12.
multiclass ConversionInTwoWays<Type result, dag sources, dag gfx94, dag gfx12> {
  defvar instruction = !cast<Instruction>("V_" # !toupper(NAME));
  def "" : Amdgcn<(outs result:$d), sources, "`v_" # NAME # "`.">;
  def : VectorPat<!setdagop(sources, !cast<Operation>(NAME)), !setdagop(gfx94, instruction)> { let Needs = [Gfx94]; }
  def : VectorPat<!setdagop(sources, !cast<Operation>(NAME)), !setdagop(gfx12, instruction)> { let Needs = [Gfx12]; }
}

defvar ToHalf = (ins (raw $old), (OpSel (i32 (select $high, 8, 0))));
defvar ToByte = (ins (raw $old), (OpSel (shl (and $byte, 3), 2)));
defvar FromByte = (ins (OpSel (and $byte, 3)));

// On gfx942, the conversions to f32 are reliable only in the SDWA form, which `Src0Sel` asks for.
foreach small = ["fp8", "bf8"] in {
  defm "cvt_f32_"#small : ConversionInTwoWays<f32, (ins i32:$a, i32:$byte), (ins $a, (Src0Sel (and $byte, 3))),
                                              (ins $a, (ByteSel (and $byte, 3)))>;
  defm "cvt_pk_f32_"#small : ConversionInTwoWays<v2f32, (ins i32:$a, i1:$high),
                                                 (ins (raw $a), (Src0Sel (i32 (select $high, 5, 4)))),
                                                 (ins (raw $a), (OpSel $high))>;
  defm "cvt_pk_"#small#"_f32" : Conversion<i32, (ins f32:$a, f32:$b, i32:$old, i1:$high),
                                           (ins $a, $b, $old, (OpSel (i32 (select $high, 8, 0))))>;
  defm "cvt_sr_"#small#"_f32" : ConversionInTwoWays<i32, (ins f32:$a, i32:$random, i32:$old, i32:$byte),
                                                    !con((ins $a, $random), ToByte),
                                                    (ins $a, $random, $old, (ByteSel (and $byte, 3)))>;

  defm "cvt_scalef32_f32_"#small : Conversion<f32, (ins i32:$a, f32:$scale, i32:$byte),
                                              !con((ins $a, $scale), FromByte)>;
  defm "cvt_scalef32_f16_"#small : Conversion<v2f16, (ins v2f16:$old, i32:$a, f32:$scale, i32:$byte, i1:$high),
                                              (ins $a, $scale, (raw $old),
                                               (OpSel (or (and $byte, 3), (select $high, 8, 0))))>;
  defm "cvt_scalef32_pk_"#small#"_f32" : Conversion<v2i16, (ins v2i16:$old, f32:$a, f32:$b, f32:$scale, i1:$high),
                                                    !con((ins $a, $b, $scale), ToHalf)>;
}
defm cvt_scalef32_pk_fp4_f32 : Conversion<i32, (ins i32:$old, f32:$a, f32:$b, f32:$scale, i32:$byte),
                                          !con((ins $a, $b, $scale), ToByte)>;
foreach small = ["fp6", "bf6"] in
  defm "cvt_scalef32_2xpk16_"#small#"_f32" : Conversion<v6i32, (ins v16f32:$a, v16f32:$b, f32:$scale),
                                                        (ins $a, $b, $scale)>;

foreach type = [f32, f16, bf16] in {
  defvar name = !cast<string>(type);
  defvar two = !cast<Type>("v2" # name);
  defvar many = !cast<Type>("v32" # name);

  foreach small = ["fp8", "bf8"] in {
    defm "cvt_scalef32_pk_"#name#"_"#small : Conversion<two, (ins i32:$a, f32:$scale, i1:$high),
                                                        (ins $a, $scale, (OpSel $high))>;
    defm "cvt_scalef32_sr_"#small#"_"#name : Conversion<i32,
                                                        (ins i32:$old, type:$a, i32:$random, f32:$scale, i32:$byte),
                                                        !con((ins $a, $random, $scale), ToByte)>;
  }
  defm "cvt_scalef32_pk_"#name#"_fp4" : Conversion<two, (ins i32:$a, f32:$scale, i32:$byte),
                                                   !con((ins $a, $scale), FromByte)>;
  defm "cvt_scalef32_sr_pk_fp4_"#name : Conversion<i32, (ins i32:$old, two:$a, i32:$random, f32:$scale, i32:$byte),
                                                   !con((ins $a, $random, $scale), ToByte)>;
  foreach small = ["fp6", "bf6"] in {
    defm "cvt_scalef32_pk32_"#name#"_"#small : Conversion<many, (ins v6i32:$a, f32:$scale), (ins $a, $scale)>;
    defm "cvt_scalef32_sr_pk32_"#small#"_"#name : Conversion<v6i32, (ins many:$a, i32:$random, f32:$scale),
                                                             (ins $a, $random, $scale)>;
  }

  if !ne(type, f32) then {
    defm "cvt_sr_"#name#"_f32" : Conversion<two, (ins two:$old, f32:$a, i32:$random, i1:$high),
                                            !con((ins $a, $random), ToHalf)>;
    defm "cvt_scalef32_pk_fp4_"#name : Conversion<i32, (ins i32:$old, two:$a, f32:$scale, i32:$byte),
                                                  !con((ins $a, $scale), ToByte)>;
    foreach small = ["fp8", "bf8"] in
      defm "cvt_scalef32_pk_"#small#"_"#name : Conversion<v2i16, (ins v2i16:$old, two:$a, f32:$scale, i1:$high),
                                                          !con((ins $a, $scale), ToHalf)>;
    foreach small = ["fp6", "bf6"] in
      defm "cvt_scalef32_pk32_"#small#"_"#name : Conversion<v6i32, (ins many:$a, f32:$scale), (ins $a, $scale)>;
  }
}
