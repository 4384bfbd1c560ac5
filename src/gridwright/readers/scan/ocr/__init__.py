"""From the pictures of phrases to words."""
