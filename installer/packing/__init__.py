"""The steps of `installer/build.py` and `installer/trial.py`."""
