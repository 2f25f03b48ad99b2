"""A word's definitions, from WordNet or the user's own table. Nothing here needs torch."""
