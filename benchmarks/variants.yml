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
    title: "**`en-frozen`**: LW, contrast 0.1, sense dropout 0.2, 4 epochs at rate 0.0005"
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
    title: "**`en-fast-frozen`**: layer weighting"
  distilled:
    title: Layers 3-4 beside 5-6, half of the loss from `en-frozen`'s probabilities
    teacher: 0.5
    model: {mix: *side}
