"""The verified tools: one module for each analysis, and the engine that runs them."""
