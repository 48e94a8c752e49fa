// Everything that gcn knows about AMD GPUs. build.rs reads this file, and `llvm-tblgen -I defs` accepts it too.

include "types.td"
include "flags.td"
include "generic/classes.td"
include "generic/pure-integer.td"
include "generic/pure-float.td"
include "generic/pure-hardware.td"
