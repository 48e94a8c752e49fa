// The named fields that follow an instruction's operands. Each becomes a variant of `Modifier`.

#ifndef GCN_TD
include "formats/notations.td"
#endif

// An absent modifier has its default. One whose default is -1 must be given.
class Modifier<string name, Notation notation, string doc, int initial = 0> {
  string Name = name;
  Notation Written = notation;
  string Doc = doc;
  int Default = initial;
}

// In a pattern, a record of this class sets the modifier of its name.
class ModifierOperator;

// Vector ALU.
def : Modifier<"clamp",      Presence,     "Saturates an integer result, or limits a float to [0, 1].">;
def : Modifier<"omod",       OutputScale,  "Multiplies the result by 2, 4 or 0.5, for the values 1, 2 and 3.">;
def : Modifier<"op_sel",     BitList,      "The text of the operands' `HIGH`. An instruction does not hold it.">;
def : Modifier<"op_sel_hi",  BitList,      "The text of the operands' `LOW_FOR_HIGH`, inverted, or of their `HALF`.">;
def : Modifier<"neg_lo",     BitList,      "The text of packed operands' `NEG`.">;
def : Modifier<"neg_hi",     BitList,      "The text of packed operands' `NEG_HI`.">;
def : Modifier<"bitop3",     Minterms,     "The truth table of `v_bitop3`.">;
def : Modifier<"byte_sel",   Integer,      "The byte that an 8-bit float conversion reads or writes.">;
def : Modifier<"dpp_ctrl",   DppControl,   "The lane that each lane takes its first source from.", -1>;
def : Modifier<"dpp8",       LaneList,     "The same within each eight lanes, with three bits for each.", -1>;
def : Modifier<"row_mask",   Hex,          "The rows of 16 lanes that are written.", 15>;
def : Modifier<"bank_mask",  Hex,          "The groups of 4 lanes in each row that are written.", 15>;
def : Modifier<"bound_ctrl", Integer,      "A lane without a valid source reads zero, and is not left unwritten.">;
def : Modifier<"fi",         Integer,      "Inactive lanes are valid sources.">;
def : Modifier<"dst_sel",    SdwaSelect,   "The part of the result's register that is written.", 6>;
def : Modifier<"dst_unused", SdwaUnused,   "Whether the rest is zeroed, gets the sign, or is kept.", 2>;
def : Modifier<"src0_sel",   SdwaSelect,   "The part of the first source that is read.", 6>;
def : Modifier<"src1_sel",   SdwaSelect,   "The part of the second source that is read.", 6>;

// Matrices.
def : Modifier<"cbsz",      Integer, "The logarithm of how many blocks share a block of A; or the format of A.">;
def : Modifier<"abid",      Integer, "The block of A that is shared; or the set of sparse indices.">;
def : Modifier<"blgp",      Integer,
               "How the lanes of B are permuted; or its format. For f64 on gfx942, which of A, B and C are negated.">;
def : Modifier<"index_key", Integer, "The part of the index register that holds the sparse indices.">;
def : Modifier<"matrix_a_fmt",       MatrixFormat, "The format of the elements of A.">;
def : Modifier<"matrix_b_fmt",       MatrixFormat, "The format of the elements of B.">;
def : Modifier<"matrix_a_scale",     ScaleRow,     "The row of 16 lanes that has the scales of A.">;
def : Modifier<"matrix_b_scale",     ScaleRow,     "The row of 16 lanes that has the scales of B.">;
def : Modifier<"matrix_a_scale_fmt", ScaleFormat,  "The format of the scales of A.">;
def : Modifier<"matrix_b_scale_fmt", ScaleFormat,  "The format of the scales of B.">;
def : Modifier<"matrix_a_reuse",     Presence,     "A is likely to be that of the next instruction too.">;
def : Modifier<"matrix_b_reuse",     Presence,     "B is likely to be that of the next instruction too.">;
def : Modifier<"scale_sel",          Integer,      "The lanes and the byte that a conversion takes its scales from.">;

// Memory.
def : Modifier<"offset",  Integer,      "Bytes that are added to the address.">;
def : Modifier<"offset0", Integer,      "Elements that are added to the first address.">;
def : Modifier<"offset1", Integer,      "Elements that are added to the second address.">;
def : Modifier<"gds",     Presence,     "Accesses the global data share in place of LDS.">;
def : Modifier<"offen",   Presence,     "The address VGPRs hold an offset.">;
def : Modifier<"idxen",   Presence,     "The address VGPRs hold an index, before any offset.">;
def : Modifier<"addr64",  Presence,     "The address VGPRs hold 64 bits that are added to the base, and no range is checked.">;
def : Modifier<"format",  BufferFormat, "The format of a typed buffer's elements.", 1>;
def : Modifier<"lds",     Presence,     "The data goes to LDS.">;
def : Modifier<"tfe",     Presence,     "One more result register says whether the access failed.">;
def : Modifier<"glc",     Presence,     "Globally coherent. An atomic returns the old value.">;
def : Modifier<"slc",     Presence,     "Streams through the L2 cache.">;
def : Modifier<"dlc",     Presence,     "Coherent across the device's L1 caches.">;
def : Modifier<"scc",     Presence,     "Coherent across the system, on gfx90a.">;
def : Modifier<"sc0",     Presence,     "The low bit of the scope on gfx942. An atomic returns the old value.">;
def : Modifier<"sc1",     Presence,     "The high bit of that scope.">;
def : Modifier<"nt",      Presence,     "The data is not expected to be used again.">;
def : Modifier<"th",      LoadHint,     "The temporal hint of gfx12. With bit 0 an atomic returns the old value.">;
def : Modifier<"scope",   CacheScope,   "The scope of gfx12: compute unit, shader engine, device or system.">;
def : Modifier<"nv",      Presence,     "The data stays in the caches when they are invalidated.">;
def : Modifier<"scale_offset", Presence, "The register offset counts elements of the access's size, and not bytes.">;

// Images.
def : Modifier<"dmask", Hex,            "The components that are read or written.">;
def : Modifier<"dim",   ImageDimension, "The geometry of the image.", -1>;
def : Modifier<"unorm", Presence,       "The coordinates count texels.">;
def : Modifier<"r128",  Presence,       "The descriptor has 128 bits.">;
def : Modifier<"a16",   Presence,       "The parts of the address have 16 bits.">;
def : Modifier<"d16",   Presence,       "The components have 16 bits.">;
def : Modifier<"lwe",   Presence,       "Warns if the level of detail is too low.">;
def : Modifier<"da",    Presence,       "The address has an array index.">;

// Graphics.
def : Modifier<"done",         Presence, "The last export of its kind.">;
def : Modifier<"compr",        Presence, "Each exported register holds two components.">;
def : Modifier<"vm",           Presence, "EXEC says which pixels are valid.">;
def : Modifier<"row_en",       Presence, "Exports the row in M0.">;
def : Modifier<"high",         Presence, "Interpolates the upper half of the attribute.">;
def : Modifier<"wait_exp",     Integer,  "How many parameter loads may still be outstanding.">;
def : Modifier<"wait_vdst",    Integer,  "How many vector results may still be outstanding, on gfx11.">;
def : Modifier<"wait_va_vdst", Integer,  "The same on gfx12.">;
def : Modifier<"wait_vm_vsrc", Integer,  "How many reads of sources by memory instructions may still be outstanding.">;
