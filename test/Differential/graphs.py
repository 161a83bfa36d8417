"""Random control-flow graphs, each from one seed, and what they compute.

A graph is either a program of loops, switches and jumps, or has arbitrary edges.
Its blocks update variables, store to memory and ask which lanes run together.
Two lanes are together in a block if they are in the same iteration of each loop
around it. Cycles with several entries have no iterations, so nothing asks there.
"""

import random
from collections import Counter, defaultdict
from dataclasses import dataclass, field

MASK = 2**32 - 1
MULTIPLIER = 2654435761
VARIABLES = 3
CELLS = 4
# The cells, and then the result.
OUTPUT_WORDS = CELLS + 1
FUEL = 40


@dataclass(eq=False)
class Block:
    # The headers of the loops around it, or None in a cycle with several entries.
    loops: tuple | None = ()
    steps: list = field(default_factory=list)
    # One of "return", "unreachable", "jump", "pick" and "count".
    end: str = "return"
    targets: list = field(default_factory=list)
    # A pick takes only the first so many targets, and without fuel only the first.
    taken: int = 0

    def jump(self, target):
        self.end, self.targets = "jump", [target]

    def pick(self, targets):
        self.end, self.targets, self.taken = "pick", targets, len(targets)


@dataclass
class Graph:
    name: str
    blocks: list
    has_tokens: bool
    has_stores: bool


class ProgramWriter:
    """Writes nested statements, with multi-level breaks and forward gotos."""

    def __init__(self, rng, has_gotos):
        self.rng, self.has_gotos = rng, has_gotos
        self.blocks, self.budget = [], rng.randint(3, 10)
        self.statements(self.add(()), [])

    def add(self, loops):
        self.blocks.append(Block(loops))
        return self.blocks[-1]

    def statements(self, block, exits, then=None):
        """Continues `block`, and ends at `then` or at one of `exits`."""
        rng = self.rng
        while self.budget > 0 and (then is None or rng.random() < 0.55):
            self.budget -= 1
            after = self.add(block.loops)
            write = rng.choice([self.branch, self.branch, self.loop, self.switch])
            write(block, [*exits, after] if self.has_gotos else exits, after)
            block = after
        if then is not None and rng.random() < 0.95:
            block.jump(rng.choice(exits) if exits and rng.random() < 0.3 else then)

    def arm(self, loops, exits, then):
        first = self.add(loops)
        self.statements(first, exits, then)
        return first

    def branch(self, block, exits, after):
        arm = self.arm(block.loops, exits, after)
        other = self.rng.choice([None, after, *exits[-2:]])
        block.pick([arm, other or self.arm(block.loops, exits, after)])

    def switch(self, block, exits, after):
        cases = [after]
        for _ in range(self.rng.randint(2, 3)):
            falls_to = self.rng.choice([after, cases[-1]])
            cases.append(self.arm(block.loops, [*exits, after], falls_to))
        block.pick(self.rng.sample(cases, len(cases)) + self.rng.sample(cases, 1))

    def loop(self, block, exits, after):
        header = self.add(())
        header.loops = (*block.loops, header)
        latch = self.add(header.loops)
        block.steps.append(("reset", header))
        block.jump(header)
        latch.steps.append(("advance", header))
        body = self.arm(header.loops, [*exits, after, latch], latch)
        # Without tokens, a test in the header is what marks the loop's end.
        test = latch if self.has_gotos and self.rng.random() < 0.5 else header
        header.jump(body)
        latch.jump(header)
        test.end = "count"
        test.targets.append(after)


def reachable(start, allowed=None):
    """The blocks at the end of a path of one edge or more."""
    found, pending = {}, [start]
    while pending:
        for target in pending.pop().targets:
            if target not in found and (allowed is None or target in allowed):
                found[target] = None
                pending.append(target)
    return found


def assign_loops(members, loops, everything):
    reach = {block: reachable(block, members) for block in members}
    seen = set()
    for block in members:
        if block in seen:
            continue
        cycle = [other for other in reach[block] if block in reach[other]]
        seen.update(cycle)
        outside = [other for other in everything if other not in cycle]
        entries = {to for other in outside for to in other.targets if to in cycle}
        if not cycle:
            block.loops = loops
        elif len(entries) == 1:
            header = entries.pop()
            header.loops = (*loops, header)
            cycle.remove(header)
            assign_loops(cycle, header.loops, everything)
        else:
            for other in cycle:
                other.loops = None


def arbitrary_blocks(rng):
    blocks = [Block() for _ in range(rng.randint(4, 18))]
    backwards, reach = rng.choice([0, 0.15, 0.4]), rng.choice([3, 6, 18])
    dead_ends = []
    for index, block in enumerate(blocks[:-1]):
        if index and rng.random() < 0.05:
            continue
        later, earlier = blocks[index + 1 :][:reach], blocks[1 : index + 1][-reach:]
        targets = [rng.choice(later[:2])] + [
            rng.choice(earlier if earlier and rng.random() < backwards else later)
            for _ in range(rng.choice([0, 1, 1, 1, 1, 2, 4]))
        ]
        block.pick(targets)
        if rng.random() < 0.05:
            dead_end = Block(end="unreachable")
            if rng.random() < 0.5:
                dead_end.jump(dead_end)
            block.targets.append(dead_end)
            dead_ends.append(dead_end)
        elif len(targets) == 1:
            block.jump(targets[0])
    blocks += dead_ends
    live = [blocks[0], *reachable(blocks[0])]
    for block in blocks:
        block.loops = None
    assign_loops(live, (), live)
    return blocks


def ambiguous_blocks(blocks):
    """Without tokens, what only a loop's early exits lead to counts as inside it."""
    unsure = set()
    for header in filter(is_header, blocks):
        others = set(blocks) - {header}
        after = header.targets[-1]
        sure = {blocks[0], *reachable(blocks[0], others), after}
        sure.update(reachable(after, set(blocks) - set(header.loops)))
        unsure.update(each for each in others - sure if header not in each.loops)
    return unsure


def random_step(rng, graph, may_ask):
    a, b = rng.randrange(VARIABLES), rng.randrange(VARIABLES)
    choices = [("mix", a, b, rng.getrandbits(31)), ("swap", a, b)]
    choices += [("store", a)] * graph.has_stores
    choices += [("ask",)] * may_ask
    return rng.choice(choices)


def generate(seed):
    rng = random.Random(seed)
    kind = rng.choice(["program", "program with gotos", "graph", "graph"])
    if kind == "graph":
        blocks = arbitrary_blocks(rng)
    else:
        blocks = ProgramWriter(rng, has_gotos=kind != "program").blocks
    graph = Graph(f"graph{seed}", blocks, kind != "program", rng.random() < 0.5)
    unsure = set() if graph.has_tokens else ambiguous_blocks(blocks)
    for block in blocks:
        count = rng.choice([0, 1, 1, 2])
        may_ask = block.loops is not None and block not in unsure
        block.steps[:0] = [random_step(rng, graph, may_ask) for _ in range(count)]
    return graph


def is_header(block):
    return bool(block.loops) and block.loops[-1] is block


def run_lane(graph, lane):
    """Returns the lane's cells, its result so far, and where it asked."""
    block, state, fuel = graph.blocks[0], lane, FUEL
    variables = [lane + index for index in range(VARIABLES)]
    cells, asked, counters = [0] * CELLS, [], {}
    iterations, iteration_counts = {(): 0}, Counter()
    while True:
        if is_header(block):
            outer = block, iterations[block.loops[:-1]]
            iteration_counts[outer] += 1
            iterations[block.loops] = outer, iteration_counts[outer]
        for step in block.steps:
            match step:
                case "mix", a, b, constant:
                    variables[a] = (variables[a] * 3 + (variables[b] ^ constant)) & MASK
                case "swap", a, b:
                    variables[a], variables[b] = variables[b], variables[a]
                case "store", a:
                    cell = variables[a] % CELLS
                    cells[cell] = (cells[cell] * 5 + state) & MASK
                case ("ask",):
                    asked.append((block, iterations[block.loops]))
                case "reset", header:
                    counters[header] = 0
                case "advance", header:
                    counters[header] += 1
        match block.end:
            case "return":
                return cells, state + sum(variables), asked
            case "jump":
                index = 0
            case "count":
                index = counters[block.loops[-1]] > lane % 3
            case "pick":
                state = (state + variables[0] + 1) * MULTIPLIER & MASK
                fuel -= 1
                index = (state >> 16) % block.taken if fuel > 0 else 0
        block = block.targets[index]


def expected_rows(graph, subgroups):
    """The output of each lane, given the subgroup that each is in."""
    runs = [run_lane(graph, lane) for lane in range(len(subgroups))]
    together = defaultdict(int)
    for lane, (_, _, asked) in enumerate(runs):
        for place in asked:
            together[subgroups[lane], place] |= 1 << lane
    rows = []
    for lane, (cells, result, asked) in enumerate(runs):
        answers = 0
        for place in asked:
            answers = answers * 7 + together[subgroups[lane], place]
        rows.append([*cells, (result + answers) & MASK])
    return rows
