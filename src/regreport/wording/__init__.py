"""Results to sentences. The words themselves are in templates/sentences; this picks among them and fills them."""
