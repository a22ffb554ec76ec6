# Ascending order.
belongs_after: orders:greater
items: [3, 1, 4, 5, 2, 9, 2, 6]
