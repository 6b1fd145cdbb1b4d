# As in sources.yml. The open wordnets are fetched by `spacy-wsd concepts build` itself.
wikipedia/enwik8.gz:
  url: http://mattmahoney.net/dc/enwik8.zip
  folder: wikipedia
  holds:
    - {files: enwik8, marker: "</page>", count: 12346}
semeval2017-task2.zip:
  url: http://alt.qcri.org/semeval2017/task2/data/uploads/semeval2017-task2.zip
  folder: similarity
  keep: ["*.data.txt", "*.gold.txt"]
  holds:
    - {files: "??.test.data.txt", marker: "\t", count: 2500}
