// A `field` may depend on one that is not set.
def Open { int Input; field int Output = !add(Input, 1); }
