def A { string Text = "no end; }
