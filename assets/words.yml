# As in sources.yml: the text that a tagger labels for the suggester.
wikipedia/enwik8.gz:
  url: http://mattmahoney.net/dc/enwik8.zip
  folder: wikipedia
  holds:
    - {files: enwik8, marker: "</page>", count: 12346}
