"""What the report holds, in order. All of this comes from aggregates."""

from orderlearn.render.document import Block, Section
from orderlearn.reproduce.plan import Plan
from orderlearn.reproduce.results.aggregates import Aggregates
from orderlearn.reproduce.results.lookup import Lookup
from orderlearn.reproduce.sections import (
    audit,
    benchmarks,
    chain_tables,
    claims,
    language_tables,
    overview,
    scarcity,
    sweeps,
)


def sections(plan: Plan, found: Aggregates) -> list[Section]:
    runs = Lookup(plan, found.runs)
    verdicts = claims.claims_table(runs, found.pairs)
    seeds = claims.seeds_table(runs)
    contents: dict[str, list[Block]] = {
        "Headline": [overview.headline(runs), claims.tally(verdicts)],
        "CS curves": overview.curves(runs),
        "Claims": [verdicts, seeds] if seeds.rows else [verdicts],
        "UTKFace and MORPH II": [
            benchmarks.utk(runs),
            benchmarks.table_2(runs),
            benchmarks.morph_settings(runs),
        ],
        "The balanced set and supervised chains": [
            audit.table_1(runs, found),
            chain_tables.table_3(runs),
            chain_tables.table_4(runs),
            chain_tables.type_accuracy(runs),
        ],
        "Unsupervised chains": [
            chain_tables.membership(runs, 5, (10, 50)),
            chain_tables.cross_bias(runs),
            sweeps.table_7(runs),
            chain_tables.membership(runs, 7, (20, 30, 40)),
        ],
        "Scores and transfer": [
            benchmarks.table_5(runs),
            benchmarks.table_6(runs),
            benchmarks.figure_6(runs),
        ],
        "Thresholds, references and rules": [
            sweeps.table_8(runs),
            sweeps.table_9(runs),
            sweeps.rules(runs),
            sweeps.end_to_end(runs),
        ],
        "Every method": [
            language_tables.leaderboard(runs, found.pairs),
            *scarcity.by_shots(runs),
        ],
        "The L2RCLIP supplement": [
            language_tables.table_1(runs),
            *language_tables.table_2(runs),
            scarcity.figure_4(runs, found),
            language_tables.table_3(runs),
            language_tables.table_4(runs),
            language_tables.table_5(runs),
            language_tables.other_tasks(runs),
        ],
        "Data audit": audit.audit(runs, found),
        "Every run": [overview.all_runs(runs)],
        "Where the errors lie": [*overview.headline_breakdowns(runs)],
    }
    return [Section(title, blocks) for title, blocks in contents.items() if blocks]
