"""What a concept's vector is, and which concepts a word can mean."""
