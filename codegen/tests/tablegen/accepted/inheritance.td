// Later parents win, defaults use earlier arguments, and arguments can be named.
class Sized<int bytes = 4, int width = !mul(bytes, 8)> {
  int Bytes = bytes;
  int Width = width;
}
class Named { string Text = NAME; int Bytes = 0; }
class Wide : Sized<16>;
def Default : Sized;
def ByName : Sized<width = 7>;
def LastWins : Wide, Named;
