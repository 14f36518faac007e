# A model whose report has every part, and a diagnostic.
{ cat examples/robot-arm.ident; echo 'factor b = ball'; echo 'observe x = [ball[1] + ball[2], exp(ball[2]), arm, light]'; } > both.ident
