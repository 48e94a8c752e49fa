multiclass Endless { def _a; defm _b : Endless; }
