#ifdef A
def B;
