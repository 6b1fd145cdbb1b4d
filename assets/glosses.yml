# As in sources.yml: what the tuned models also learn from. Of the glosses, only verbs and adverbs.
glosstag-verbs-adverbs.tar:
  url: https://wordnetcode.princeton.edu/glosstag-files/WordNet-3.0-glosstag.zip
  folder: glosstag
  keep: ["verb.xml*", "adv.xml*"]
  holds: []

pmb-4.0.0-en-gold.tar.xz:
  url: >-
    https://raw.githubusercontent.com/RikVN/DRS_parsing/master/parsing/layer_data/4.0.0/en/gold/train.conll
    https://raw.githubusercontent.com/RikVN/DRS_parsing/master/parsing/layer_data/4.0.0/en/gold/dev.conll
  folder: pmb
  keep: ["*.conll"]
  holds:
    - {files: "*.conll", marker: "# newdoc id", count: 8837}
