// The counters of outstanding operations: their widths, and what counts on each.

// Holds for an atomic that returns the old value.
def Returning : Property;
// The instruction sends a message, or otherwise finishes as one does.
def SendsMessage : Property;

// Becomes a variant of `Counter`. `widths` has its bits in each generation, in the order of `AllGenerations`.
class Counter<string doc, string name, string gfx12Name, list<int> widths, Trait counts> {
  string Doc = doc;
  list<string> Names = !listsplat(name, 5) # [gfx12Name];
  list<int> Widths = widths;
  Trait Counts = counts;
}

def VectorRead   : AllOf<[Vmem, MayLoad, AnyOf<[NoneOf<[Atomic]>, Returning]>]>;
def VectorWrite  : AllOf<[Vmem, MayStore, NoneOf<[VectorRead]>]>;
def OwnImageUnit : AllOf<[Gfx12, AnyOf<[Samples, RayTracing]>]>;
def ReachesLds   : AnyOf<[Lds, Flat]>;
def ScalarEvent  : AnyOf<[Smem, SendsMessage]>;

def VmCnt     : Counter<"Vector loads, and before gfx10 stores too.", "vmcnt", "loadcnt", [6, 6, 6, 6, 6, 6],
                        AnyOf<[AllOf<[VectorRead, NoneOf<[OwnImageUnit]>]>, AllOf<[VectorWrite, InGfx9]>]>>;
def VsCnt     : Counter<"Vector stores, and atomics that return nothing.", "vscnt", "storecnt", [0, 0, 0, 6, 6, 6],
                        VectorWrite>;
def ExpCnt    : Counter<"Exports, and loads of attributes.", "expcnt", "expcnt", [3, 3, 3, 3, 3, 3],
                        AnyOf<[Export, AttributeLoad]>>;
def LgkmCnt   : Counter<"LDS, scalar memory and messages, before gfx12.", "lgkmcnt", "", [4, 4, 4, 6, 6, 0],
                        AnyOf<[ReachesLds, ScalarEvent]>>;
def SampleCnt : Counter<"Image samples, on gfx12.", "", "samplecnt", [0, 0, 0, 0, 0, 6], Samples>;
def BvhCnt    : Counter<"Ray tracing, on gfx12.", "", "bvhcnt", [0, 0, 0, 0, 0, 3], RayTracing>;
def DsCnt     : Counter<"LDS, on gfx12.", "", "dscnt", [0, 0, 0, 0, 0, 6], ReachesLds>;
def KmCnt     : Counter<"Scalar memory and messages, on gfx12.", "", "kmcnt", [0, 0, 0, 0, 0, 5], ScalarEvent>;

// The instruction waits for a counter, whose greatest allowed value is in this field of its immediate.
class WaitsFor<Counter counter, At range, list<Generation> generations = AllGenerations> : Trait {
  Counter Awaited = counter;
  At Field = range;
  list<Generation> Generations = generations;
}
