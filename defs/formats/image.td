// The encodings of image instructions.
//
// The sizes of the data and of the address follow from the modifiers. From gfx10 the address may be a list of VGPRs.

#ifndef GCN_TD
include "formats/buffer.td"
#endif

// What the address is made of, in this order: whole dwords (offset, bias, the value to compare with), gradients,
// coordinates, and a level of detail or clamp.
class AddressShape<int extras = 0, int gradientBits = 0, bit coordinates = 1, bit level = 0, bit gathers = 0,
                   bit multisampled = 0>
    : Trait {
  int Extras = extras;
  int GradientBits = gradientBits;
  bit Coordinates = coordinates;
  bit Level = level;
  bit Gathers = gathers;
  bit Multisampled = multisampled;
  // For ray tracing, the dwords of each part of the address, without and with `a16`.
  list<list<int>> Ray = [[], []];
}

class RayShape<list<int> parts, list<int> halfParts = []> : AddressShape { let Ray = [parts, halfParts]; }

def RayTracing : Property;
// The instruction has no `d16`.
def RawData : Property;
// On gfx12 it has the encoding of a sampling instruction, although it has no sampler.
def SampleEncoded : Property;

def Samples : AnyOf<[Has<"ssamp">, SampleEncoded]>;

class ImageData<At range, int returnBit> : If<RayTracing, [Place<"vdst", AsIndex, range>], [
  Place<"vdata", AsIndex, range, sizing = ByImageData>,
  ReturnBit<returnBit, Unless<Has<"vdata">, [Place<"vdst", AsIndex, range, sizing = ByImageData>]>>]>;

class HalfData<int position> : Unless<AnyOf<[RawData, Atomic]>, [Switch<"d16", position>]>;

def AddressTuple : Place<"vaddr", AsIndex, At<39, 32>, sizing = ByImageAddress>;
// The first register is in the usual place, and the others in `words` further words.
class AddressList<At switch, int words> : Parts<[
  Fix<switch, words>, MoreWords<words>, Place<"vaddr", AsAddressList>,
  AddressBytes<!listconcat([32], !range(64, !add(64, !mul(32, words)), 8))>]>;

class TwoWordImage<At opcode, int returnBit, At sampler> : Parts<[
  Format<2, At<31, 26>, 0x3c, opcode>, ImageData<At<47, 40>, returnBit>,
  Place<"srsrc", AsQuadCode, At<52, 48>>, Place<"ssamp", AsQuadCode, sampler>,
  If<RayTracing, [Preset<At<11, 8>, 15>], [Setting<"dmask", At<11, 8>>]>]>;

def Image9 : Parts<[
  TwoWordImage<At<24, 18>, 13, At<57, 53>>, Place<"vaddr", AsIndex, At<39, 32>, sizing = ByAnyAddress>,
  DataMayBeAgprs<16>,
  Switch<"unorm", 12>, CacheBits<13, 25, 7>, If<Gfx8, [Switch<"r128", 15>], [Switch<"a16", 15>]>,
  Unless<InCdna, [Switch<"tfe", 16>]>, Switch<"lwe", 17>, Switch<"da", 14>, Unless<Gfx7, [HalfData<63>]>]>;

def Image10 : Parts<[
  TwoWordImage<Split<At<24, 18>, At<0>>, 13, At<57, 53>>,
  Choice<[Parts<[Fix<At<2, 1>, 0>, AddressTuple]>, AddressList<At<2, 1>, 1>, AddressList<At<2, 1>, 2>,
          AddressList<At<2, 1>, 3>]>,
  If<RayTracing, [Preset<Split<At<12>, At<15>>, 0b11>, Switch<"a16", 62>], [
    Setting<"dim", At<5, 3>>, Switch<"unorm", 12>, CacheBits<13, 25, 7>, Switch<"r128", 15>, Switch<"a16", 62>,
    Switch<"tfe", 16>, Switch<"lwe", 17>, HalfData<63>]>]>;

def Image11 : Parts<[
  TwoWordImage<At<25, 18>, 14, At<62, 58>>, Choice<[Parts<[Fix<At<0>, 0>, AddressTuple]>, AddressList<At<0>, 1>]>,
  If<RayTracing, [Preset<Split<At<7>, At<15>>, 0b11>, Switch<"a16", 16>], [
    Setting<"dim", At<4, 2>>, Switch<"unorm", 7>, CacheBits<14, 12, 13>, Switch<"r128", 15>, Switch<"a16", 16>,
    Switch<"tfe", 53>, Switch<"lwe", 54>, HalfData<17>]>]>;

def Image12 : Parts<[
  If<Samples, [Format<3, At<31, 26>, 0x39, At<21, 14>>], [Format<3, At<31, 26>, 0x34, At<21, 14>>]>,
  ImageData<At<39, 32>, 52>,
  Place<"srsrc", AsCode, At<47, 41>, refuses = [NULL]>, Place<"ssamp", AsCode, At<61, 55>, refuses = [NULL]>,
  Choice<[Place<"vaddr", AsIndex, At<71, 64>, dwords = 1, sizing = ByImageAddress>,
          Parts<[Place<"vaddr", AsAddressList>,
                 If<Samples, [AddressBytes<[64, 72, 80, 88]>], [AddressBytes<[64, 72, 80, 88, 56]>]>]>]>,
  If<RayTracing, [Preset<Split<At<25, 22>, At<4>>, 0b11111>, Switch<"a16", 6>], [
    Setting<"dmask", At<25, 22>>, Setting<"dim", At<2, 0>>, If<Samples, [Switch<"unorm", 13>]>, VectorHintAndScope,
    Switch<"r128", 4>, Switch<"a16", 6>, If<Samples, [Switch<"tfe", 3>, Switch<"lwe", 40>], [Switch<"tfe", 55>]>,
    HalfData<5>]>]>;

def ImageEncoding : Parts<[If<InGfx9, [Image9]>, If<Gfx10, [Image10]>, If<Gfx11, [Image11]>, If<Gfx12, [Image12]>]>;

def ImageFamily : Family<ImageEncoding, [Vmem, Image], VectorData, VectorData>;
