title: spacy-wsd
description: >
  Trains, evaluates and packages a word sense disambiguation pipeline. `--vars.model` names a file
  in configs/, as in `spacy project run all . --vars.model en-fast`.

vars:
  model: en
  gpu_id: -1

directories: [assets, corpus, training, results, packages]

workflows:
  all: [fetch, convert, encode, train, export, evaluate, package]

commands:
  - name: fetch
    help: Download and verify WordNet, SemCor and the evaluation sets. SPACY_WSD_MIRROR is tried first.
    script:
      - python -m spacy_wsd.workflow fetch assets/sources.yml assets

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
    help: Calibrate on SE07, and write the model in the compact form that ships.
    script:
      - python -m spacy_wsd.workflow export training/${vars.model}/model-best corpus/semeval2007.spacy training/exported/${vars.model}
    deps: ["training/${vars.model}/model-best"]
    outputs: ["training/exported/${vars.model}"]

  - name: evaluate
    help: Score the exported model on ALL, with marked targets and as raw text.
    script:
      - python -m spacy_wsd.workflow evaluate training/exported/${vars.model} corpus results/${vars.model}.json --gpu-id ${vars.gpu_id}
    deps: ["training/exported/${vars.model}", corpus]
    outputs: ["results/${vars.model}.json"]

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
    deps: ["training/exported/${vars.model}"]
