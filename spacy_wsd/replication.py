"""`python -m spacy_wsd.replication`: the rows of one of the paper's tables, for one corpus."""

from .cli import main

if __name__ == "__main__":
    main("replication")
