foreach i = 0...99999999999 in def R#i;
