"""A language model chooses the tools, and guards keep its own numbers out. docs/models.md describes the parts."""
