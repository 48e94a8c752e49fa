// A class can be used as a type before it has a body, and gains parents afterwards.
class Node;
class Leaf : Node;
class Edge<Node to> { Node To = to; }
class Tagged;
class Node : Tagged { int Weight = 1; }
def n : Node;
def leaf : Leaf;
def e : Edge<n> { bit LeafIsTagged = !isa<Tagged>(leaf); }
