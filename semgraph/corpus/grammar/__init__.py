"""What differs from language to language: spellings, parts of speech and lemmas."""
