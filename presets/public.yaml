# UTKFace and FG-NET with a frozen SigLIP encoder, for a laptop CPU. See docs/parameters.md.
preset: public

sources:
  images:
    utkface:
      images: 23708
      url: https://huggingface.co/datasets/py97/UTKFace-Cropped/resolve/main/UTKFace.tar.gz
      md5: ae1a16905fbd795db921ff1d940df9cc
    fgnet:
      images: 1002
      url: https://yanweifu.github.io/FG_NET_data/FGNET.zip
      md5: 1206978cac3626321b84c22b24cc8d19
  lists:
    utk_21_60:
      url: https://raw.githubusercontent.com/Raschka-research-group/coral-cnn/172046dbc5d3b1a6b219237929f20021ccf854d4/datasets/train-test-csv/
      md5:
        utk_test.csv: 920445165212824c565882ae3f76309e
        utk_train.csv: 6c4619ca88451ed8ae6c974c4c82d4bf

download:
  utkface: {images: [utkface], lists: [utk_21_60]}
  fgnet:   {images: [fgnet]}
collect: {}

align:
  utkface: {faces: true, size: 224}
  fgnet:   {faces: true, size: 224}

rectify: {tolerance: 2, recompute_ages: false}

# The first three are one partition of UTKFace: the standard split, extended to all ages.
sample:
  utk_21_60: {dataset: utkface, published: utk_21_60}
  utk_all:   {dataset: utkface, published: utk_21_60, extend: true}
  balanced:  {dataset: utkface, published: utk_21_60, extend: true, labels: [15, 80], balanced: true}
  fgnet:     {dataset: fgnet, folds: subject, validation: 0}

embed:
  utkface:       {dataset: utkface, encoder: google/siglip-base-patch16-224, size: 224, int8: true}
  fgnet:         {dataset: fgnet, encoder: google/siglip-base-patch16-224, size: 224, int8: true}
  vgg16_frozen:  {dataset: utkface, encoder: timm/vgg16.tv_in1k, size: 48}
  vgg16_trained: {dataset: utkface, encoder: timm/vgg16.tv_in1k, size: 48, trained: true}

# Each method's lr, dropout and epochs are the best of benchmarks/tune.py's grid, on validation data.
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
  utk_21_60:     {features: utkface, split: utk_21_60, seeds: 1, lr: 3e-4}
  utk_all:       {features: utkface, split: utk_all, seeds: 1}
  ch1:           {features: utkface, split: balanced}
  ch2:           {features: utkface, split: balanced, chains: gender}
  ch3:           {features: utkface, split: balanced, chains: race}
  ch6:           {features: utkface, split: balanced, chains: group}
  arithmetic_0:  {features: utkface, split: balanced, scale: arithmetic, tau: 0}
  arithmetic_2:  {features: utkface, split: balanced, scale: arithmetic, tau: 2}
  arithmetic_5:  {features: utkface, split: balanced, scale: arithmetic, tau: 5}
  arithmetic_7:  {features: utkface, split: balanced, scale: arithmetic, tau: 7}
  arithmetic_9:  {features: utkface, split: balanced, scale: arithmetic, tau: 9}
  geometric_05:  {features: utkface, split: balanced, tau: 0.05}
  geometric_15:  {features: utkface, split: balanced, tau: 0.15}
  geometric_20:  {features: utkface, split: balanced, tau: 0.2}
  geometric_25:  {features: utkface, split: balanced, tau: 0.25}
  vgg16_frozen:  {features: vgg16_frozen, split: balanced, seeds: 1}
  vgg16_trained: {features: vgg16_trained, split: balanced, seeds: 1,
    epochs: 3, batch: 32, lr: 1e-4, dropout: 0, references: {rounds: 0}}

cluster_chains: {iterations: 6, tolerance: 0.01, per_class: 5, keep: 5, sample: 1024, epochs: 1, lr: 1e-4}
clusterings:
  unsupervised_ch2: {init: ch1, features: utkface, split: balanced, chains: 2}
  unsupervised_ch3: {init: ch1, features: utkface, split: balanced, chains: 3}
  unsupervised_ch6: {init: ch1, features: utkface, split: balanced, chains: 6}
  kappa_10:         {init: ch1, features: utkface, split: balanced, chains: 2, kappa: 0.1}
  kappa_20:         {init: ch1, features: utkface, split: balanced, chains: 2, kappa: 0.2}
  kappa_30:         {init: ch1, features: utkface, split: balanced, chains: 2, kappa: 0.3}
  kappa_40:         {init: ch1, features: utkface, split: balanced, chains: 2, kappa: 0.4}
  # Controls: as much training and as many references, without the clustering
  random_ch2:       {init: ch1, features: utkface, split: balanced, chains: 2, random: true}
  random_ch3:       {init: ch1, features: utkface, split: balanced, chains: 3, random: true}
  random_ch6:       {init: ch1, features: utkface, split: balanced, chains: 6, random: true}
  longer_ch1:       {init: ch1, features: utkface, split: balanced, chains: 1, random: true}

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
  utk_21_60_mv: {features: utkface, split: utk_21_60, seeds: 1}
  mv_ch1:       {features: utkface, split: balanced}
  mv_ch2:       {features: utkface, split: balanced, chains: gender}
  mv_ch3:       {features: utkface, split: balanced, chains: race}
  mv_ch6:       {features: utkface, split: balanced, chains: group}
  dex:          {features: utkface, split: balanced, method: dex, dropout: 0.3, epochs: 6}
  or_cnn:       {features: utkface, split: balanced, method: or_cnn, dropout: 0.3, epochs: 6}
  fgnet_mv:     {features: fgnet, split: fgnet, seeds: 1}

adapt:
  fgnet_lopo:     {init: utk_all, features: fgnet, split: fgnet}
  fgnet_balanced: {init: ch1, features: fgnet, split: fgnet}

evaluate: {votes: soft, two_step: false, per_class: 5, tolerance: 5}
runs:
  utk_21_60:            {study: utk, model: utk_21_60}
  utk_21_60_mv:         {study: utk, model: utk_21_60_mv}
  ch1:                  {study: chains, model: ch1}
  ch2:                  {study: chains, model: ch2}
  ch3:                  {study: chains, model: ch3}
  ch6:                  {study: chains, model: ch6}
  ch1_hard:             {study: chains, model: ch1, votes: hard}
  ch1_two_step:         {study: chains, model: ch1, votes: hard, two_step: true}
  unsupervised_ch2:     {study: chains, model: unsupervised_ch2}
  unsupervised_ch3:     {study: chains, model: unsupervised_ch3}
  unsupervised_ch6:     {study: chains, model: unsupervised_ch6}
  random_ch2:           {study: chains, model: random_ch2}
  random_ch3:           {study: chains, model: random_ch3}
  random_ch6:           {study: chains, model: random_ch6}
  longer_ch1:           {study: chains, model: longer_ch1}
  mv_ch1:               {study: chains, model: mv_ch1}
  mv_ch2:               {study: chains, model: mv_ch2}
  mv_ch3:               {study: chains, model: mv_ch3}
  mv_ch6:               {study: chains, model: mv_ch6}
  dex:                  {study: chains, model: dex}
  or_cnn:               {study: chains, model: or_cnn}
  kappa_10:             {study: kappa, model: kappa_10}
  kappa_20:             {study: kappa, model: kappa_20}
  kappa_30:             {study: kappa, model: kappa_30}
  kappa_40:             {study: kappa, model: kappa_40}
  arithmetic_0:         {study: tau, model: arithmetic_0}
  arithmetic_2:         {study: tau, model: arithmetic_2}
  arithmetic_5:         {study: tau, model: arithmetic_5}
  arithmetic_7:         {study: tau, model: arithmetic_7}
  arithmetic_9:         {study: tau, model: arithmetic_9}
  geometric_05:         {study: tau, model: geometric_05}
  geometric_15:         {study: tau, model: geometric_15}
  geometric_20:         {study: tau, model: geometric_20}
  geometric_25:         {study: tau, model: geometric_25}
  utk_all:              {study: fgnet, model: utk_all}
  fgnet_lopo:           {study: fgnet, model: fgnet_lopo}
  fgnet_lopo_15_69:     {study: fgnet, model: fgnet_lopo, labels: [15, 69]}
  fgnet_balanced:       {study: fgnet, model: fgnet_balanced}
  fgnet_balanced_15_69: {study: fgnet, model: fgnet_balanced, labels: [15, 69]}
  fgnet_mv:             {study: fgnet, model: fgnet_mv}
  fgnet_mv_15_69:       {study: fgnet, model: fgnet_mv, labels: [15, 69]}
  vgg16_frozen:         {study: vgg16, model: vgg16_frozen}
  vgg16_trained:        {study: vgg16, model: vgg16_trained}

report:
  headline: [utk_21_60, utk_21_60_mv, ch1, mv_ch1, fgnet_lopo, fgnet_lopo_15_69]
  stand_ins: {geometric_10: ch1}
