"""`python -m spacy_wsd.workflow STEP`: the steps of project.yml."""

from .cli import main

if __name__ == "__main__":
    main("workflow")
