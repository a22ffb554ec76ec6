# The classic roulette GA, with no guide: a baseline to compare with.
extends: ../config/problem.yaml
seed: 1
budget: 200
objective: {train: 1, validation: 1}
search:
  population: 8
  selection: {kind: roulette}
  crossover: {kind: blend}
  mutation: {kind: proportional}
  survival: {kind: generational}
  guide: none
