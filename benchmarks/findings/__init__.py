"""How true the findings are, where the truth is known."""
