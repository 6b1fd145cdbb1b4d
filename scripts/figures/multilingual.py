"""The multilingual model's tables."""

from common import results, table

from spacy_wsd.lexicon.open_wordnets.catalogue import LANGUAGES, Covered


def _terms(language: Covered) -> str:
    terms = (f"{w.licence}{', ships' * w.shipped}" for w in language.wordnets)
    return "; ".join(terms) or "none"


def tables() -> dict[str, str]:
    measured, rows, confidence = results("languages"), [], []
    for code, language in sorted(LANGUAGES.items(), key=lambda x: "raw" not in measured[x[0]]):
        found, name = measured[code], f"{language.name} (`{code}`)"
        scores = ["unmeasured", None, None, None]
        if "raw" in found:
            marked, raw = found["marked"], found["raw"]
            scores = [marked["score"], raw["score"], marked["baseline"], marked["ceiling"]]
            shares = [
                raw["confidence"] / raw["answered"],
                raw["score"] / raw["answered"],
                raw["sure"] / 100,
                raw["sure_and_right"] / raw["sure"],
            ]
            confidence.append([name, *(round(100 * share) for share in shares)])
        sizes = found["lexelts"], found["senses"]
        rows.append([name, *sizes, _terms(language), *scores, round(found["sample"]["score"])])
    columns = ["Marked", "Raw", "Baseline", "Ceiling", "Sample"]
    shown = ["Mean confidence", "Right, of the answered", "At 0.7 or more", "Right, of those"]
    return {
        "languages": table(["Language", "Lexelts", "Senses", "Its wordnet", *columns], rows),
        "languages-confidence": table(["%", *shown], confidence),
    }
