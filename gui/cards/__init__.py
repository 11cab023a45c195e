"""The results on the right: a card for each request."""
