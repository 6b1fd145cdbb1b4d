title: spacy-wsd
description: >
  Trains, evaluates and packages a word sense disambiguation pipeline. `--vars.model` names a file
  in configs/, as in `spacy project run all . --vars.model en-fast`.

vars:
  model: en
  gpu_id: -1
  start: training/exported/en
  teacher: en-large
  topic: 2
  prior: 0.35
  semcor: >-
    --train corpus/semcor-train.spacy --train corpus/semcor-heldout.spacy --dev corpus/semeval2007.spacy
    --test corpus/ALL.spacy --inventory corpus/wordnet.inventory --max-epochs 3
  senseval2: --train assets/senseval2/eng-lex-sample.training.xml --test assets/senseval2/eng-lex-samp.evaluation.xml
  senseval3: --train assets/senseval3/EnglishLS.train --test assets/senseval3/EnglishLS.test
  chinese_bert: google-bert/bert-base-chinese
  ontonotes: assets/ontonotes
  word_vectors: en_core_web_md

directories: [assets, corpus, training, results, packages]

workflows:
  all: [fetch, convert, encode, train, export, evaluate, package]
  today: [fetch, convert, word-corpora, words, evaluate]
  # These need `--vars.model`: en-large; en or en-fast; xx.
  large: [fetch, fetch-glosses, convert, word-corpora, encode, train, export, head, evaluate]
  tuned: [fetch, fetch-glosses, convert, word-corpora, teach, tune, evaluate]
  multilingual: [fetch, fetch-glosses, convert, word-corpora, teach, encode, train, export, bridge, evaluate]
  paper: [fetch, convert, all-words, lexical-sample, tables]

commands:
  - name: fetch
    help: Download and verify WordNet, SemCor, MASC and the evaluation sets. SPACY_WSD_MIRROR is tried first.
    script:
      - python -m spacy_wsd.workflow fetch assets/sources.yml assets

  - name: fetch-glosses
    help: Download Princeton's tagged glosses and the Parallel Meaning Bank.
    script:
      - python -m spacy_wsd.workflow fetch assets/glosses.yml assets

  - name: convert
    help: Write the inventory and the .spacy corpora.
    script:
      - python -m spacy_wsd.workflow convert assets corpus
    deps: [assets]
    outputs: [corpus]

  - name: encode
    help: Run the frozen encoder over the corpora, into cache/. It resumes where it stopped.
    script:
      - python -m spacy_wsd.workflow encode configs/${vars.model}.cfg --gpu-id ${vars.gpu_id}
    deps: ["configs/${vars.model}.cfg", corpus]

  - name: train
    help: Train on the cached features, and keep the checkpoint that is best on SE07.
    script:
      - python -m spacy train configs/${vars.model}.cfg --output training/${vars.model} --gpu-id ${vars.gpu_id}
    deps: ["configs/${vars.model}.cfg", corpus]
    outputs: ["training/${vars.model}/model-best"]

  - name: export
    help: Calibrate on SE07 and MASC, and write the model in the compact form that ships.
    script:
      - >-
        python -m spacy_wsd.workflow export training/${vars.model}/model-best corpus/semeval2007.spacy
        training/exported/${vars.model} --fit corpus/masc-dev.spacy
    deps: ["training/${vars.model}/model-best"]
    outputs: ["training/exported/${vars.model}"]

  - name: bridge
    help: Fit what carries an exported multilingual model over to other languages. You supply SemEval-2013's files.
    script:
      - python -m spacy_wsd.workflow fetch assets/multilingual.yml assets
      - >-
        python -m spacy_wsd.workflow bridge training/exported/${vars.model} corpus/semcor-dense.spacy
        assets/multilingual training/bridged/${vars.model}

  - name: word-corpora
    help: Write the corpora that teach a suggester today's text. It needs `spacy download en_core_web_sm`.
    script:
      - python -m spacy_wsd.workflow fetch assets/words.yml assets
      - python -m spacy_wsd.workflow words assets corpus

  - name: words
    help: Teach the suggester of the model in `--vars.start` today's text, and export the result.
    script:
      - >-
        python -m spacy train configs/${vars.model}-words.cfg --output training/${vars.model}-words
        --paths.start "${vars.start}" --gpu-id ${vars.gpu_id}
      - >-
        python -m spacy_wsd.workflow export training/${vars.model}-words/model-last corpus/semeval2007.spacy
        training/exported/${vars.model} --fit corpus/masc-dev.spacy

  - name: teach
    help: Label MASC's training part and paragraphs of Wikipedia with the probabilities of `--vars.teacher`.
    script:
      - python -m spacy_wsd.workflow teach "${vars.teacher}" corpus/masc-train.spacy corpus/taught-masc.spacy --gpu-id ${vars.gpu_id}
      - python -m spacy_wsd.workflow teach "${vars.teacher}" corpus/words-wikipedia.spacy corpus/taught-wikipedia.spacy --gpu-id ${vars.gpu_id}
      - python -m spacy_wsd.workflow teach "${vars.teacher}" corpus/words-encyclopedia.spacy corpus/taught-encyclopedia.spacy --gpu-id ${vars.gpu_id}
    outputs: [corpus/taught-masc.spacy, corpus/taught-wikipedia.spacy, corpus/taught-encyclopedia.spacy]

  - name: head
    help: Train the head of the exported en-large further, on what its tuned encoder makes of the text, and export the result.
    script:
      - >-
        python -m spacy train configs/${vars.model}-head.cfg --output training/${vars.model}-head
        --paths.start training/exported/${vars.model} --gpu-id ${vars.gpu_id}
      - >-
        python -m spacy_wsd.workflow export training/${vars.model}-head/model-last corpus/semeval2007.spacy
        training/exported/${vars.model} --fit corpus/masc-dev.spacy --topic ${vars.topic} --prior ${vars.prior}

  - name: tune
    help: Go on from a shipped frozen model, with its encoder and the teacher's corpora, and export the result.
    script:
      - python -m spacy train configs/${vars.model}-tuned.cfg --output training/${vars.model}-tuned --gpu-id ${vars.gpu_id}
      - >-
        python -m spacy_wsd.workflow export training/${vars.model}-tuned/model-last corpus/semeval2007.spacy
        training/exported/${vars.model} --fit corpus/masc-dev.spacy --topic ${vars.topic} --prior ${vars.prior}

  - name: evaluate
    help: Score the exported model on ALL, with marked targets and as raw text.
    script:
      - python -m spacy_wsd.workflow evaluate training/exported/${vars.model} corpus training/${vars.model}/scores.json --gpu-id ${vars.gpu_id}
    deps: ["training/exported/${vars.model}", corpus]
    outputs: ["training/${vars.model}/scores.json"]

  - name: package
    help: Build a wheel that holds the model and its encoder.
    script:
      - python -m spacy_wsd.workflow assemble training/exported/${vars.model} configs/${vars.model}.cfg training/${vars.model}/pipeline
      - python -m spacy package training/${vars.model}/pipeline packages --build wheel --force
    deps: ["training/exported/${vars.model}"]

  - name: ship
    help: Copy the exported model into spacy_wsd/pretrained.
    script:
      - python -m spacy_wsd.workflow ship training/exported/${vars.model}
      - python -m spacy_wsd.workflow ship-offsets assets
    deps: ["training/exported/${vars.model}"]

  - name: publish
    help: Score a shipped model on ALL, into results/, from where the manual's tables are made.
    script:
      - python -m spacy_wsd.workflow evaluate ${vars.model} corpus results/${vars.model}.json --gpu-id ${vars.gpu_id}

  - name: all-words
    help: The paper's all-words table, on SemCor.
    script:
      - python -m spacy_wsd.replication results/paper-all-words.json ${vars.semcor} --gpu-id ${vars.gpu_id}
      - python -m spacy_wsd.replication results/paper-all-words.json ${vars.semcor} --context 1sent --gpu-id ${vars.gpu_id}
    deps: [corpus]

  - name: lexical-sample
    help: The paper's Senseval-2 and Senseval-3 table.
    script:
      - python -m spacy_wsd.workflow fetch assets/lexical-sample.yml assets
      - python -m spacy_wsd.replication results/paper-senseval2.json ${vars.senseval2} --gpu-id ${vars.gpu_id}
      - python -m spacy_wsd.replication results/paper-senseval3.json ${vars.senseval3} --gpu-id ${vars.gpu_id}
      - python -m spacy_wsd.replication results/paper-senseval2.json ${vars.senseval2} --context 1sent --variants simple --gpu-id ${vars.gpu_id}
      - python -m spacy_wsd.replication results/paper-senseval3.json ${vars.senseval3} --context 1sent --variants simple --gpu-id ${vars.gpu_id}

  - name: chinese
    help: The five variants on SemEval-2007 Task 5, whose files you supply.
    script:
      - python -m spacy_wsd.workflow fetch assets/chinese.yml assets
      - >-
        python -m spacy_wsd.replication results/paper-task5.json --train assets/task5/Chinese_train_pos.xml
        --test assets/task5/Chinese_test_pos.xml --encoder ${vars.chinese_bert} --gpu-id ${vars.gpu_id}

  - name: chinese-pipeline
    help: Train and package a pipeline on Task 5, and score it on raw text.
    script:
      - python -m spacy_wsd.workflow fetch assets/chinese.yml assets
      - >-
        python -m spacy_wsd train assets/task5/Chinese_train_pos.xml --output training/zh
        --encoder ${vars.chinese_bert} --gpu-id ${vars.gpu_id}
      - >-
        python -m spacy_wsd.workflow evaluate-sample training/zh/model assets/task5/Chinese_test_pos.xml
        results/zh.json --gpu-id ${vars.gpu_id}

  - name: ontonotes
    help: The paper's Chinese table, by genre, from your own copy of OntoNotes in the CoNLL-2012 format.
    script:
      - >-
        python -m spacy_wsd.replication results/paper-ontonotes.json
        --train "${vars.ontonotes}/train/data/chinese" --dev "${vars.ontonotes}/development/data/chinese"
        --test "${vars.ontonotes}/test/data/chinese" --genres bc,bn,mz,nw --encoder ${vars.chinese_bert}
        --gpu-id ${vars.gpu_id}

  - name: concepts
    help: Build concept vectors from enwik8, and score them on SemEval-2017 Task 2.
    script:
      - python -m spacy_wsd.workflow fetch assets/concepts.yml assets
      - python -m spacy_wsd concepts build assets/wikipedia/enwik8 --output training/concepts
      - >-
        python -m spacy_wsd.workflow evaluate-similarity training/concepts assets/similarity
        results/similarity.json --word-vectors "${vars.word_vectors}"
      - python -m spacy_wsd.workflow evaluate-heuristics training/concepts results/heuristics.json
      - python benchmarks/concept_labels.py training/concepts

  - name: tables
    help: Make the manual's tables and plots from results/.
    script:
      - python scripts/figures
