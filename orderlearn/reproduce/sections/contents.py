"""The sections of the report, in order. They need only aggregates, so they can be published."""

from orderlearn.render.document import Block
from orderlearn.reproduce.results.lookup import Lookup
from orderlearn.reproduce.sections import (
    audit,
    benchmarks,
    chain_tables,
    claims,
    domains,
    language_tables,
    leaderboard,
    missing,
    overview,
    scarcity,
    sweeps,
)


def sections(runs: Lookup) -> dict[str, list[Block]]:
    verdicts = claims.claims_table(runs)
    contents: dict[str, list[Block]] = {
        "Headline": [overview.headline(runs), claims.tally(verdicts), *missing.not_run(runs)],
        "Other images": [domains.domains(runs)],
        "CS curves": [*overview.curves(runs)],
        "Claims": [verdicts, *claims.seeds_table(runs)],
        "UTKFace and MORPH II": [benchmarks.utk(runs), *benchmarks.table_2(runs)],
        "The balanced set and supervised chains": [
            audit.table_1(runs),
            *chain_tables.table_3(runs),
            chain_tables.table_4(runs),
            chain_tables.type_accuracy(runs),
        ],
        "Unsupervised chains": [
            chain_tables.membership(runs, 5, (10, 50)),
            chain_tables.cross_bias(runs),
            chain_tables.table_7(runs),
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
        "Every method": [*leaderboard.leaderboards(runs), *scarcity.by_shots(runs)],
        "The L2RCLIP supplement": [
            language_tables.table_1(runs),
            *language_tables.table_2(runs),
            scarcity.figure_4(runs),
            language_tables.table_3(runs),
            language_tables.table_4(runs),
            *language_tables.stages_and_shots(runs),
            language_tables.table_5(runs),
            language_tables.other_tasks(runs),
        ],
        "Data audit": audit.audit(runs),
        "Every run": [overview.all_runs(runs)],
        "Where the errors lie": [*overview.headline_breakdowns(runs)],
    }
    return missing.only_what_ran(contents)
