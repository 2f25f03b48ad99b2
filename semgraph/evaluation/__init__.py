"""Score senses and change against people's judgments."""
