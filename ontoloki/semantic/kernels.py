"""The compiled loops behind the measures. Sparse rows arrive as `starts` and `columns`."""

import numpy as np
from numpy.typing import NDArray

from ontoloki.numeric.compiled import compiled
from ontoloki.semantic.measure import Items, Scores

BIT_MODULUS = 67
"""Each power of two that fits a word leaves another remainder."""


@compiled
def cheapest_climbs(
    downward: Items,
    link_starts: Items,
    link_targets: Items,
    link_costs: Scores,
    starts: Items,
    columns: Items,
    costs: Scores,
) -> None:
    """Fill `costs`, beside each node's ancestors, with the least cost of climbing there."""
    least = np.empty(len(downward))
    for node in downward:
        for cell in range(starts[node], starts[node + 1]):
            least[columns[cell]] = np.inf
        least[node] = 0.0
        for link in range(link_starts[node], link_starts[node + 1]):
            parent = link_targets[link]
            for cell in range(starts[parent], starts[parent + 1]):
                least[columns[cell]] = min(least[columns[cell]], costs[cell] + link_costs[link])
        for cell in range(starts[node], starts[node + 1]):
            costs[cell] = least[columns[cell]]


@compiled
def meet_pairs(
    starts: Items,
    columns: Items,
    climbs: Scores,
    worth: Scores,
    summits: NDArray[np.int64],
    summit_worth: Scores,
    first: Items,
    second: Items,
) -> Scores:
    """For each pair, the most that a shared ancestor is worth, less both climbs to it."""
    scores = np.empty(len(first))
    offered = np.full(len(worth), -np.inf)
    held = -1
    for pair in range(len(first)):
        if not summits[first[pair], 1] & summits[second[pair], 1]:
            shared = summits[first[pair], 0] & summits[second[pair], 0]
            scores[pair] = summit_worth[(shared & -shared) % BIT_MODULUS]
            continue
        if first[pair] != held:
            if held >= 0:
                for cell in range(starts[held], starts[held + 1]):
                    offered[columns[cell]] = -np.inf
            held = first[pair]
            for cell in range(starts[held], starts[held + 1]):
                offered[columns[cell]] = worth[columns[cell]] - climbs[cell]
        best = -np.inf
        for cell in range(starts[second[pair]], starts[second[pair] + 1]):
            best = max(best, offered[columns[cell]] - climbs[cell])
        scores[pair] = best
    return scores


@compiled
def meet_lanes(
    starts: Items,
    columns: Items,
    climbs: Scores,
    worth: Scores,
    slots: Items,
    lane_starts: Items,
    lane_nodes: Items,
    children: Items,
    parents: Items,
    step: float,
    table: Scores,
) -> None:
    """The same for every node that has a slot (a row of `table`) against each lane's nodes.

    Each lane offers its ancestors, and the best offers flow down the links, all lanes at once.
    """
    table[:] = -np.inf
    lanes = len(lane_starts) - 1
    for lane in range(lanes):
        for node in lane_nodes[lane_starts[lane] : lane_starts[lane + 1]]:
            for cell in range(starts[node], starts[node + 1]):
                slot = slots[columns[cell]]
                if slot >= 0:
                    table[slot, lane] = max(table[slot, lane], worth[columns[cell]] - climbs[cell])
    for link in range(len(children)):
        below, above = table[children[link]], table[parents[link]]
        for lane in range(lanes):
            offer = above[lane] - step
            below[lane] = offer if offer > below[lane] else below[lane]


@compiled
def shared_pairs(
    starts: Items, columns: Items, weights: Scores, width: int, first: Items, second: Items
) -> Scores:
    """For each pair, the weights that both rows give to the columns they share, summed."""
    scores = np.empty(len(first))
    held = np.zeros(width)
    for pair in range(len(first)):
        for cell in range(starts[first[pair]], starts[first[pair] + 1]):
            held[columns[cell]] = weights[cell]
        total = 0.0
        for cell in range(starts[second[pair]], starts[second[pair] + 1]):
            if held[columns[cell]]:
                total += held[columns[cell]] + weights[cell]
        scores[pair] = total
        for cell in range(starts[first[pair]], starts[first[pair] + 1]):
            held[columns[cell]] = 0.0
    return scores


@compiled
def pour(source: Scores, taken: Items, target: Scores, given: Items, keep_best: bool) -> None:
    """Add each taken row of `source` to its given row of `target`, or keep the greater."""
    for move in range(len(taken)):
        new, old = source[taken[move]], target[given[move]]
        if keep_best:
            for lane in range(len(new)):
                old[lane] = new[lane] if new[lane] > old[lane] else old[lane]
        else:
            for lane in range(len(new)):
                old[lane] += new[lane]


@compiled
def cross(
    starts: Items, columns: Items, first: Items, second: Items, left: Items, right: Items
) -> None:
    """Fill `left` and `right` with each pair of sets' pairs of classes, row after row."""
    cell = 0
    for pair in range(len(first)):
        for one in columns[starts[first[pair]] : starts[first[pair] + 1]]:
            for other in columns[starts[second[pair]] : starts[second[pair] + 1]]:
                left[cell], right[cell] = one, other
                cell += 1


@compiled
def best_match_totals(cells: Scores, heights: Items, widths: Items) -> Scores:
    """The sums of the row maxima, then those of the column maxima, of consecutive matrices."""
    totals = np.empty((2, len(heights)))
    column_best = np.empty(len(cells))
    cell = 0
    for pair in range(len(heights)):
        column_best[: widths[pair]] = -np.inf
        row_total = column_total = 0.0
        for _ in range(heights[pair]):
            row_best = -np.inf
            for column in range(widths[pair]):
                if cells[cell] > row_best:
                    row_best = cells[cell]
                if cells[cell] > column_best[column]:
                    column_best[column] = cells[cell]
                cell += 1
            row_total += row_best
        for column in range(widths[pair]):
            column_total += column_best[column]
        totals[0, pair], totals[1, pair] = row_total, column_total
    return totals


@compiled
def keep_nearest(
    block: Scores, queries: Items, candidates: Items, items: NDArray[np.int32], scores: Scores
) -> None:
    """Merge a block into each query's list, which runs from best to worst, ties by item."""
    last = items.shape[1] - 1
    for row in range(len(queries)):
        for column in range(len(candidates)):
            score, item = block[row, column], candidates[column]
            if not score >= scores[row, last] or item == queries[row]:
                continue
            place = last + 1
            while place and (
                score > scores[row, place - 1]
                or (score == scores[row, place - 1] and item < items[row, place - 1])
            ):
                place -= 1
                if place < last:
                    scores[row, place + 1] = scores[row, place]
                    items[row, place + 1] = items[row, place]
            if place <= last:
                scores[row, place], items[row, place] = score, item
