"""Results from facts that are stated with --given: reading them, deriving what follows, and varying them."""
