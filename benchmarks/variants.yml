# For each config: variants, as changes to its model and its training. `shown` lists the prior
# weights that the manual's table has rows for.
en:
  base:
    title: "Base: mean of layers 9-12, 3 epochs at rate 0.001, no contrast or sense dropout"
    model: &base
      mix: {"@layers": spacy-wsd.LayerMeans.v1, groups: [[9, 10, 11, 12]]}
      head: {contrast: 0.0, sense_dropout: 0.0}
    training: &short
      max_steps: 2100
      optimizer: {learn_rate: {initial_rate: 0.001}}
  eight-layers:
    title: Base, mean of layers 5-12
    model:
      <<: *base
      mix: {"@layers": spacy-wsd.LayerMeans.v1, groups: [[5, 6, 7, 8, 9, 10, 11, 12]]}
    training: *short
  side-by-side:
    title: Base, layers 5-8, 9-10 and 11-12 side by side
    model:
      <<: *base
      mix: {"@layers": spacy-wsd.LayerMeans.v1, groups: [[5, 6, 7, 8], [9, 10], [11, 12]]}
    training: *short
  glu:
    title: Base, GLU
    model: {<<: *base, gate: {"@layers": spacy-wsd.GLU.v1}}
    training: *short
  contrast:
    title: Base, contrast 0.5
    model: {<<: *base, head: {contrast: 0.5, sense_dropout: 0.0}}
    training: *short
  dropout:
    title: Base, contrast 0.15, sense dropout 0.25, dropout 0.35
    model: {<<: *base, head: {contrast: 0.15, sense_dropout: 0.25}}
    training: {<<: *short, dropout: 0.35}
  lw:
    title: Base, layer weighting (LW)
    model: {head: {contrast: 0.0, sense_dropout: 0.0}}
    training: *short
  faster:
    title: LW, sense dropout 0.1, rate 0.002, weight decay 0.2
    model: {head: {contrast: 0.0, sense_dropout: 0.1}}
    training: {max_steps: 2100, optimizer: {L2: 0.2, learn_rate: {initial_rate: 0.002}}}
  longer:
    title: LW, contrast 0.1, sense dropout 0.1, 5 epochs
    model: {head: {sense_dropout: 0.1}}
    training: {<<: *short, max_steps: 3500}
  en:
    title: "**`en`**: LW, contrast 0.1, sense dropout 0.2, 4 epochs at rate 0.0005"
    shown: [0.0, 0.25, 0.5, 0.75, 1.0]
en-fast:
  own-table:
    title: Layers 3-4 beside 5-6, with a sense table of its own (14 MB more)
    own_table: true
    model: {mix: &side {"@layers": spacy-wsd.LayerMeans.v1, groups: [[3, 4], [5, 6]]}}
  side-by-side:
    title: Layers 3-4 beside 5-6
    model: {mix: *side}
  lw:
    title: "**`en-fast`**: layer weighting"
  distilled:
    title: Layers 3-4 beside 5-6, half of the loss from `en`'s probabilities
    teacher: 0.5
    model: {mix: *side}
# For benchmarks/tuning.py: changes to configs/en-fast-tuned.cfg, and the corpora to train on.
tuning:
  start: {title: "The frozen model, which has seen all of SemCor", steps: 0}
  semcor:
    title: The same, tuned further on the sample
  new-frozen:
    title: A new head, and the encoder left as it is
    config:
      initialize: &table {components: {bert_wsd: {sense_table: en}}}
      components:
        bert_wsd:
          pretrained: null
          model:
            <<: &new
              encoder: {"@architectures": spacy-wsd.Encoder.v1, name: sentence-transformers/all-MiniLM-L6-v2, revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41}
              mix: {"@layers": spacy-wsd.LayerWeighting.v1}
              head: {"@layers": spacy-wsd.GlossHead.v1, contrast: 0.5}
            adapters: {scale: 0.0}
  new:
    title: A new head, and adapters at scale 2
    config:
      initialize: *table
      components: {bert_wsd: {pretrained: null, model: *new}}
  new-quick:
    title: A new head, and adapters at scale 6
    config:
      initialize: *table
      components: {bert_wsd: {pretrained: null, model: {<<: *new, adapters: {scale: 6.0}}}}
