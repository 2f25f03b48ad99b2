"""A word's neighbours over time, from the word vectors that a study holds."""
