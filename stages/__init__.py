"""One thin command per DVC stage. `dvc.yaml` gives each its name and paths."""
