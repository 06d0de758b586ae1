"""The design matrix, the fit, and everything estimated from it. Numbers only: no verdicts and no words."""
