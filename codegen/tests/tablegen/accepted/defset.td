// A defset gathers the defs inside it, but not the records made as values.
class Item<int id> { int Id = id; }
deftype Items = list<Item>;
defset Items All = {
  def First : Item<1> { Item Other = Item<9>; }
  defset Items Rest = { foreach id = [2, 3] in def Item#id : Item<id>; }
}
def Sets { Items Whole = All; Items Part = Rest; }
