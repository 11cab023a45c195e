"""All that needs Qt: the window, chart drawing and PDF."""
