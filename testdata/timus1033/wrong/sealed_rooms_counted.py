"""Counts every wall beside an empty cell, whether or not a visitor can get there."""

rows = [input() for _ in range(int(input()))]
lines = [f"#{''.join(line)}#" for line in [*rows, *zip(*rows)]]
print(9 * (sum(line.count(".#") + line.count("#.") for line in lines) - 4))
