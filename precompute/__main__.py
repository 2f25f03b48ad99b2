"""The offline job: the same as `semgraph build`."""

import sys

from semgraph.cli import main

if __name__ == "__main__":
    main(["build", *sys.argv[1:]])
