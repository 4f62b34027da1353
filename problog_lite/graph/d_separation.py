"""D-separation in linear time, by Shachter's Bayes-Ball algorithm (1998)."""

from collections.abc import Iterable

from problog_lite.graph.dag import Graph


def d_separated(graph: Graph, xs: Iterable[str], ys: Iterable[str], given: Iterable[str]) -> bool:
    """Whether `given` blocks every path from `xs` to `ys`. The three must be disjoint.

    A ball starts at `xs`. An unobserved node passes it on to its children and, if it came from a
    child, to its parents too. An observed node only bounces a ball from a parent back to its
    parents. The sets are d-separated if the ball never reaches `ys`.

    >>> alarm = Graph({"Burglary": {}, "Quake": {}, "Alarm": dict.fromkeys(["Burglary", "Quake"])})
    >>> d_separated(alarm, ["Burglary"], ["Quake"], given=[])
    True
    >>> d_separated(alarm, ["Burglary"], ["Quake"], given=["Alarm"])
    False
    """
    parents, children = graph.parents, graph.children
    goals, observed = set(ys), set(given)
    sent_up, sent_down = set[str](), set[str]()
    from_child, from_parent = list(xs), list[str]()
    while from_child or from_parent:
        if from_child:
            node = from_child.pop()
            goes_up = node not in observed
        else:
            node = from_parent.pop()
            goes_up = node in observed
        if node in goals:
            return False
        if goes_up and node not in sent_up:
            sent_up.add(node)
            from_child += parents[node]
        if node not in observed and node not in sent_down:
            sent_down.add(node)
            from_parent += children[node]
    return True
