"""The user's own senses, laid over a word's uses, and the figures that follow from them."""
