"""The accuracy and speed of the shipped models."""

import srsly
from common import axes, results, table

from spacy_wsd.pretrained import FROZEN

MODELS = ("en", "en-fast", "en-large", "xx")
ENGLISH = MODELS[:3]
GLOSSBERT_F1 = 76.9  # Its published answers, rescored.


def accuracy(protocol: str) -> str:
    scores = {model: results(model)["subsets"] for model in (*MODELS, *FROZEN.values())}
    baseline = ["first_sense"] if protocol == "marked" else []
    rows = (
        [name, *(row[key] for key in ["targets", *baseline])]
        + [own[name][protocol] for own in scores.values()]
        for name, row in scores["en"].items()
    )
    return table(
        ["", "Targets", *["First sense"] * len(baseline), *(f"`{m}`" for m in scores)], rows
    )


def by_model(**keys: str) -> str:
    rows = ([title, *(results(model)[key] for model in MODELS)] for key, title in keys.items())
    return table(["", *(f"`{model}`" for model in MODELS)], rows)


def confidence() -> str:
    curves = [results(model)["coverage"] for model in ENGLISH]
    rows = (
        [
            curves[0][i]["confidence"],
            *(c[i][key] for c in curves for key in ("coverage", "accuracy")),
        ]
        for i in (0, 10, 14, 16, 18)
    )
    header = [f"`{m}`, {word}" for m in ENGLISH for word in ("answered", "right")]
    return table(["`min_confidence`", *header], rows)


def ablation(config: str) -> str:
    variants = srsly.read_yaml("benchmarks/variants.yml")[config]
    rows = [
        [variant["title"], weight, *results(f"ablation-{config}")[name][str(weight)].values()]
        for name, variant in variants.items()
        for weight in variant.get("shown", [0.5])
    ]
    return table(["Variant", "Prior", "SE07", "Held out", "Non-first", "Unseen"], rows)


def genres() -> str:
    measured = results("genres")
    header = ["Genre", "Targets", *(f"`{model}`" for model in list(measured["all"])[1:])]
    return table(header, ([genre, *row.values()] for genre, row in measured.items()))


def development() -> str:
    measured = results("development")
    header = ["", *next(iter(measured.values()))]
    return table(header, ([name, *row.values()] for name, row in measured.items()))


def speed() -> str:
    systems = results("speed")["systems"]
    stock = systems["stock transformer"]["words_per_second"]
    rows = (
        [
            name,
            row["words"],
            round(row["words_per_second"]),
            f"{row['words_per_second'] / stock:.2f}",
            *(row[key] for key in ("latency_ms", "peak_mb", "start_up_s")),
        ]
        for name, row in systems.items()
    )
    header = [
        "System",
        "Words",
        "Words/s",
        "Against stock",
        "Latency, ms",
        "Peak MB",
        "Start-up, s",
    ]
    return table(header, rows)


def headline() -> str:
    systems, rows = results("speed")["systems"], []
    for model in MODELS:
        scores, rate = results(model)["subsets"]["all"], systems[model]["words_per_second"]
        ratio = rate / systems["stock transformer"]["words_per_second"]
        rows.append(
            [f"`{model}`", scores["marked"], scores["raw"], round(rate), f"{ratio:.1f} times"]
        )
    header = ["Model", "F1, marked targets", "Right in raw text", "Words/s"]
    return table([*header, "Against spaCy's stock BERT alone"], rows)


def peak() -> str:
    measured = results("speed")
    rows = [
        [f"{kind} peak, billions of operations a second", x]
        for kind, x in measured["peak_gops"].items()
    ]
    for model in ("en", "en-fast"):
        share = measured["systems"][model]["share_of_int8_peak"]
        rows.append([f"`{model}`, share of the int8 peak", f"{share:.0%}"])
    return table(["Matrix products", ""], rows)


def tables() -> dict[str, str]:
    scale = ([name, *row.values()] for name, row in results("scale").items())
    precision = (
        [name, *(results(file)["subsets"]["all"][key] for key in ("marked", "raw"))]
        for name, file in (("int8", "en"), ("float32", "en-float32"))
    )
    return {
        "headline": headline(),
        "marked": accuracy("marked"),
        "raw": accuracy("raw"),
        "lexelts": by_model(raw_right_lexelt="Targets that get the right lexelt"),
        "calibration": by_model(
            calibration_error="All targets", calibration_error_polysemous="Polysemous targets"
        ),
        "genres": genres(),
        "development": development(),
        "confidence": confidence(),
        "ablation": ablation("en"),
        "ablation-fast": ablation("en-fast"),
        "speed": speed(),
        "peak": peak(),
        "precision": table(["`en` on ALL", "Marked", "Raw text"], precision),
        "scale": table(["Run", "Seconds", "Peak MB"], scale),
    }


def plot_coverage() -> None:
    plot = axes("Coverage: targets in raw text that get a sense (%)", "Accuracy on those (%)")
    for model in ENGLISH:
        curve = results(model)["coverage"]
        plot.plot([p["coverage"] for p in curve], [p["accuracy"] for p in curve], ".-", label=model)
    for point in results("en")["coverage"][10::2]:
        place = point["coverage"], point["accuracy"]
        plot.annotate(str(point["confidence"]), place, (5, 4), textcoords="offset points")
    plot.legend()
    plot.figure.savefig("docs/images/coverage.png")


def plot_speed() -> None:
    plot = axes("Words per second on two cores", "F1 on ALL")
    speeds = {name: row["words_per_second"] for name, row in results("speed")["systems"].items()}
    points = [(m, speeds[m], results(m)["subsets"]["all"]["marked"], "C0") for m in MODELS]
    points.append(
        ("GlossBERT (its cost, simulated)", speeds["pass per candidate"], GLOSSBERT_F1, "C1")
    )
    for name, x, y, colour in points:
        plot.scatter(x, y, color=colour)
        plot.annotate(name, (x, y), (-4, 7), textcoords="offset points")
    plot.axvline(
        speeds["stock transformer"], color="grey", ls="--", label="stock transformer alone"
    )
    plot.set(xscale="log")
    plot.margins(0.15)
    plot.legend(loc="lower left")
    plot.figure.savefig("docs/images/speed.png")
