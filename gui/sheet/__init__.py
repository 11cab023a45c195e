"""How a sheet was read, shown on its own cells, with the controls to correct it."""
