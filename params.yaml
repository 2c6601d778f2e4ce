# Drawn faces and a small network: every kind of study in minutes, with no download.
# Every figure that it gives is synthetic. See docs/parameters.md.
preset: demo

sources: {}
download:
  faces:      {draw: {people: 160, photos: 4, ages: [15, 60]}}
  old_prints: {draw: {people: 8, photos: 12, ages: [5, 60], old_print: true, seed: 1}}
  scenes:     {draw: {scenes: 400}}
collect: {}

align:
  faces:      {faces: true, size: 64}
  old_prints: {faces: true, size: 64}
  scenes:     {faces: false, size: 64}

rectify: {tolerance: 2, recompute_ages: false}

sample:
  balanced:   {dataset: faces, balanced: true, test: 0.3}
  old_prints: {dataset: old_prints, folds: subject, validation: 0}
  scenes:     {dataset: scenes, folds: 2}

embed:
  pixels:     {dataset: faces, encoder: small, size: 48, depths: 1, trained: true}
  faces:      {dataset: faces, encoder: small, size: 64}
  old_prints: {dataset: old_prints, encoder: small, size: 64}
  scenes:     {dataset: scenes, encoder: small, size: 64}

pretrain:
  scale: geometric
  tau: 0.1
  dropout: 0.1
  width: 64
  hidden: [32]
  epochs: 25
  batch: 64
  lr: 3e-3
  seeds: 2
select_references: {rounds: 3, per_class: 2, keep: 3, sample: 256, epochs: 1, lr: 1e-4}
comparators:
  end_to_end:   {features: pixels, split: balanced, seeds: 1, epochs: 40, references: {rounds: 1}}
  ch1:          {features: faces, split: balanced}
  ch2:          {features: faces, split: balanced, chains: gender}
  ch6:          {features: faces, split: balanced, chains: group}
  arithmetic_5: {features: faces, split: balanced, scale: arithmetic, tau: 5}
  scenes:       {features: scenes, split: scenes, scale: arithmetic, tau: 0.1, seeds: 1}

cluster_chains: {iterations: 3, per_class: 2, keep: 2, sample: 256, epochs: 3, lr: 1e-3}
clusterings:
  unsupervised_ch2: {init: ch1, features: faces, split: balanced, chains: 2}
  kappa_10:         {init: ch1, features: faces, split: balanced, chains: 2, kappa: 0.1}
  # Controls: as much training and as many references, without the clustering
  random_ch2:       {init: ch1, features: faces, split: balanced, chains: 2, random: true}
  longer_ch1:       {init: ch1, features: faces, split: balanced, chains: 1, random: true}

baseline:
  method: mv
  dropout: 0.1
  width: 64
  hidden: [32]
  epochs: 25
  min_steps: 150
  batch: 64
  lr: 3e-3
  seeds: 2
baselines:
  mv_ch1:        {features: faces, split: balanced}
  mv_ch2:        {features: faces, split: balanced, chains: gender}
  dex:           {features: faces, split: balanced, method: dex}
  or_cnn:        {features: faces, split: balanced, method: or_cnn}
  old_prints_mv: {features: old_prints, split: old_prints, seeds: 1}
  mwr:           {features: faces, split: balanced, method: mwr}
  gol:           {features: faces, split: balanced, method: gol, batch: 32}

# The language-driven methods need a pretrained text tower, and so a download.
prompt: {}
prompts: {}

adapt:
  old_prints: {init: ch1, features: old_prints, split: old_prints, keep: 2}

evaluate: {votes: soft, two_step: false, per_class: 2, tolerance: 5}
runs:
  end_to_end:       {study: end_to_end, model: end_to_end}
  ch1:              {study: chains, model: ch1}
  ch1_hard:         {study: chains, model: ch1, votes: hard}
  ch1_two_step:     {study: chains, model: ch1, votes: hard, two_step: true}
  ch2:              {study: chains, model: ch2}
  ch6:              {study: chains, model: ch6}
  unsupervised_ch2: {study: chains, model: unsupervised_ch2}
  random_ch2:       {study: chains, model: random_ch2}
  longer_ch1:       {study: chains, model: longer_ch1}
  mv_ch1:           {study: chains, model: mv_ch1}
  mv_ch2:           {study: chains, model: mv_ch2}
  dex:              {study: chains, model: dex}
  or_cnn:           {study: chains, model: or_cnn}
  mwr:              {study: leaderboard, model: mwr}
  gol:              {study: leaderboard, model: gol}
  kappa_10:         {study: kappa, model: kappa_10}
  arithmetic_5:     {study: tau, model: arithmetic_5}
  old_prints:       {study: transfer, model: old_prints}
  old_prints_mv:    {study: transfer, model: old_prints_mv}
  scenes:           {study: scores, model: scenes, total: 112, tolerance: 0.1}

report:
  headline: [end_to_end, ch1, mv_ch1, old_prints, scenes]
  supplement: balanced
  stand_ins:
    balanced: ch1
    balanced_mv: mv_ch1
    balanced_dex: dex
    balanced_or_cnn: or_cnn
    balanced_mwr: mwr
    balanced_gol: gol
    geometric_10: ch1
    fgnet_balanced: old_prints
    fgnet_mv: old_prints_mv
    aadb: scenes
