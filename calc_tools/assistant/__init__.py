"""Words to requests: the built-in interpreter, the model agent and its number guard."""
