"""A study's files, their version, and the cache of work done on demand."""
