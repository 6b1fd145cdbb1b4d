# As in sources.yml. `url` may list several archives, and `keep` names the files to take from them.
senseval2-lexical-sample.tar.xz:
  url: >-
    http://www.hipposmond.com/senseval2/Results/senseval2-corpora.tgz
    http://www.d.umn.edu/~tpederse/Data/Sval2.keys.tar.gz
  folder: senseval2
  keep: [eng-lex-samp*.xml, key, Senseval2.key]
  holds:
    - {files: eng-lex-sample.training.xml, marker: "</instance>", count: 8611}
    - {files: eng-lex-samp.evaluation.xml, marker: "</instance>", count: 4328}
senseval3-lexical-sample.tar.xz:
  url: >-
    http://web.eecs.umich.edu/~mihalcea/senseval/senseval3/data/EnglishLS/EnglishLS.train.tar.gz
    http://web.eecs.umich.edu/~mihalcea/senseval/senseval3/data/EnglishLS/EnglishLS.test.tar.gz
  folder: senseval3
  keep: [EnglishLS.train, EnglishLS.test, EnglishLS.test.key]
  holds:
    - {files: EnglishLS.train, marker: "</instance>", count: 7860}
    - {files: EnglishLS.test, marker: "</instance>", count: 3944}
    - {files: EnglishLS.test.key, marker: ".bnc.", count: 3944}
