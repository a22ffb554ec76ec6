# The classic roulette GA's selection and crossover, with a model that chooses among its children.
extends: sbx.yaml
search:
  population: 8
  selection: {kind: roulette}
  crossover: {kind: blend}
  guide: screen
