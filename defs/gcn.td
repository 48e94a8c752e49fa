// Everything that gcn knows about AMD GPUs. build.rs reads this file, and `llvm-tblgen -I defs` accepts it too.

include "types.td"
include "flags.td"
include "features.td"
include "processors.td"
include "registers.td"
include "generic/classes.td"
include "generic/pure-integer.td"
include "generic/pure-float.td"
include "generic/pure-hardware.td"

include "formats/form.td"
include "formats/instruction.td"
include "formats/alu.td"
include "formats/profiles.td"
