# The shortest round trip. Needs the tsp extra. For a TSPLIB file: --set space.file=FILE
seed: 1
seconds: 10
budget: null
space:
  kind: tour
  cities: 1000 # scattered at random, unless there is a file
  groups: 8 # k-means groups, which evolve in parallel and merge in pairs
  merged_by: 3 # the generation in which one is left
  random_share: 0 # of a seed's cities; the rest go by nearest neighbour
evaluator: {kind: tour-length}
search:
  population: 4
  selection: {kind: tournament, size: 2}
