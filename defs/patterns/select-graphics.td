// Selection of the operations on quads, and the intrinsics that interpolate attributes.

#ifndef GCN_TD
include "patterns/select-cdna5.td"
#endif

foreach lanes = [32, 64] in {
  defvar size = "_B" # lanes;
  defvar fill = !cast<Instruction>("S_WQM" # size);
  let Needs = [!cast<Feature>("Wave" # lanes)] in {
    def : VectorPat<(wqm_vote $x), (raw (fill (!cast<Instruction>("S_AND" # size) (raw $x), (exec))))>;
    def : VectorPat<(quad_may_live $x), (raw (fill (!cast<Instruction>("S_OR_NOT1" # size) (raw $x), (exec))))>;
    def : ScalarPat<(keep_lanes $x), (raw (!cast<Instruction>("S_AND_SAVEEXEC" # size) (raw $x)))>;
  }
}

// M0 says where the attributes are, and which quads start a primitive.
defvar AttributeSources = (ins i32:$channel, i32:$attribute);
defvar AttributeNumber = (raw (or (shl $attribute, 2), $channel));
multiclass Interpolation<Type result, dag first, dag last, dag selected, string doc, dag when = (all)> {
  defvar sources = !con(first, AttributeSources, last, (ins i32:$primitives));
  def "" : Amdgcn<(outs result:$d), sources, doc, InLanes, ["primitives"]>;
  def : VectorPat<!setdagop(sources, !cast<Operation>(NAME)), selected,
                  !con((all (ult $channel, 4), (ule $attribute, 32)), when)>;
}

// Before gfx11.

defm interp_p1 : Interpolation<f32, (ins f32:$i), (ins), (V_INTERP_P1_F32 $i, AttributeNumber, $primitives),
                               "P0 + i * P10 of an attribute.">;
defm interp_p2 : Interpolation<f32, (ins f32:$first, f32:$j), (ins),
                               (V_INTERP_P2_F32_GFX9 $j, AttributeNumber, $first, $primitives), "Adds j * P20 to that.">;
defm interp_mov : Interpolation<f32, (ins i32:$parameter), (ins),
                                (V_INTERP_MOV_F32 (raw $parameter), AttributeNumber, $primitives),
                                "P10, P20 or P0 of an attribute.", (all (ult $parameter, 3))>;

// The 16-bit forms need MODE to round `half` and `double` towards zero.
defvar OtherRoundingBits = !or(1, !shl(2, 6), !shl(1, 11));
class TowardsZero<dag step> {
  dag Value = (seq (S_SETREG_B32 OtherRoundingBits, 3), step:$result, (S_SETREG_B32 OtherRoundingBits, 0), $result);
}
defm interp_p1_f16 : Interpolation<f32, (ins f32:$i), (ins i1:$high),
    TowardsZero<(V_INTERP_P1LL_F16 $i, AttributeNumber, $primitives, (High $high))>.Value,
    "`interp_p1` of one half of an attribute.">;
defm interp_p2_f16 : Interpolation<f16, (ins f32:$first, f32:$j), (ins i1:$high),
    TowardsZero<(V_INTERP_P2_F16 $j, AttributeNumber, $first, $primitives, (High $high))>.Value,
    "`interp_p2` of one half of an attribute.">;

// From gfx11.

defm lds_param_load  : Interpolation<f32, (ins), (ins), (raw (LDS_PARAM_LOAD AttributeNumber, $primitives)),
                                     "P0, P10 and P20 of an attribute, in the first three lanes of each quad.">;
def lds_direct_load : Amdgcn<(outs T:$d), (ins i32:$place), "One number of the LDS, in all lanes.",
                             InLanes # [MayLoad, SideEffects], ["place"]>;
foreach type = [i32, f32] in def : VectorPat<(type (lds_direct_load $place)), (raw (LDS_DIRECT_LOAD $place))>;

defvar QuadSources = (ins f32:$parameters, f32:$weight, f32:$addend);
defm interp_inreg_p10 : VectorIntrinsic<f32, QuadSources, (V_INTERP_P10_F32 $parameters, $weight, $addend),
                                        "`interp_p1` of what `lds_param_load` gives.", InLanes>;
defm interp_inreg_p2  : VectorIntrinsic<f32, QuadSources, (V_INTERP_P2_F32 $parameters, $weight, $addend),
                                        "`interp_p2` of what `lds_param_load` gives.", InLanes>;
foreach form = [["interp_inreg_p10_f16", "interp_inreg_p2_f16", ""], ["interp_p10_rtz_f16", "interp_p2_rtz_f16", "_RTZ"]] in {
  defvar sources = !con(QuadSources, (ins i1:$high));
  defvar parameters = (high_if $high, (raw $parameters));
  defm form[0] : VectorIntrinsic<f32, sources,
      (!cast<Instruction>("V_INTERP_P10" # form[2] # "_F16_F32") parameters, $weight, (high_if $high, (raw $addend))),
      "`interp_inreg_p10` of one half.", InLanes>;
  defm form[1] : VectorIntrinsic<f16, sources,
      (!cast<Instruction>("V_INTERP_P2" # form[2] # "_F16_F32") parameters, $weight, $addend),
      "`interp_inreg_p2` of one half.", InLanes>;
}
