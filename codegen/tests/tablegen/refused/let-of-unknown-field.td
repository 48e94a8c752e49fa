class Instruction { bit MayLoad = 0; }
multiclass Loads { def _b32 : Instruction; }
let mayLoad = 1 in
defm LOAD : Loads;
