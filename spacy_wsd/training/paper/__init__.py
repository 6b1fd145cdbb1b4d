"""The experiments of Hadiwinoto, Ng and Gan 2019, on cached features."""
