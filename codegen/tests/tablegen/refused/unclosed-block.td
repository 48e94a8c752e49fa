let Size = 1 in {
  defvar x = 1;
