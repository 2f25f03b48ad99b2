"""The stages of a build, their order, and the same work done on demand."""
