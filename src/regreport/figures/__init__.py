"""Results to plots. A plot is first plain data (plot.py), so that another process can draw it (drawing.py)."""
