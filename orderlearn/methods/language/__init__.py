"""Language-driven ordering: ranks as sentences to a vision-language model (the supplement)."""
