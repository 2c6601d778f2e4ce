"""Numbers quoted from the order-learning paper's review version, and from its rivals."""

from typing import NamedTuple


class Setup(NamedTuple):
    """What a published figure was measured on."""

    data: str
    sources: frozenset[str]
    listed: bool = False  # whether the images are those of a published list
    encoder: str = "VGG16"  # empty if only the data are to be compared


BALANCED = Setup(
    "the authors' balanced set from MORPH II, AFAD and UTKFace",
    frozenset({"morph", "afad", "utkface"}),
    listed=True,
)
MORPH = Setup("MORPH II in the authors' folds", frozenset({"morph"}), listed=True)
FGNET = Setup("FG-NET, with the comparator of the authors' balanced set", frozenset({"fgnet"}))
AADB = Setup("AADB", frozenset({"aadb"}), encoder="ResNet-50")
UTK = Setup("the standard 21–60 split of UTKFace", frozenset({"utkface"}), listed=True, encoder="")
SIZE, TOLERANCE, RULE = 224, 5, "hard votes, two steps"
SOURCES = {"morph": "MORPH II", "afad": "AFAD", "utkface": "UTKFace", "aadb": "AADB"}
SOURCES |= {"clap": "CLAP2015", "hci": "the historical images", "crowdbeauty": "CrowdBeauty"}

# Table 1: sampled and available, for males and then for females
COMPOSITION = {
    ("morph", "African"): ((4022, 36772), (4446, 5748)),
    ("morph", "Asian"): ((153, 153), (17, 17)),
    ("morph", "European"): ((1852, 7992), (2602, 2602)),
    ("afad", "Asian"): ((5000, 100752), (5000, 63680)),
    ("utkface", "African"): ((2047, 2319), (1871, 2209)),
    ("utkface", "Asian"): ((1015, 1575), (1200, 1859)),
    ("utkface", "European"): ((4487, 5477), (3437, 4601)),
}

# Tables 2, 3, 6, 7 and 8: MAE and CS, by the name of the run that repeats them
RESULTS = {
    "morph_c": (2.76, 88.0),
    "morph_d": (2.32, 92.4),
    "mv_ch1": (4.49, 69.9),
    "mv_ch2": (4.52, 70.1),
    "mv_ch3": (4.44, 70.3),
    "mv_ch6": (4.40, 69.6),
    "ch1": (4.23, 73.2),
    "ch2": (4.18, 73.4),
    "ch3": (4.19, 73.4),
    "ch6": (4.18, 73.4),
    "unsupervised_ch2": (4.16, 74.0),
    "unsupervised_ch3": (4.17, 73.9),
    "unsupervised_ch6": (4.16, 74.0),
    "fgnet_mv": (3.98, 79.5),
    "fgnet_balanced": (8.04, 41.4),
    "kappa_10": (4.17, 73.7),
    "kappa_20": (4.18, 73.6),
    "kappa_30": (4.17, 73.6),
    "kappa_40": (4.16, 73.7),
    "arithmetic_0": (4.42, 71.0),
    "arithmetic_2": (4.36, 71.7),
    "arithmetic_5": (4.33, 72.2),
    "arithmetic_7": (4.32, 72.2),
    "arithmetic_9": (4.33, 72.5),
    "geometric_05": (4.38, 71.4),
    "geometric_10": (4.31, 72.8),
    "geometric_15": (4.32, 72.2),
    "geometric_20": (4.41, 71.8),
    "geometric_25": (4.41, 71.7),
}

# Table 6 scores these runs on all ages, and again on the ages in `FGNET_CUT`.
FGNET_RUNS = {
    "MV": "fgnet_mv",
    "Order learning (1CH)": "fgnet_balanced",
    "Order learning (1CH), comparator of the full range": "fgnet_lopo_mc",
    "The same, with the posterior median": "fgnet_lopo",
}
FGNET_CONTROLS = {
    "Control: nearest neighbours alone": "fgnet_neighbours",
    "Control: the prior alone": "fgnet_prior",
}
FGNET_CUT = (15, 69)
CUT_RESULTS = {"fgnet_mv": (6.00, 63.7), "fgnet_balanced": (4.90, 64.3)}

# What the headline table sets beside a run: the closest published MAE, and what that is of.
BESIDE_HEADLINE = {
    "utk_21_60": (4.37, "MWR, on this split"),
    "ch1": (RESULTS["ch1"][0], "The paper, on its larger balanced set"),
    "mv_ch1": (RESULTS["mv_ch1"][0], "The paper, on its larger balanced set"),
    "fgnet_lopo": (RESULTS["fgnet_mv"][0], "MV, trained on FG-NET"),
    "fgnet_lopo_15_69": (CUT_RESULTS["fgnet_balanced"][0], "The paper, with the MC rule"),
} | {run: (mae, "The paper") for run, (mae, _) in RESULTS.items() if "ch1" not in run}

# MAE in each setting, from the paper's final version
FINAL_MORPH_MAE = {"morph_a": 2.41, "morph_b": 2.75, "morph_c": 2.68, "morph_d": 2.22}

# Table 2: MAE and CS under SE, then under RS
MORPH_OTHERS = {
    "RED-SVM (Chang et al. 2010)": (None, None, 6.49, 49.0),
    "OHRank (Chang et al. 2011)": (None, None, 6.07, 56.3),
    "OR-CNN (Niu et al. 2016)": (None, None, 3.27, 73.0),
    "DEX (Rothe et al. 2018)": (None, None, 3.25, None),
    "DIF (Han et al. 2018)": (3.00, 85.3, None, None),
    "Ranking-CNN (Chen et al. 2017)": (None, None, 2.96, 85.0),
    "MO-CNN (Tan et al. 2018)": (None, None, 2.93, 83.0),
    "CMT (Yoo et al. 2018)": (2.91, None, None, None),
    "C3AE (Zhang et al. 2019)": (None, None, 2.78, None),
    "MV (Pan et al. 2018)": (2.80, 87.0, 2.41, 90.0),
    "DRFs (Shen et al. 2018)": (None, None, 2.17, 91.3),
}

# Table 4: MAE by the references' chain, on the test images of each of `GROUPS`
GROUPS = {
    "African-Male": "Af-M",
    "African-Female": "Af-F",
    "Asian-Male": "As-M",
    "Asian-Female": "As-F",
    "European-Male": "Eu-M",
    "European-Female": "Eu-F",
}
ONE_CHAIN = (3.87, 3.82, 3.98, 3.79, 5.21, 4.69)
CROSS_CHAIN = {
    "African-Male": (3.85, 3.79, 4.03, 3.82, 5.50, 5.00),
    "African-Female": (4.02, 3.65, 4.18, 3.85, 5.42, 5.02),
    "Asian-Male": (3.97, 3.75, 3.97, 3.81, 5.48, 4.87),
    "Asian-Female": (4.06, 3.78, 4.05, 3.78, 5.69, 4.89),
    "European-Male": (3.99, 3.71, 4.02, 3.80, 5.13, 4.66),
    "European-Female": (4.45, 3.79, 4.11, 3.77, 5.21, 4.65),
}

# Section 4.3
TYPE_ACCURACY = 98
BIAS_LABELS = (20, 39)
CROSS_BIAS = {"chain 1": 4.6, "chain 2": -5.4}

# Table 5: Spearman's ρ and MASD
AESTHETICS = {
    "Reg-Net (Kong et al. 2016)": (0.678, 0.127),
    "ASM (Lee and Kim 2019)": (0.879, 0.114),
    "Order learning": (0.889, 0.071),
}

# Table 9: MAE and CS of 1CH, 2CH, 3CH, 6CH and their average, by references per class
PER_CLASS = {
    1: (4.321, 72.43, 4.180, 72.98, 4.199, 73.20, 4.168, 73.76, 4.217, 73.09),
    2: (4.318, 72.43, 4.182, 73.00, 4.200, 73.23, 4.170, 73.64, 4.218, 73.08),
    3: (4.313, 72.61, 4.175, 73.04, 4.200, 73.29, 4.170, 73.68, 4.214, 73.16),
    4: (4.311, 72.58, 4.178, 72.96, 4.197, 73.24, 4.176, 73.62, 4.215, 73.10),
    5: (4.309, 72.61, 4.177, 73.02, 4.197, 73.27, 4.168, 73.72, 4.213, 73.16),
    6: (4.308, 72.66, 4.178, 73.01, 4.195, 73.20, 4.170, 73.76, 4.213, 73.16),
    7: (4.308, 72.70, 4.179, 73.00, 4.196, 73.24, 4.167, 73.81, 4.213, 73.19),
    8: (4.306, 72.69, 4.178, 72.94, 4.196, 73.31, 4.172, 73.71, 4.213, 73.16),
    9: (4.305, 72.63, 4.180, 73.04, 4.194, 73.36, 4.172, 73.72, 4.213, 73.19),
    10: (4.305, 72.65, 4.180, 73.07, 4.193, 73.35, 4.173, 73.75, 4.213, 73.21),
}

# Appendix C: the most comparisons, without and with two steps
COMPARISONS = {False: 330, True: 130}

# MAE on the UTK 21–60 split, from other papers
UTK_OTHERS = {
    "CORAL (Cao et al.)": (5.47, "Crops; figure from leaderboards"),
    "Gustafsson et al. 2020": (4.65, "Figure from leaderboards"),
    "Berg et al. 2020": (4.55, "Crops, no age pretraining; from the authors' logs"),
    "MWR (Shin et al. 2022)": (4.37, "Figure from leaderboards"),
    "MiVOLO's VOLO-D1, face only (2023)": (4.23, "Uncropped photos; from its README"),
}
