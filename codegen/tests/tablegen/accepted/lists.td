defvar digits = [10, 11, 12, 13, 14];
def Lists {
  list<int> Ends = [!head(digits), digits[4], !size(digits), !empty(digits)];
  list<list<int>> Slices = [!tail(digits), digits[1,], digits[3...1, 0], digits[1-2], digits[[4, 0]]];
  list<list<int>> Ranges = [!range(3), !range(2, 4), !range(6, 0, -2), !range(4, 0), !range(digits)];
  list<int> Joined = !listconcat([1], [], [2]) # [3];
  list<int> Flat = !listflatten([!listsplat(7, 2), !listremove(digits, [11, 13])]);
  list<int> Doubled = !foreach(digit, !filter(digit, digits, !gt(digit, 12)), !mul(digit, 2));
  string Folded = !foldl("", digits, text, digit, digit # text);
}
