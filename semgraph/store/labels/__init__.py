"""What the user has said about senses: their own senses, examples, sortings and checks."""
