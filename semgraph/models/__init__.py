"""Word vectors and language models: the only place for gensim, torch and transformers."""
