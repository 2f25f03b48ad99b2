"""The code that decides what a build produces."""

LIBRARIES = ("semgraph", "gensim", "torch", "transformers", "simplemma", "polars", "scipy", "HanTa")
# Raise a stage's number when its code would give another result, so that it is built again.
RECIPES = {
    "corpus": 3, "dictionary": 1, "vectors": 1, "targets": 4, "index": 4, "sequential": 2,
    "tuned": 1, "near": 3, "around": 3, "graphs": 3,
}  # fmt: skip
