"""The box to ask in, and what comes back besides cards."""
