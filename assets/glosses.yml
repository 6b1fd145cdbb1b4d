# As in sources.yml: what `xx` also learns from. Only the verbs and adverbs are used.
glosstag-verbs-adverbs.tar:
  url: https://wordnetcode.princeton.edu/glosstag-files/WordNet-3.0-glosstag.zip
  folder: glosstag
  keep: ["verb.xml*", "adv.xml*"]
  holds: []
