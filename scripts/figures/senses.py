"""The tables of docs/own-senses.md."""

from common import results, table


def tables() -> dict[str, str]:
    added = (
        [f"`{model}`, {kind}", *row.values()]
        for model, kinds in results("added-senses").items()
        for kind, row in kinds.items()
    )
    lexicons = ([name, *row.values()] for name, row in results("lexicons").items())
    uses = ["Its uses", "Won, %", "Other uses", "Taken, %", "Calibration error, %"]
    scores = ["Targets", "WordNet 3.0", "This lexicon", "Loading, CPU seconds"]
    return {
        "added": table(["Added senses", *uses], added),
        "lexicons": table(["Model and lexicon", *scores], lexicons),
    }
