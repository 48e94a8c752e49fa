// An imaginary successor of gfx1102, with one more instruction.

def Gfx1190 : Successor<"The encodings of gfx1190.", Gfx11>;
def gfx1190 : Rdna3<0xf0, [11, 9, 0], []> { let Encodings = Gfx1190; }

// Its multiplier is wired to only three registers.
def MULTIPLIER_VGPRS : RegisterClass<VgprBank, 32> { let Members = [9, 5, 7]; }

def V_MUL_XOR_B32 : Vop3<Profile<(outs MULTIPLIER_VGPRS:$d), (ins MULTIPLIER_VGPRS:$a, MULTIPLIER_VGPRS:$b, VGPR_32:$c)>,
                         Op<others = [For<Gfx1190, 0x27f>]>, (xor (mul $a, $b), $c)>;
