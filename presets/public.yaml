# UTKFace and FG-NET with a frozen SigLIP 2 encoder, for a laptop CPU. See docs/parameters.md.
# DVC cannot read this short form: `orderlearn repro --preset public` expands it into params.yaml.
preset: public

# An entry with <grid> in its name is repeated for each point of that grid.
grids:
  k: [2, 3, 6]
  chains: {ch2: gender, ch3: race, ch6: group}
  kappa: {10: 0.1, 20: 0.2, 30: 0.3, 40: 0.4}
  arithmetic: [0, 2, 5, 7, 9]
  geometric: {"05": 0.05, 15: 0.15, 20: 0.2, 25: 0.25}
  ablation: [no_context, no_rankformer, no_cop, mlp]
  batch: [16, 32, 96, 128]
  ablated: [utk_21_60, shots_4]
  l2rclip: [l2rclip_i, l2rclip]
  shots: [1, 2, 4, 8, 16, 32, 64]
  ranks: [20, 30, 40]
  lose: [80, 90]
  control: [neighbours, prior]
  domain: [coffee, elpv, websites]
  graded: [coffee, elpv]

download:
  utkface: {images: [utkface], lists: [utk_21_60]}
  fgnet:   {images: [fgnet]}
  coffee:  {images: [coffee]}
  elpv:    {images: [elpv]}
  websites: {images: [websites]}
  websites_pairs: {images: [websites_pairs]}
collect: {}

align:
  utkface: {faces: true, size: 224}
  fgnet:   {faces: true, size: 224}
  # These are large enough for the study `best` too.
  <domain>: {faces: false, size: 448}
  websites_pairs: {faces: false, size: 224}

rectify: {tolerance: 2, recompute_ages: false}

# The first three are one partition of UTKFace: the standard split, extended to all ages.
sample:
  utk_21_60: {dataset: utkface, published: utk_21_60}
  utk_all:   {dataset: utkface, published: utk_21_60, extend: true}
  balanced:  {dataset: utkface, published: utk_21_60, extend: true, labels: [15, 80], balanced: true}
  fgnet:     {dataset: fgnet, folds: subject, validation: 0}
  coffee:    {dataset: coffee}
  elpv:      {dataset: elpv, validation: 0}
  websites:  {dataset: websites, validation: 0}
  websites_held_out: {dataset: websites, validation: 0.2}
  websites_pairs: {dataset: websites_pairs, folds: 10, validation: 0}
  # The standard split, with fewer training images
  shots_<shots>:        {dataset: utkface, published: utk_21_60, shots: <shots>}
  shift_10_90:          {dataset: utkface, published: utk_21_60, shift: {ranks: 10, of: 62, lose: 90}}
  shift_<ranks>_<lose>: {dataset: utkface, published: utk_21_60, shift: {ranks: <ranks>, of: 62, lose: <lose>}}

embed:
  utkface:       {dataset: utkface, encoder: google/siglip2-base-patch16-224, size: 224, int8: true, degrade_every: 8}
  fgnet:         {dataset: fgnet, encoder: google/siglip2-base-patch16-224, size: 224, int8: true}
  <domain>:      {dataset: <domain>, encoder: google/siglip2-base-patch16-224, size: 224, int8: true, spreads: true}
  <domain>_best: {dataset: <domain>, encoder: google/siglip2-base-patch16-224, size: 224, int8: true, spreads: true,
    beside: [{encoder: timm/efficientnet_b0.ra_in1k, size: 448, spreads: true}]}
  websites_pairs: {dataset: websites_pairs, encoder: google/siglip2-base-patch16-224, size: 224, int8: true}
  resnet:        {dataset: utkface, encoder: timm/resnet18.a1_in1k, size: 48, margin: 6, depths: 1, trained: true}
  vgg16_frozen:  {dataset: utkface, encoder: timm/vgg16.tv_in1k, size: 48}
  vgg16_trained: {dataset: utkface, encoder: timm/vgg16.tv_in1k, size: 48, trained: true}

# Each method's lr, dropout and epochs were chosen with benchmarks/tune.py, on validation data.
pretrain:
  scale: geometric
  tau: 0.1
  dropout: 0.6
  width: 256
  hidden: [64]
  epochs: 6
  batch: 64
  lr: 1e-3
  weight_decay: 0.05
  seeds: 3
select_references: {rounds: 3, per_class: 5, keep: 10, sample: 1024, epochs: 1, lr: 1e-4}
comparators:
  utk_21_60: {features: utkface, split: utk_21_60, lr: 3e-4, dropout: 0.3}
  utk_all:   {features: utkface, split: utk_all, seeds: 1}
  ch1:       {features: utkface, split: balanced}
  <chains>:  {features: utkface, split: balanced, chains: <chains>}
  literal_<chains>: {features: utkface, split: balanced, chains: <chains>, literal: true, references: {literal: true}}
  arithmetic_<arithmetic>: {features: utkface, split: balanced, scale: arithmetic, tau: <arithmetic>}
  geometric_<geometric>:   {features: utkface, split: balanced, tau: <geometric>}
  vgg16_frozen:  {features: vgg16_frozen, split: balanced, seeds: 1, lr: 3e-4, dropout: 0.3, epochs: 12}
  vgg16_trained: {features: vgg16_trained, split: balanced, seeds: 1,
    epochs: 3, batch: 32, lr: 1e-4, dropout: 0, references: {rounds: 0}}
  shots_<shots>: {features: utkface, split: shots_<shots>, seeds: 1, min_steps: 300}
  websites_order: {features: websites, split: websites_held_out, scale: arithmetic, tau: 0.5, min_steps: 300, dropout: 0.3}
  resnet_ch1: {features: resnet, split: balanced, seeds: 1, lr: 2e-3, dropout: 0, epochs: 5, references: {rounds: 0}}
  resnet_ch2: {features: resnet, split: balanced, seeds: 1, lr: 2e-3, dropout: 0, epochs: 5, references: {rounds: 0}, chains: gender}

cluster_chains: {iterations: 6, tolerance: 0.01, per_class: 5, keep: 5, sample: 1024, epochs: 1, lr: 1e-4}
clusterings:
  unsupervised_ch<k>: {init: ch1, features: utkface, split: balanced, chains: <k>}
  literal_unsupervised_ch<k>: {init: ch1, features: utkface, split: balanced, chains: <k>, literal: true}
  kappa_<kappa>:      {init: ch1, features: utkface, split: balanced, chains: 2, kappa: <kappa>}
  # These controls have as much training and as many references, but no clustering.
  random_ch<k>:       {init: ch1, features: utkface, split: balanced, chains: <k>, random: true}
  longer_ch1:         {init: ch1, features: utkface, split: balanced, chains: 1, random: true}
  resnet_unsupervised_ch2: {init: resnet_ch1, features: resnet, split: balanced, iterations: 2, chains: 2}
  resnet_random_ch2:       {init: resnet_ch1, features: resnet, split: balanced, iterations: 2, chains: 2, random: true}

baseline:
  method: mv
  dropout: 0.6
  width: 256
  hidden: [64]
  epochs: 12
  min_steps: 300
  batch: 64
  lr: 1e-3
  weight_decay: 0.05
  seeds: 3
baselines:
  utk_21_60_mv: {features: utkface, split: utk_21_60, lr: 3e-4, dropout: 0.3}
  mv_ch1:       {features: utkface, split: balanced}
  mv_<chains>:  {features: utkface, split: balanced, chains: <chains>}
  dex:          {features: utkface, split: balanced, method: dex, dropout: 0.3, epochs: 6}
  or_cnn:       {features: utkface, split: balanced, method: or_cnn, dropout: 0.3, epochs: 6}
  fgnet_mv:     {features: fgnet, split: fgnet, seeds: 1}
  utk_21_60_dex:    {features: utkface, split: utk_21_60, seeds: 1, method: dex, epochs: 6}
  utk_21_60_or_cnn: {features: utkface, split: utk_21_60, seeds: 1, method: or_cnn}
  utk_21_60_mwr:    {features: utkface, split: utk_21_60, seeds: 1, method: mwr, lr: 3e-4, dropout: 0.3, epochs: 6, window: {tau: 0.2}}
  utk_21_60_gol:    {features: utkface, split: utk_21_60, seeds: 1, method: gol, lr: 3e-4, epochs: 6}
  utk_21_60_mwr_local: {features: utkface, split: utk_21_60, seeds: 1, method: mwr_local, lr: 3e-4, dropout: 0.3, epochs: 6, window: {tau: 0.2}}
  utk_21_60_drc_orid:  {features: utkface, split: utk_21_60, seeds: 1, method: drc_orid, lr: 3e-4, dropout: 0.3, epochs: 6}
  websites_reg_net: {features: websites, split: websites_held_out, method: reg_net, lr: 3e-4, dropout: 0.3}
  utk_21_60_ridge:  {features: utkface, split: utk_21_60, seeds: 1, method: ridge, most: 12000}
  # These have the settings that `fit` chooses, by default and with --effort high.
  <graded>:      {features: <graded>, split: <graded>, method: order_ridge, epochs: 6, scale: arithmetic, tau: 0, references: {keep: 20, per_class: 20}}
  <graded>_best: {features: <graded>_best, split: <graded>, method: order_ridge, epochs: 6, scale: arithmetic, tau: 0, references: {keep: 20, per_class: 20}}
  websites:      {features: websites, split: websites, method: order_ridge, epochs: 6, scale: arithmetic, tau: 0.554641, references: {keep: 5}}
  websites_best: {features: websites_best, split: websites, method: order_ridge, epochs: 6, scale: arithmetic, tau: 0.554641, references: {keep: 5}}
  utk_21_60_best: {features: utkface, split: utk_21_60, seeds: 1, method: order_ridge, epochs: 6, lr: 3e-4, dropout: 0.3, most: 12000}
  <domain>_ridge: {features: <domain>, split: <domain>, method: ridge}
  websites_pairs:   {features: websites_pairs, split: websites_pairs, seeds: 1, method: bradley_terry}
  resnet_mv_ch1:    {features: resnet, split: balanced, seeds: 1, lr: 2e-3, dropout: 0, epochs: 5}
  shots_<shots>_mv: {features: utkface, split: shots_<shots>, seeds: 1}

prompt:
  method: l2rclip
  template: a {} year old person.
  context: this is a photo of
  alpha: 0.1
  prompt_epochs: 20
  prompt_lr: 3e-4
  tower_steps: 100
  tower_ranks: 5
  tower_tokens: 6
  dropout: 0.6
  width: 256
  epochs: 6
  min_steps: 300
  batch: 64
  lr: 1e-3
prompts:
  utk_21_60_zero_shot:     {features: utkface, split: utk_21_60, method: zero_shot}
  utk_21_60_zero_shot_prior: {features: utkface, split: utk_21_60, method: zero_shot, prior: true}
  utk_21_60_ordinalclip:   {features: utkface, split: utk_21_60, method: ordinalclip}
  utk_21_60_l2rclip_i:     {features: utkface, split: utk_21_60, lr: 3e-4, dropout: 0.3, method: l2rclip_i}
  utk_21_60_l2rclip:       {features: utkface, split: utk_21_60, lr: 3e-4, dropout: 0.3, seeds: 3}
  utk_21_60_<ablation>:    {features: utkface, split: utk_21_60, lr: 3e-4, dropout: 0.3, seeds: 3, ablation: <ablation>}
  utk_21_60_batch_<batch>: {features: utkface, split: utk_21_60, lr: 3e-4, dropout: 0.3, batch: <batch>}
  shots_4_<ablation>:      {features: utkface, split: shots_4, seeds: 3, ablation: <ablation>}
  shots_<shots>_l2rclip_i:        {features: utkface, split: shots_<shots>, method: l2rclip_i}
  shots_<shots>_l2rclip:          {features: utkface, split: shots_<shots>, seeds: 3}
  shift_10_90_l2rclip_i:          {features: utkface, split: shift_10_90, method: l2rclip_i}
  shift_10_90_l2rclip:            {features: utkface, split: shift_10_90}
  shift_<ranks>_<lose>_l2rclip_i: {features: utkface, split: shift_<ranks>_<lose>, method: l2rclip_i}
  shift_<ranks>_<lose>_l2rclip:   {features: utkface, split: shift_<ranks>_<lose>}

adapt:
  fgnet_lopo:     {init: utk_all, features: fgnet, split: fgnet}
  fgnet_lopo_mc:  {init: utk_all, features: fgnet, split: fgnet, posterior: false}
  fgnet_<control>: {init: utk_all, features: fgnet, split: fgnet, control: <control>}
  fgnet_balanced: {init: ch1, features: fgnet, split: fgnet, posterior: false}

distil:
  utk_21_60_distilled: {init: utk_21_60_ridge, dataset: utkface, features: utkface, split: utk_21_60}

evaluate: {votes: soft, two_step: false, per_class: 5, tolerance: 5}
# A run scores the model of the same name, unless it names another.
studies:
  utk: [utk_21_60, utk_21_60_mv]
  chains:
    - ch1
    - <chains>
    - ch1_hard: {model: ch1, votes: hard}
    - ch1_two_step: {model: ch1, votes: hard, two_step: true}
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
    - utk_all
    - fgnet_lopo
    - fgnet_lopo_15_69: {model: fgnet_lopo, labels: [15, 69]}
    - fgnet_lopo_mc
    - fgnet_<control>
    - fgnet_balanced
    - fgnet_balanced_15_69: {model: fgnet_balanced, labels: [15, 69]}
    - fgnet_mv
    - fgnet_mv_15_69: {model: fgnet_mv, labels: [15, 69]}
  websites:
    - websites_order: {tolerance: 0.5}
    - websites_reg_net: {tolerance: 0.5}
  domains:
    - <graded>: {tolerance: 1}
    - <graded>_ridge: {tolerance: 1}
    - websites: {tolerance: 0.5}
    - websites_ridge: {tolerance: 0.5}
    - websites_pairs: {tolerance: 1}
  # This study is slow, so it runs only when it is named.
  best:
    - <graded>_best: {tolerance: 1}
    - websites_best: {tolerance: 0.5}
    - utk_21_60_best
    - utk_21_60_distilled
  vgg16: [vgg16_frozen, vgg16_trained]
  resnet: [resnet_ch1, resnet_ch2, resnet_unsupervised_ch2, resnet_random_ch2, resnet_mv_ch1]
  # The L2RCLIP supplement
  leaderboard:
    - utk_21_60_ridge
    - utk_21_60_dex
    - utk_21_60_or_cnn
    - utk_21_60_mwr
    - utk_21_60_mwr_local
    - utk_21_60_drc_orid
    - utk_21_60_gol
    - utk_21_60_zero_shot
    - utk_21_60_ordinalclip
    - utk_21_60_<l2rclip>
  ablations:
    - utk_21_60_zero_shot_prior
    - <ablated>_<ablation>
    - <ablated>_<ablation>_stage_1: {model: <ablated>_<ablation>, stage: 1}
    - <ablated>_l2rclip_stage_1: {model: <ablated>_l2rclip, stage: 1}
  batch: [utk_21_60_batch_<batch>]
  few_shot: [shots_<shots>_<l2rclip>, shots_<shots>, shots_<shots>_mv]
  shift: [shift_10_90_<l2rclip>, shift_<ranks>_<lose>_<l2rclip>]

report:
  supplement: utk_21_60
  headline: [utk_21_60, utk_21_60_mv, ch1, mv_ch1, fgnet_lopo, fgnet_lopo_15_69]
  stand_ins: {geometric_10: ch1, aadb: websites_order, aadb_reg_net: websites_reg_net}
