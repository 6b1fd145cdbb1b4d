# Other people's figures, for the tables to show beside ours.

# Hadiwinoto, Ng and Gan 2019.
all-words: # SE07, SE2, SE3, SE13, SE15, and the mean of the last four.
  most frequent sense: [54.5, 65.6, 66.0, 63.8, 67.1, 65.6]
  1nn, 1sent: [64.0, 73.0, 69.7, 67.8, 73.3, 71.0]
  1nn, 1sent+1sur: [63.3, 73.8, 71.6, 69.2, 74.4, 72.3]
  simple, 1sent: [67.0, 75.0, 71.6, 69.7, 74.4, 72.7]
  simple, 1sent+1sur: [69.3, 75.9, 73.4, 70.4, 75.1, 73.7]
  lw, 1sent: [66.7, 75.0, 71.6, 69.9, 74.2, 72.7]
  lw, 1sent+1sur: [69.0, 76.4, 74.0, 70.1, 75.0, 73.9]
  glu, 1sent: [64.9, 74.1, 71.6, 69.8, 74.3, 72.5]
  glu, 1sent+1sur: [68.1, 75.5, 73.6, 71.1, 76.2, 74.1]
  glu-lw, 1sent: [65.7, 74.0, 70.9, 68.8, 73.6, 71.8]
  glu-lw, 1sent+1sur: [68.5, 75.5, 73.4, 71.0, 76.2, 74.0]
lexical-sample: # Senseval-2 and Senseval-3.
  1nn, 1sent: [67.7, 72.7]
  1nn, 1sent+1sur: [71.5, 75.7]
  simple, 1sent: [73.3, 78.6]
  simple, 1sent+1sur: [76.9, 80.0]
  lw, 1sent+1sur: [76.7, 80.0]
  glu, 1sent+1sur: [75.1, 79.4]
  glu-lw, 1sent+1sur: [74.2, 79.8]
ontonotes: # BC, BN, MZ, NW, and all of them.
  1nn, 1sent+1sur: [81.7, 88.5, 85.1, 93.3, 87.1]
  simple, 1sent+1sur: [84.6, 90.4, 88.9, 93.9, 89.5]
  lw, 1sent+1sur: [84.7, 90.3, 88.8, 94.0, 89.5]
  glu, 1sent+1sur: [84.6, 90.0, 88.3, 93.3, 89.0]
  glu-lw, 1sent+1sur: [84.6, 90.2, 88.2, 93.4, 89.2]

# SemEval-2017 Task 2. The SEW rows are from Delli Bovi and Raganato 2017.
monolingual: # en, de, es, it, fa, and the global score.
  SEW, explicit: [.64, .52, .63, .66, .53, .615]
  SEW-EMBED, word2vec: [.57, .45, .62, .57, .39, .552]
  SEW-EMBED, NASARI: [.59, .42, .62, .59, .34, null]
  Luminoso, the winner: [.79, .70, .74, .74, .50, .743]
cross-lingual: # The ten sets, from de-es to it-fa, and the global score.
  SEW, explicit: [.59, .56, .61, .60, .61, .61, .68, .62, .66, .62, .63]
  SEW-EMBED, word2vec: [.53, .43, .52, .51, .59, .48, .59, .52, .60, .49, .558]
  SEW-EMBED, NASARI: [.51, .39, .51, .50, .61, .46, .62, .48, .61, .47, null]
  Luminoso, the winner: [null, null, null, null, null, null, null, null, null, null, .754]
