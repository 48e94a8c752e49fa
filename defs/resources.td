// The descriptor of a buffer, which is four SGPRs. The first 48 bits are its address, and the third dword is its size.

#ifndef GCN_TD
include "counters.td"
#endif

def BufferStride : Notation<"The second dword of a buffer's descriptor, above the address.", [], [
  Subfield<"stride", 16, 14>,
  // 1 interleaves elements of 4 bytes, and 3 of 16.
  Subfield<"swizzle_enable", 31, 1, UpToGfx10>, Subfield<"swizzle_enable", 30, 2, FromGfx11>]>;

def BufferOptions : Notation<"The fourth dword of a buffer's descriptor.", [], [
  Subfield<"dst_sel", 0, 12>,
  // On gfx9 it is a `NumberFormat` of three bits, and above that a `DataFormat`.
  Subfield<"format", 12, 7, UpToGfx10>, Subfield<"format", 12, 6, FromGfx11>,
  Subfield<"index_stride", 21, 2>, Subfield<"add_tid_enable", 23, 1>, Subfield<"oob_select", 28, 2, FromGfx10>]>;

// gfx1250 has 57 bits of address, and after them 45 of size in bytes, which end in this dword.
def WideBufferOptions : Notation<"The fourth dword of a buffer's descriptor on gfx1250.", [], [
  Subfield<"size_high", 0, 6, [Gfx125]>, Subfield<"stride", 12, 14, [Gfx125]>,
  // The stride is multiplied by 1, 4, 8 or 32.
  Subfield<"stride_scale", 26, 2, [Gfx125]>,
  Subfield<"swizzle_enable", 28, 1, [Gfx125]>, Subfield<"oob_select", 29, 1, [Gfx125]>]>;

// No format is used but that it must be valid. The bit `atc` has the address translated as the host's are.
def Addr64Options : Notation<"The fourth dword of the descriptor through which gfx7 reaches all global memory.", [
  Words<["hsa"], 0x0100f000, [Gfx7]>, Words<["mesa"], 0xf000, [Gfx7]>]>;
