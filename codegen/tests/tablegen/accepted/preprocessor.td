#define ONE
#ifdef ONE
def Kept;
  #ifndef ONE // comment
  not TableGen at all: " [{
  #else
def AlsoKept { string Text = "a"
  #endif
  "b"; }
#else
#define TWO
#endif
#ifdef TWO
def Dropped;
#endif
