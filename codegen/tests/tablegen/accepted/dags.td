def op; def other; def x;
defvar pair = (op:$whole 1:$a, $b);
def Dags {
  dag Joined = !con(pair, (op x));
  dag Built = !dag(op, [1, ?], ["a", "b"]);
  dag Mapped = !foreach(node, (op x, (op x)), !subst(x, other, node));
  list<dag> Changed = [!setdagop(pair, other), !setdagarg(pair, "b", 2), !setdagname(pair, 0, "c"), !setdagopname(pair, "d")];
  list<string> Names = [!getdagname(pair, 1), !getdagopname(pair), !getdagarg<string>(pair, "a")];
  list<int> Numbers = [!getdagarg<int>(pair, 0), !size(pair), !empty((op)), !eq(!getdagop(pair), op)];
}
