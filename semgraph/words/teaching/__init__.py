"""Teach a word the user's senses, sort every use into them, and check the result blind."""
