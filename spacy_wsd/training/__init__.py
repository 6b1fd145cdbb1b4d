"""What only training needs: examples, the feature cache, the trainer and the export."""
