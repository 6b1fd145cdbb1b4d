"""SEW-EMBED (Delli Bovi and Raganato 2017): concept vectors from Wikipedia."""
