# SemEval-2013 Task 12, with WordNet 3.0's offsets as its answers, has no public address. Put its
# files in assets/multilingual; spacy_wsd/corpora/multilingual.py describes them.
semeval2013-multilingual.tar.xz:
  url: ""
  folder: multilingual
  keep: ["??.jsonl"]
  holds:
    - {files: "??.jsonl", marker: '"gold"', count: 4195}
