# What `spacy project run fetch` downloads. Mirrors repack these archives, so each is verified by
# what it holds: of the files that match a pattern, how often a marker occurs in them.
wordnet.zip:
  url: https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/wordnet.zip
  folder: nltk_data/corpora/wordnet
  holds:
    - {files: index.sense, marker: "%", count: 206941}
    - {files: data.*, marker: " | ", count: 117659}
semcor.zip:
  url: https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/semcor.zip
  folder: semcor
  holds:
    - {files: br-*.xml, marker: "</contextfile>", count: 352}
    - {files: br-*.xml, marker: "</s>", count: 37176}
WSD_Unified_Evaluation_Datasets.zip:
  url: http://lcl.uniroma1.it/wsdeval/data/WSD_Unified_Evaluation_Datasets.zip
  folder: evaluation
  holds:
    - {files: ALL.data.xml, marker: "</instance>", count: 7253}
    - {files: semeval2007.data.xml, marker: "</instance>", count: 455}
    - {files: "se*.data.xml", marker: "</instance>", count: 7253}
masc-noad.tar.xz:
  url: https://github.com/google-research-datasets/word_sense_disambigation_corpora/archive/refs/heads/master.zip
  folder: masc
  keep: ["*.xml", manual_map.txt, license.txt]
  holds:
    - {files: manual_map.txt, marker: "/dictionary/", count: 18932}
