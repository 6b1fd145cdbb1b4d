"""Thinc layers: the layer mixes, the gate and the heads."""
