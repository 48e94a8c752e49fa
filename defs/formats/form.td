// Bit fields, and the forms that put an instruction's operands in them.

// How a number is written in assembly text.
class Notation;
def Integer : Notation;
def Hex : Notation;

class Form;

// A trait that only decides which forms and modifiers an instruction has.
class Property : Trait;
