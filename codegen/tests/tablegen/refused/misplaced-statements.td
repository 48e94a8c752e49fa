foreach i = [1] in class Inner;
multiclass Outer { defset list<int> Set = {} }
class Item;
defset list<Item> Items = { def NoItem; }
