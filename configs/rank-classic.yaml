# The classic rank GA, with no guide: a baseline to compare with.
extends: ../config/problem.yaml
seed: 1
budget: 200
objective: {train: 1, validation: 1}
search:
  population: 10
  selection: {kind: rank, pool: 5, pressure: 1}
  crossover: {kind: sbx, eta: 3}
  mutation: {kind: multiplicative}
  survival: {kind: elitist, parents: 5}
  guide: none
