"""Every judgement and threshold: what each term means, and whether the conditions hold."""
