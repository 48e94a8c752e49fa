// The counters of outstanding operations: their widths, and what counts on each.

#ifndef GCN_TD
include "formats/graphics.td"
#endif

// Holds for an atomic that returns the old value.
def Returning : Property;
// The instruction sends a message, or otherwise finishes as one does.
def SendsMessage : Property;

// Becomes a variant of `Counter`. `widths` has its bits by generation. One that is not listed lacks it.
class Counter<string doc, string name, string gfx12Name, list<For> widths, Trait counts> {
  string Doc = doc;
  list<TextFor> Names = !foreach(generation, UpToGfx11, TextFor<generation, name>) # [TextFor<Gfx12, gfx12Name>];
  list<For> Widths = widths;
  Trait Counts = counts;
}

// gfx1250 has no graphics. Three counters of its own, with six bits each, take the numbers of those for graphics.
class GraphicsCounter<string doc, string name, string gfx12Name, list<For> widths, Trait counts, string gfx125Name>
    : Counter<doc # " On gfx1250 it is `" # gfx125Name # "`.", name, gfx12Name, widths # [For<Gfx125, 6>], counts> {
  let Names = !foreach(generation, UpToGfx11, TextFor<generation, name>)
              # [TextFor<Gfx12, gfx12Name>, TextFor<Gfx125, gfx125Name>];
}

def VectorRead   : AllOf<[Vmem, MayLoad, AnyOf<[NoneOf<[Atomic]>, Returning]>, NoneOf<[Asynchronous]>]>;
def VectorWrite  : AllOf<[Vmem, MayStore, NoneOf<[VectorRead, Asynchronous]>]>;
def OwnImageUnit : AllOf<[Gfx12, AnyOf<[Samples, RayTracing]>]>;
def ReachesLds   : Except<AnyOf<[Lds, Flat]>, [Asynchronous, AllOf<[Flat, NoneOf<[MayLoad, MayStore]>]>]>;
def ScalarEvent  : AnyOf<[Smem, SendsMessage]>;

def VmCnt     : Counter<"Vector loads, and before gfx10 stores too.", "vmcnt", "loadcnt",
                        ForEach<AllGenerations, 6>.All # [For<Gfx8, 4>],
                        AnyOf<[AllOf<[VectorRead, NoneOf<[OwnImageUnit]>]>, AllOf<[VectorWrite, InGfx9]>]>>;
def VsCnt     : Counter<"Vector stores, and atomics that return nothing.", "vscnt", "storecnt",
                        ForEach<FromGfx10, 6>.All, VectorWrite>;
def ExpCnt    : GraphicsCounter<"Exports, and loads of attributes.", "expcnt", "expcnt", ForEach<AllGenerations, 3>.All,
                        AnyOf<[Export, AttributeLoad]>, "xcnt">;
def LgkmCnt   : Counter<"LDS, scalar memory and messages, before gfx12.", "lgkmcnt", "",
                        ForEach<AllGfx9, 4>.All # ForEach<[Gfx10, Gfx11], 6>.All, AnyOf<[ReachesLds, ScalarEvent]>>;
def SampleCnt : GraphicsCounter<"Image samples, on gfx12.", "", "samplecnt", [For<Gfx12, 6>],
                        AnyOf<[Samples, Asynchronous]>, "asynccnt">;
def BvhCnt    : GraphicsCounter<"Ray tracing, on gfx12.", "", "bvhcnt", [For<Gfx12, 3>],
                        AnyOf<[RayTracing, Tensor]>, "tensorcnt">;
def DsCnt     : Counter<"LDS, on gfx12.", "", "dscnt", [For<Gfx12, 6>], ReachesLds>;
def KmCnt     : Counter<"Scalar memory and messages, on gfx12.", "", "kmcnt", [For<Gfx12, 5>], ScalarEvent>;

// Every memory instruction but those of the LDS counts on `xcnt` too. It has rules of its own, in hazards/cdna5.td.
defvar XCnt      = ExpCnt;
defvar AsyncCnt  = SampleCnt;
defvar TensorCnt = BvhCnt;

// The instruction waits for a counter, whose greatest allowed value is in this field of its immediate.
class WaitsFor<Counter counter, At range, list<Generation> generations = AllGenerations> : Trait {
  Counter Awaited = counter;
  At Field = range;
  list<Generation> Generations = generations;
  list<Generation> NotIn = [];
}
