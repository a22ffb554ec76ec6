# Split 50 points into at most 5 tight clusters. The search sees only each partition's score.
seed: 1
budget: 5000
space: {kind: partition, size: 50, pieces: 5}
evaluator: {kind: function, function: "clusters:tightness"}
objective: {goal: maximise}
