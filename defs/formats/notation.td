// How a number is written in assembly text. `notations.td` has the notations themselves.

#ifndef GCN_TD
include "formats/kinds.td"
#endif

// Names for consecutive values, from `first`. "" skips a value.
class Words<list<string> texts, int first = 0, list<Generation> generations = AllGenerations, string prefix = ""> {
  list<string> Texts = !foreach(text, texts, !if(!empty(text), "", prefix # text));
  int First = first;
  list<Generation> Generations = generations;
  // The successors of those that lack the names.
  list<Generation> NotIn = [];
  // The least and the greatest number that follows the name and is added to its value, if one does.
  list<int> Numbers = [];
}

class NumberedWord<string text, int value, int least, int most, list<Generation> generations = AllGenerations>
    : Words<[text], value, generations> {
  let Numbers = [least, most];
}

// A named part of an immediate. Its bits are `low` and the `width - 1` above it.
class Subfield<string name, int low, int width, list<Generation> generations = AllGenerations> {
  string Name = name;
  int Low = low;
  int Width = width;
  list<Generation> Generations = generations;
  list<Generation> NotIn = [];
  // The name of its notation.
  string Written = "Integer";
}

class SubfieldAs<string name, int low, int width, string notation, list<Generation> generations = AllGenerations>
    : Subfield<name, low, width, generations> {
  let Written = notation;
}

// Becomes a variant of `Notation`. The assembler has code for those that are more than a choice of words.
class Notation<string doc, list<Words> words = [], list<Subfield> subfields = []> {
  string Doc = doc;
  list<Words> Vocabulary = words;
  list<Subfield> Subfields = subfields;
}

def Integer         : Notation<"Decimal.">;
def Hex             : Notation<"Hexadecimal.">;
def Compact         : Notation<"Decimal up to 64, and hexadecimal above.">;
def UnsignedHex     : Notation<"Hexadecimal, and never negative.">;
def SignedHex       : Notation<"Hexadecimal, with a sign.">;
def Minterms        : Notation<"Decimal up to 10, and hexadecimal above.">;
def OptionalInteger : Notation<"Decimal, and nothing for zero.">;
def Presence        : Notation<"The modifier's name alone stands for 1, and with `no` before it for 0.">;
def BitList         : Notation<"One entry for each bit, lowest first: `[1,0,0]`.">;
def LaneList        : Notation<"One entry for each three bits, lowest first: `[7,6,5,4,3,2,1,0]`.">;
def BoundControl    : Notation<"Both 0 and 1 stand for 1.">;
