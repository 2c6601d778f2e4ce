# The paper's datasets and recipe, for a GPU. Its figures have not been measured.
# See docs/pipeline.md and docs/parameters.md.
# DVC cannot read this short form: `orderlearn repro --preset paper` expands it into params.yaml.
preset: paper

# An entry with <grid> in its name is repeated for each point of that grid.
grids:
  k: [2, 3, 6]
  chains: {ch2: gender, ch3: race, ch6: group}
  kappa: {10: 0.1, 20: 0.2, 30: 0.3, 40: 0.4}
  arithmetic: [0, 2, 5, 7, 9]
  geometric: {"05": 0.05, 10: 0.1, 15: 0.15, 20: 0.2, 25: 0.25}
  ablation: [no_context, no_rankformer, no_cop, mlp]
  batch: [16, 32, 96, 128]
  l2rclip: [l2rclip_i, l2rclip]
  prompted: [zero_shot, ordinalclip, l2rclip]
  shots: [1, 2, 4, 8, 16, 32, 64]
  ranks: [20, 30, 40]
  lose: [80, 90]
  setting: [a, b, c, d]  # of MORPH II
  other_setting: [b, c, d]
  successor: [mwr, mwr_local, drc_orid, gol]
  rival: [mv, dex, or_cnn]

download:
  morph:    {images: [morph], lists: [morph_a, morph_b, morph_c, morph_d]}
  balanced: {images: [morph, afad, utkface], lists: [balanced], listed_only: true}
  utkface:  {images: [utkface]}
  fgnet:    {images: [fgnet]}
  aadb:     {images: [aadb]}
  clap:        {images: [clap]}
  hci:         {images: [hci], lists: [hci]}
  crowdbeauty: {images: [crowdbeauty], lists: [crowdbeauty]}
collect: {}

align:
  morph:    {faces: true, size: 256}
  balanced: {faces: true, size: 256}
  utkface:  {faces: true, size: 256}
  fgnet:    {faces: true, size: 256}
  aadb:     {faces: false, size: 256}
  clap:        {faces: true, size: 256}
  hci:         {faces: false, size: 256}
  crowdbeauty: {faces: false, size: 256}

rectify: {tolerance: 2, recompute_ages: false}

# The recipe is fixed, so no validation set is needed. AADB, CLAP2015 and HCI have one anyway.
sample:
  morph_<setting>: {dataset: morph, published: morph_<setting>, validation: 0}
  morph_exclusive: {dataset: morph, folds: 5, validation: 0}
  balanced:        {dataset: balanced, published: balanced, validation: 0}
  utk_all:         {dataset: utkface, validation: 0}
  fgnet:           {dataset: fgnet, folds: subject, validation: 0}
  aadb:            {dataset: aadb}
  clap:            {dataset: clap}
  hci:             {dataset: hci, published: hci, validation: 0}
  crowdbeauty:     {dataset: crowdbeauty, published: crowdbeauty, validation: 0}
  shots_<shots>:        {dataset: morph, published: morph_a, validation: 0, shots: <shots>}
  shift_10_90:          {dataset: morph, published: morph_a, validation: 0, shift: {ranks: 10, lose: 90}}
  shift_<ranks>_<lose>: {dataset: morph, published: morph_a, validation: 0, shift: {ranks: <ranks>, lose: <lose>}}

embed:
  morph:    {dataset: morph, encoder: timm/vgg16.tv_in1k, size: 224, margin: 32, depths: 1, trained: true}
  balanced: {dataset: balanced, encoder: timm/vgg16.tv_in1k, size: 224, margin: 32, depths: 1, trained: true}
  utkface:  {dataset: utkface, encoder: timm/vgg16.tv_in1k, size: 224, margin: 32, depths: 1, trained: true}
  fgnet:    {dataset: fgnet, encoder: timm/vgg16.tv_in1k, size: 224, margin: 32, depths: 1, trained: true}
  aadb:     {dataset: aadb, encoder: timm/resnet50.a1_in1k, size: 224, margin: 32, depths: 1, trained: true}
  morph_clip:       {dataset: morph, encoder: openai/clip-vit-base-patch16, size: 224, margin: 32, depths: 1, trained: true}
  clap_clip:        {dataset: clap, encoder: openai/clip-vit-base-patch16, size: 224, margin: 32, depths: 1, trained: true}
  hci_clip:         {dataset: hci, encoder: openai/clip-vit-base-patch16, size: 224, margin: 32, depths: 1, trained: true}
  crowdbeauty_clip: {dataset: crowdbeauty, encoder: openai/clip-vit-base-patch16, size: 224, margin: 32, depths: 1, trained: true}

pretrain:
  scale: geometric
  tau: 0.1
  dropout: 0
  width: 0
  hidden: [512, 512]
  epochs: 70
  batch: 64
  lr: 1e-4
  weight_decay: 0
  one_cycle: false
  seeds: 3
select_references:
  rounds: 3
  per_class: 5
  keep: 10
  sample: null
  epochs: 5
  lr: 1e-5
  weight_decay: 0
  one_cycle: false
comparators:
  morph_<setting>: {features: morph, split: morph_<setting>, seeds: 1}
  morph_exclusive: {features: morph, split: morph_exclusive, seeds: 1}
  ch1:             {features: balanced, split: balanced}
  <chains>:        {features: balanced, split: balanced, chains: <chains>}
  literal_<chains>: {features: balanced, split: balanced, chains: <chains>, literal: true, references: {literal: true}}
  arithmetic_<arithmetic>: {features: balanced, split: balanced, scale: arithmetic, tau: <arithmetic>,
    epochs: 20, seeds: 1}
  geometric_<geometric>:   {features: balanced, split: balanced, tau: <geometric>, epochs: 20, seeds: 1}
  # The balanced set has no children. This comparator of all ages is for Table 6's last two rows.
  utk_all: {features: utkface, split: utk_all, seeds: 1}
  aadb: {features: aadb, split: aadb, scale: arithmetic, tau: 0.1, seeds: 1,
    references: {per_class: 10, total: 112}}

cluster_chains:
  iterations: 6
  tolerance: 0.01
  per_class: 5
  keep: 10
  sample: null
  epochs: 5
  lr: 1e-5
  weight_decay: 0
  one_cycle: false
clusterings:
  unsupervised_ch<k>: {init: ch1, features: balanced, split: balanced, chains: <k>}
  literal_unsupervised_ch<k>: {init: ch1, features: balanced, split: balanced, chains: <k>, literal: true}
  kappa_<kappa>:      {init: ch1, features: balanced, split: balanced, chains: 2, kappa: <kappa>, seeds: 1}
  # These controls have as much training and as many references, but no clustering.
  random_ch<k>:       {init: ch1, features: balanced, split: balanced, chains: <k>, random: true}
  longer_ch1:         {init: ch1, features: balanced, split: balanced, chains: 1, random: true}

baseline:
  method: mv
  dropout: 0
  width: 0
  hidden: [512, 512]
  epochs: 70
  batch: 64
  lr: 1e-4
  weight_decay: 0
  one_cycle: false
  seeds: 3
baselines:
  mv_ch1:      {features: balanced, split: balanced}
  mv_<chains>: {features: balanced, split: balanced, chains: <chains>}
  dex:         {features: balanced, split: balanced, method: dex}
  or_cnn:      {features: balanced, split: balanced, method: or_cnn}
  fgnet_mv:    {features: fgnet, split: fgnet, seeds: 1}
  morph_<setting>_<rival>: {features: morph, split: morph_<setting>, seeds: 1, method: <rival>}
  morph_<setting>_<successor>: {features: morph, split: morph_<setting>, seeds: 1, method: <successor>}
  aadb_reg_net: {features: aadb, split: aadb, seeds: 1, method: reg_net}

# Stage 1 follows a recipe that is unconfirmed, and stage 2 is our choice.
prompt:
  method: l2rclip
  template: a {} year old person.
  context: this is a photo of
  prior: false
  contrastive_weight: 0.03
  prompt_epochs: 20
  prompt_lr: 3.5e-4
  tower_steps: null
  tower_ranks: null
  tower_tokens: null
  dropout: 0
  width: 0
  epochs: 40
  batch: 64
  lr: 1e-5
  weight_decay: 0
  one_cycle: false
prompts:
  morph_a_zero_shot:     {features: morph_clip, split: morph_a, method: zero_shot}
  morph_a_ordinalclip:   {features: morph_clip, split: morph_a, method: ordinalclip}
  morph_a_l2rclip_i:     {features: morph_clip, split: morph_a, method: l2rclip_i}
  morph_a_l2rclip:       {features: morph_clip, split: morph_a}
  morph_a_<ablation>:    {features: morph_clip, split: morph_a, ablation: <ablation>}
  morph_a_batch_<batch>: {features: morph_clip, split: morph_a, batch: <batch>}
  shots_<shots>_l2rclip_i:        {features: morph_clip, split: shots_<shots>, method: l2rclip_i}
  shots_<shots>_l2rclip:          {features: morph_clip, split: shots_<shots>}
  shift_10_90_l2rclip_i:          {features: morph_clip, split: shift_10_90, method: l2rclip_i}
  shift_10_90_l2rclip:            {features: morph_clip, split: shift_10_90}
  shift_<ranks>_<lose>_l2rclip_i: {features: morph_clip, split: shift_<ranks>_<lose>, method: l2rclip_i}
  shift_<ranks>_<lose>_l2rclip:   {features: morph_clip, split: shift_<ranks>_<lose>}
  morph_<other_setting>_l2rclip:  {features: morph_clip, split: morph_<other_setting>}
  clap_zero_shot:          {features: clap_clip, split: clap, method: zero_shot}
  clap_<ablation>:         {features: clap_clip, split: clap, ablation: <ablation>}
  clap_l2rclip:            {features: clap_clip, split: clap}
  hci_zero_shot:           {features: hci_clip, split: hci, method: zero_shot, template: "a scene in the {}."}
  hci_ordinalclip:         {features: hci_clip, split: hci, method: ordinalclip, template: "a scene in the {}."}
  hci_l2rclip:             {features: hci_clip, split: hci, template: "a scene in the {}."}
  crowdbeauty_zero_shot:   {features: crowdbeauty_clip, split: crowdbeauty, method: zero_shot, template: "{} quality."}
  crowdbeauty_ordinalclip: {features: crowdbeauty_clip, split: crowdbeauty, method: ordinalclip, template: "{} quality."}
  crowdbeauty_l2rclip:     {features: crowdbeauty_clip, split: crowdbeauty, template: "{} quality."}

adapt:
  fgnet_balanced: {init: ch1, features: fgnet, split: fgnet, sample: null, posterior: false, literal: true}
  fgnet_lopo_mc:  {init: utk_all, features: fgnet, split: fgnet, sample: null, posterior: false, literal: true}
  fgnet_lopo:     {init: utk_all, features: fgnet, split: fgnet, sample: null}

evaluate: {votes: hard, two_step: true, per_class: 5, tolerance: 5}
# A run scores the model of the same name, unless it names another.
studies:
  morph: [morph_<setting>, morph_exclusive, morph_<setting>_<rival>]
  chains:
    - ch1
    - <chains>
    - ch1_hard: {model: ch1, two_step: false}
    - ch1_soft: {model: ch1, votes: soft, two_step: false}
    - unsupervised_ch<k>
    - literal_<chains>: {mix: false}
    - literal_unsupervised_ch<k>: {mix: false}
    - random_ch<k>
    - longer_ch1
    - mv_ch1
    - mv_<chains>
    - dex
    - or_cnn
  kappa: [kappa_<kappa>]
  tau: [arithmetic_<arithmetic>, geometric_<geometric>]
  fgnet:
    - fgnet_balanced
    - fgnet_balanced_15_69: {model: fgnet_balanced, labels: [15, 69]}
    - fgnet_lopo_mc
    - fgnet_lopo: {votes: soft, two_step: false}  # the posterior median needs this rule
    - fgnet_mv
    - fgnet_mv_15_69: {model: fgnet_mv, labels: [15, 69]}
  aadb:
    - aadb: {two_step: false, per_class: 10, total: 112, tolerance: 0.1}
    - aadb_reg_net: {tolerance: 0.1}
  # The L2RCLIP supplement
  successors: [morph_<setting>_<successor>, morph_<other_setting>_l2rclip]
  leaderboard: [morph_a_zero_shot, morph_a_ordinalclip, morph_a_<l2rclip>]
  ablations: [morph_a_<ablation>]
  batch: [morph_a_batch_<batch>]
  few_shot: [shots_<shots>_<l2rclip>]
  shift: [shift_10_90_<l2rclip>, shift_<ranks>_<lose>_<l2rclip>]
  clap: [clap_zero_shot, clap_<ablation>, clap_l2rclip]
  hci:
    - hci_<prompted>: {tolerance: 0.5}
  crowdbeauty:
    - crowdbeauty_<prompted>: {tolerance: 0.5}

report:
  supplement: morph_a
  headline: [morph_c, morph_d, ch1, unsupervised_ch2, mv_ch1, fgnet_balanced_15_69, aadb]
