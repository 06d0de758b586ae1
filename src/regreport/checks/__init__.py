"""One module for each check. A check's sentences are in templates/sentences, under its name."""

from regreport.checks import collinearity, constant_variance, independence, influence, linearity, normality

# In the order of the card.
_MODULES = (linearity, independence, constant_variance, normality, influence, collinearity)
CHECKS = {module.CHECK.name: module.CHECK for module in _MODULES}
