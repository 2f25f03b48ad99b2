"""The offline job: its stages, their order, and how long they will take."""
