"""Numbers quoted from the supplement to L2RCLIP (Wang et al. 2023)."""

from orderlearn.reproduce.results.paper import Setup

MORPH = Setup("MORPH II", frozenset({"morph"}), listed=True, encoder="CLIP")

# The labels of the rows, by the end of their runs' names
NAMES = {
    "order": "Order learning",
    "mv": "MV",
    "mwr": "MWR (global)",
    "mwr_local": "MWR (local)",
    "gol": "GOL",
    "drc_orid": "DRC-ORID",
    "zero_shot": "Zero-shot",
    "zero_shot_prior": "Zero-shot, with the labels' prior",
    "ordinalclip": "OrdinalCLIP",
    "l2rclip_i": "L2RCLIP-I",
    "l2rclip": "L2RCLIP",
    "no_context": "Without context prompts",
    "no_rankformer": "Without RankFormer",
    "no_cop": "Without the ordinal pairwise loss",
    "mlp": "An MLP for RankFormer",
}

# Table 1: MAE and ordinality score, by batch size
BATCHES = {
    16: (2.15, 67.21),
    32: (2.13, 68.55),
    64: (2.13, 71.87),
    96: (2.17, 71.71),
    128: (2.17, 75.42),
}

# Table 2: MAE of L2RCLIP-I and L2RCLIP, by shots and by the ranks and share that are shifted
SHOTS = {
    1: (4.31, 4.54),
    2: (4.02, 3.92),
    4: (3.63, 3.40),
    8: (3.48, 3.28),
    16: (3.13, 2.81),
    32: (2.80, 2.55),
    64: (2.62, 2.38),
}
SHIFTS = {
    (10, 90): (2.39, 2.30),
    (20, 80): (2.45, 2.37),
    (20, 90): (2.50, 2.43),
    (30, 80): (2.57, 2.51),
    (30, 90): (2.70, 2.61),
    (40, 80): (2.73, 2.68),
    (40, 90): (2.93, 2.79),
}

# Table 3: the local ordinality score in windows of 2, 4, 8, 16 and 32
LOCAL = {
    "zero_shot": (100.00, 83.33, 78.57, 70.83, 60.08),
    "ordinalclip": (100.00, 100.00, 100.00, 96.19, None),
    "l2rclip": (100.00, 100.00, 100.00, 100.00, 97.78),
}

# Table 4: MAE and ordinality score on MORPH II, then on CLAP2015
ABLATIONS = {
    "zero_shot": (6.91, 55.36, 4.66, 52.51),
    "no_context": (2.23, 65.46, 2.76, 67.17),
    "no_rankformer": (None, None, None, None),
    "no_cop": (None, None, None, None),
    "mlp": (2.27, 67.48, None, None),
    "l2rclip": (2.13, 71.87, 2.62, 67.55),
}

# Table 5: MAE in MORPH II's settings A to D
SETTINGS = {
    "drc_orid": (2.26, 2.51, 2.58, 2.16),
    "order": (2.41, 2.75, 2.68, 2.22),
    "mwr": (2.24, 2.55, 2.61, 2.16),
    "gol": (2.17, 2.60, 2.51, 2.09),
    "l2rclip": (2.13, 2.53, 2.56, 1.95),
}
