"""Files to documents, periods, sentences, lemmas and an index of uses."""
