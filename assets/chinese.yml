# SemEval-2007 Task 5 has no stable address. Put the files under `keep` in assets/task5.
semeval2007-task5-chinese.tar.xz:
  url: ""
  folder: task5
  keep: [Chinese_train_pos.xml, Chinese_test_pos.xml, ChineseLS.test.key]
  holds:
    - {files: Chinese_train_pos.xml, marker: "</instance>", count: 2686}
    - {files: Chinese_test_pos.xml, marker: "</instance>", count: 935}
