// A def can name itself, directly or by a cast.
class Node<dag edges> { dag Edges = edges; Node Self = !cast<Node>(NAME); bit Exists = !exists<Node>(NAME); }
def to;
def loop : Node<(to loop)>;
