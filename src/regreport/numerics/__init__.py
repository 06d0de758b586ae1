"""Numerical routines that know nothing of models: distributions, quantiles and a smoother."""
