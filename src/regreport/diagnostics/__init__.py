"""Statistics of a fit's residuals and design: numbers, and no verdicts."""
