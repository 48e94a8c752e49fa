// What passes need to know about an operation or an instruction. Each becomes a constant of `Flags`.

class Flag<string doc> {
  string Doc = doc;
}

def Generic     : Flag<"An operation that no processor has, which selection replaces.">;
def Pseudo      : Flag<"Stands for instructions that a pass after selection chooses.">;
def Commutative : Flag<"The first two sources may be swapped.">;
def MayLoad     : Flag<"Reads memory.">;
def MayStore    : Flag<"Writes memory.">;
def SideEffects : Flag<"Does more than its results and its memory access show.">;
def Convergent  : Flag<"Depends on which lanes are active, or reads other lanes.">;
def Terminator  : Flag<"Ends a block: a branch, a return or the end of the program.">;
def Branch      : Flag<"May go on at a label.">;
def Divergent   : Flag<"Its result may differ between lanes even if its sources do not.">;
def Uniform     : Flag<"Its result is the same in all lanes even if its sources are not.">;
