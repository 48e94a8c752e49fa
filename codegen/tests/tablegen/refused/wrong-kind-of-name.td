class Class;
multiclass Multi { def _a; }
def A : Multi;
defm B : Class;
def C { Class Value = Class; }
