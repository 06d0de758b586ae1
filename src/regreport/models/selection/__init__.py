"""Searches among the terms of a model, by updating the one factorization of the model that has them all."""
