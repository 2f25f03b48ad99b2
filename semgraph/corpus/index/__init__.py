"""Sentences, words, phrases, repeats and samples."""
