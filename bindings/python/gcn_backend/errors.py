"""What gcn raises. A wrong option or launch is a plain `ValueError` or `TypeError`."""


class Error(Exception):
    """The base of gcn's own exceptions."""


class InvalidInput(Error):
    """The IR, the assembly text or the code object is wrong. The message shows where."""


class Unsupported(Error):
    """gcn lacks what the input or the processor needs. Another compiler may take it."""


class KernelStopped(Error):
    """The emulator stopped a kernel that would fault, or go wrong, on a GPU."""
