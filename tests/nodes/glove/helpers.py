from overhand import Context
from overhand.testing import Bench

GLOVE = """
nodes:
  p5: {use: simulated_glove, params: {script: none}}
  filter: {use: glove_filter}
"""


def glove_graph(folder, *nodes, seed=0, set=()):
    """The simulated glove and the filter, and more nodes, each named after its type."""
    path = folder / "graph.yaml"
    path.write_text(GLOVE + "".join(f"  {name}: {{use: {name}}}\n" for name in nodes))
    return Bench.of_graph(str(path), Context(seed, folder), set=set)


def perform(bench, steps):
    bench.node("p5").perform(steps)
    bench.advance(sum(step.seconds for step in steps))
