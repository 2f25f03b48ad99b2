"""The code that decides what a build produces."""

LIBRARIES = ("semgraph", "gensim", "torch", "transformers", "simplemma", "polars", "scipy")
# Raise a stage's number when its code would give another result, so that it is built again.
RECIPES = {
    "corpus": 1, "vectors": 1, "sequential": 2, "tuned": 1, "spaces": 1,
    "targets": 2, "near": 1, "index": 2, "around": 1, "graphs": 2,
}  # fmt: skip
