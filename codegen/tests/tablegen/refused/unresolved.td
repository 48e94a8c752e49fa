def Unset { int Input; int Output = !add(Input, 1); }
def Cycle { int First; int Second = !add(First, 1); let First = !add(Second, 1); }
def TooWide { bits<2> Field = 4; }
def Outside { list<int> All = [1, 2]; int Third = All[2]; }
def NoCase { int Sign = !cond(false: 1); }
