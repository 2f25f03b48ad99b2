"""One word, from its uses to its findings. A build and a request both come through here."""
