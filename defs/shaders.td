// What Mesa is told about a shader, and how a shader finds its scratch memory.

#ifndef GCN_TD
include "resources.td"
#endif

// The last two are no registers, but numbers that LLVM has given to its counts.
def ShaderRegister : Notation<"The address of a register whose setting is in `.AMDGPU.config`.", [
  Words<["COMPUTE_PGM_RSRC1"], 0xb848>, Words<["COMPUTE_PGM_RSRC2"], 0xb84c>, Words<["COMPUTE_TMPRING_SIZE"], 0xb860>,
  Words<["SPI_SHADER_PGM_RSRC1_VS"], 0xb128>, Words<["SPI_SHADER_PGM_RSRC1_PS"], 0xb028>,
  Words<["SPI_SHADER_PGM_RSRC2_PS"], 0xb02c>, Words<["SPI_TMPRING_SIZE"], 0x286e8>,
  Words<["SPI_PS_INPUT_ENA"], 0x286cc>, Words<["SPI_PS_INPUT_ADDR"], 0x286d0>,
  Words<["SPILLED_SGPRS"], 4>, Words<["SPILLED_VGPRS"], 8>]>;

// The words give the bytes in a unit of the field of their name.
def ShaderSize : Notation<"The fields of those registers that give a size of memory.", [
  Words<["scratch"], 1024, UpToGfx10>, Words<["scratch"], 256, FromGfx11>, Words<["lds"], 512>,
  Words<["pixel_lds"], 512, UpToGfx10>, Words<["pixel_lds"], 1024, FromGfx11>], [
  Subfield<"scratch", 12, 13, UpToGfx10>, Subfield<"scratch", 12, 15, [Gfx11]>, Subfield<"scratch", 12, 18, [Gfx12]>,
  Subfield<"lds", 15, 9>, Subfield<"pixel_lds", 8, 8>]>;

// The hardware hangs without a pair of weights, and `position_w` needs a pair with perspective.
def PixelInputs : Notation<"The bits of `SPI_PS_INPUT_ENA`, one for each input in VGPRs.", [], [
  Subfield<"all", 0, 16>, Subfield<"weights", 0, 7>, Subfield<"perspective", 0, 4>, Subfield<"position_w", 11, 1>]>;

let NotIn = [Gfx8] in
def Gfx9ScratchOptions : Words<["options"], 0x800000, AllGfx9>;
let NotIn = [Gfx7] in
def Gfx8ScratchOptions : Words<["options"], 0x880000, [Gfx8]>;

def ScratchOptions : Notation<"The fourth dword of a shader's scratch resource, without its `index_stride`.", [
  Gfx9ScratchOptions, Gfx8ScratchOptions, Words<["options"], 0x88f000, [Gfx7]>,
  Words<["options"], 0x31816000, [Gfx10]>]>;

def PrimitiveMask : Notation<"M0 for interpolation. Each quad but the first has a bit, set if it starts a primitive.", [],
                             [Subfield<"starts", 16, 15>]>;
