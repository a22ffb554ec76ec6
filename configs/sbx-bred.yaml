# As sbx.yaml, but after the probes every query is a bred child: the model only chooses among them.
extends: sbx.yaml
search:
  guide: screen
