"""What typing a word needs beyond the index: a search, near spellings, the user's forms."""
