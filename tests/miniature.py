"""A miniature WordNet, SemCor, benchmark and BERT, in the real formats."""

import string
import zipfile

# part of speech, lexicographer file, lemmas with tag counts, gloss, index of the hypernym
SYNSETS = [
    ("n", 3, {"thing": 1}, "whatever there is", None),
    ("n", 17, {"bank": 9}, 'the side of a river; "the bank of the river"', 0),
    ("n", 14, {"bank": 5}, 'a firm that lends money; "a loan from the bank"', 0),
    ("n", 6, {"bank": 0}, "a row of machines", 0),
    ("n", 17, {"river": 3}, "a large stream", 0),
    ("n", 21, {"loan": 2}, "money that is lent", 0),
    ("n", 5, {"animal": 2}, "a creature that moves", 0),
    ("n", 5, {"dog": 4}, "an animal that barks", 6),
    ("n", 5, {"mouse": 2}, "a small rodent", 6),
    ("n", 6, {"mouse": 0}, "a device that moves a pointer", 0),
    ("n", 13, {"hot_dog": 1}, "a sausage in a roll", 0),
    ("n", 20, {"leaf": 1}, "the green part of a plant", 0),
    ("n", 9, {"plan": 1}, "what one means to do", 0),
    ("v", 40, {"give": 5}, "hand over", None),
    ("v", 40, {"give_up": 2}, "stop pursuing", None),
    ("v", 35, {"sit": 3}, "rest on a seat", None),
    ("v", 41, {"close": 3}, "end business for the day", None),
    ("v", 35, {"close": 2}, "move so as to cover an opening", None),
    ("a", 0, {"hot": 3}, "high in temperature", None),
    ("a", 0, {"good": 3}, "as one would wish", None),
    ("a", 0, {"better": 1}, "more good", None),
    ("a", 0, {"well-known": 1}, "known to many", None),
    ("r", 2, {"not": 3}, "the opposite holds", None),
]
FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
EXCEPTIONS = {"n": "leaves leaf\nmice mouse\n", "v": "gave give\nsat sit\n", "a": "better good\n"}
RIVERSIDE, LENDER, ROW = "bank%1:17:00::", "bank%1:14:00::", "bank%1:06:00::"

# A word is text, text/sense key, or a Name.
SENTENCES = [
    f"she sat/sit%2:35:00:: on the bank/{RIVERSIDE} of the river/river%1:17:00:: .",
    f"the bank/{LENDER} gave/give%2:40:00:: her a loan/loan%1:21:00:: .",
    "she gave/give_up%2:40:00:: the plan/plan%1:09:00:: up .",
    "Bank had a good/good%3:00:00:: hot_dog/hot_dog%1:13:00:: .",
    f"a hot/hot%3:00:00:: dog/dog%1:05:00:: is by the river/river%1:17:00:: bank/{RIVERSIDE} .",
    f"her bank/{LENDER} closed/close%2:41:00:: .",
]


def _words(sentence):
    for word in sentence.split():
        text, _, key = word.partition("/")
        yield (text, *key.partition("%")[::2])


def wordnet_files():
    header = "  1 WordNet 0.1 Copyright 2026 by nobody\n"
    files = {f"data.{name}": header for name in FILES.values()}
    offsets, senses = [], {}
    for pos, lexfile, lemmas, gloss, parent in SYNSETS:
        offsets.append(f"{len(files[f'data.{FILES[pos]}']):08}")
        words = " ".join(f"{lemma} 0" for lemma in lemmas)
        links = "000" if parent is None else f"001 @ {offsets[parent]} n 0000"
        line = f"{offsets[-1]} {lexfile:02} {pos} {len(lemmas):02} {words} {links} | {gloss}\n"
        files[f"data.{FILES[pos]}"] += line
        for lemma, count in lemmas.items():
            key = f"{lemma}%{'nvar'.index(pos) + 1}:{lexfile:02}:00::"
            senses.setdefault((lemma, pos), []).append((key, offsets[-1], count))
    files["index.sense"] = "".join(
        f"{key} {offset} {rank} {count}\n"
        for _, rows in sorted(senses.items())
        for rank, (key, offset, count) in enumerate(rows, 1)
    )
    for pos, name in FILES.items():
        files[f"{name}.exc"] = EXCEPTIONS.get(pos, "")
        files[f"index.{name}"] = "".join(
            f"{lemma} {pos} {len(rows)} 0 {len(rows)} 0 {' '.join(row[1] for row in rows)}\n"
            for (lemma, its_pos), rows in sorted(senses.items())
            if its_pos == pos
        )
    from spacy_wsd.layers.sense_features import SUPERSENSES

    files["lexnames"] = "".join(f"{i:02} {name} 1\n" for i, name in enumerate(SUPERSENSES))
    return files


def semcor_file():
    def element(text, lemma, rest):
        if lemma:
            return f'<wf cmd="done" lemma="{lemma}" lexsn="{rest}">{text}</wf>'
        if text.istitle():
            return f'<wf cmd="done" lemma="person" lexsn="1:03:00::" pn="person">{text}</wf>'
        return f'<wf cmd="ignore">{text}</wf>' if text.isalpha() else f"<punc>{text}</punc>"

    body = "\n".join(f"<s>{''.join(element(*w) for w in _words(s))}</s>" for s in SENTENCES)
    return f"<contextfile><context><p>\n{body}\n</p></context></contextfile>"


def benchmark_files(name):
    xml, key = [], []
    for i, sentence in enumerate(SENTENCES):
        xml.append("<sentence>")
        for j, (text, lemma, rest) in enumerate(_words(sentence)):
            if not lemma:
                xml.append(f"<wf>{text}</wf>")
                continue
            pos, number = ["NOUN", "VERB", "ADJ"][int(rest[0]) - 1], f"mini.d0.s{i}.t{j}"
            shown = text.replace("_", " ")
            xml.append(f'<instance id="{number}" lemma="{lemma}" pos="{pos}">{shown}</instance>')
            key.append(f"{number} {lemma}%{rest}\n")
        xml.append("</sentence>")
    corpus = "\n".join(['<corpus><text id="d0">', *xml, "</text></corpus>"])
    return {f"{name}.data.xml": corpus, f"{name}.gold.key.txt": "".join(key)}


def masc_files():
    """Two documents of the development part, one of which is SemCor's, and one for training."""
    words, keys = ['<word text="/" break_level="NO_BREAK"/><word text="x"/>'], []
    for sentence in SENTENCES:
        for j, (text, lemma, rest) in enumerate(_words(sentence)):
            tag = ""
            if lemma:
                pos = ["NOUN", "VERB", "ADJ"][int(rest[0]) - 1]
                tag = f'lemma="{lemma}" pos="{pos}" sense="/dictionary/{len(keys)}"'
                keys.append(f"/dictionary/{len(keys)}\t{lemma}%{rest},other%1:03:00::\n")
            level = "SPACE_BREAK" if j else "SENTENCE_BREAK"
            words.append(f'<word text="{text}" {tag} break_level="{level}"/>')
    document = f'<SimpleWsdDoc name="/x">{"".join(words)}</SimpleWsdDoc>'
    return dict.fromkeys(["blog5.xml", "br-a04.xml", "mail2.xml"], document) | {
        "manual_map.txt": "".join(keys)
    }


def write_files(folder, files):
    folder.mkdir(parents=True, exist_ok=True, mode=0o755)
    for name, content in files.items():
        (folder / name).write_text(content)
        (folder / name).chmod(0o644)
    return folder


def write_zip(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(f"some/folder/{name}", content)


def write_bert(folder, seed):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    words = sorted({part for s in SENTENCES for w in _words(s) for part in w[0].split("_")})
    letters = string.ascii_letters + string.digits + string.punctuation
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, *letters]
    pieces = list(dict.fromkeys([*pieces, *(f"##{letter}" for letter in letters)]))
    vocab = {piece: i for i, piece in enumerate(pieces)}
    BertTokenizer(vocab=vocab, do_lower_case=False).save_pretrained(folder)
    torch.manual_seed(seed)
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=3,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=130,
        initializer_range=0.2,
    )
    BertModel(config).save_pretrained(folder)
    return str(folder)
