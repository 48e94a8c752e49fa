def Other;
def Strings {
  string Joined = !strconcat("a", "b", "c") # 1 # 0b11 # !cast<string>(Other) #;
  string Interleaved = !interleave(["a", "b"], ", ") # !interleave([1, 2], "+");
  list<string> Parts = [!substr("tablegen", 5), !substr("tablegen", 1, 2), !subst("a", "aa", "banana")];
  list<string> Cases = [!tolower("MiXed"), !toupper("MiXed"), !repr([1, 2])];
  list<int> Numbers = [!find("banana", "an"), !find("banana", "an", 2), !find("banana", "x"), !size("four"), !empty("")];
  list<bit> Matches = [!match("v_add_f32", "^v_.*_f(16|32)$"), !match("s_add", "[[:digit:]]")];
}
