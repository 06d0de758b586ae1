"""The questions of worksheets and the worked steps of handouts."""
