"""The language model in the window: its settings, consent, live steps and trace."""
