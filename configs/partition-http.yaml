# Maximise a service that answers GET URL?partition=[0, 1, 2] with one number. Run it with
#   --url URL --set space.size=ITEMS --set space.pieces=MOST
seed: 1
budget: 5000
space: {kind: partition}
evaluator: {kind: http, method: GET, parameter: partition}
objective: {goal: maximise}
