# Even numbers before odd ones. With only two groups, one pass over the list is enough.
score: orders:is_odd
groups: 2
items: [7, 4, 9, 3, 2, 8, 5, 6]
