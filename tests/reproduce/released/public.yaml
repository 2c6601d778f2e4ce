# UTKFace and FG-NET with a frozen SigLIP 2 encoder, for a laptop CPU. See docs/parameters.md.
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
  # The standard split, with fewer training images
  shots_1:     {dataset: utkface, published: utk_21_60, shots: 1}
  shots_2:     {dataset: utkface, published: utk_21_60, shots: 2}
  shots_4:     {dataset: utkface, published: utk_21_60, shots: 4}
  shots_8:     {dataset: utkface, published: utk_21_60, shots: 8}
  shots_16:    {dataset: utkface, published: utk_21_60, shots: 16}
  shots_32:    {dataset: utkface, published: utk_21_60, shots: 32}
  shots_64:    {dataset: utkface, published: utk_21_60, shots: 64}
  shift_10_90: {dataset: utkface, published: utk_21_60, shift: {ranks: 10, of: 62, lose: 90}}
  shift_20_80: {dataset: utkface, published: utk_21_60, shift: {ranks: 20, of: 62, lose: 80}}
  shift_20_90: {dataset: utkface, published: utk_21_60, shift: {ranks: 20, of: 62, lose: 90}}
  shift_30_80: {dataset: utkface, published: utk_21_60, shift: {ranks: 30, of: 62, lose: 80}}
  shift_30_90: {dataset: utkface, published: utk_21_60, shift: {ranks: 30, of: 62, lose: 90}}
  shift_40_80: {dataset: utkface, published: utk_21_60, shift: {ranks: 40, of: 62, lose: 80}}
  shift_40_90: {dataset: utkface, published: utk_21_60, shift: {ranks: 40, of: 62, lose: 90}}

embed:
  utkface:       {dataset: utkface, encoder: google/siglip2-base-patch16-224, size: 224, int8: true, degrade_every: 8}
  fgnet:         {dataset: fgnet, encoder: google/siglip2-base-patch16-224, size: 224, int8: true}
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
  utk_21_60:     {features: utkface, split: utk_21_60, lr: 3e-4, dropout: 0.3}
  utk_all:       {features: utkface, split: utk_all}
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
  vgg16_frozen:  {features: vgg16_frozen, split: balanced, seeds: 1, lr: 3e-4, dropout: 0.3, epochs: 12}
  vgg16_trained: {features: vgg16_trained, split: balanced, seeds: 1,
    epochs: 3, batch: 32, lr: 1e-4, dropout: 0, references: {rounds: 0}}
  shots_1:  {features: utkface, split: shots_1, seeds: 1, min_steps: 300}
  shots_2:  {features: utkface, split: shots_2, seeds: 1, min_steps: 300}
  shots_4:  {features: utkface, split: shots_4, seeds: 1, min_steps: 300}
  shots_8:  {features: utkface, split: shots_8, seeds: 1, min_steps: 300}
  shots_16: {features: utkface, split: shots_16, seeds: 1, min_steps: 300}
  shots_32: {features: utkface, split: shots_32, seeds: 1, min_steps: 300}
  shots_64: {features: utkface, split: shots_64, seeds: 1, min_steps: 300}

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
  utk_21_60_mv: {features: utkface, split: utk_21_60, lr: 3e-4, dropout: 0.3}
  mv_ch1:       {features: utkface, split: balanced}
  mv_ch2:       {features: utkface, split: balanced, chains: gender}
  mv_ch3:       {features: utkface, split: balanced, chains: race}
  mv_ch6:       {features: utkface, split: balanced, chains: group}
  dex:          {features: utkface, split: balanced, method: dex, dropout: 0.3, epochs: 6}
  or_cnn:       {features: utkface, split: balanced, method: or_cnn, dropout: 0.3, epochs: 6}
  fgnet_mv:     {features: fgnet, split: fgnet}
  utk_21_60_dex:    {features: utkface, split: utk_21_60, seeds: 1, method: dex, epochs: 6}
  utk_21_60_or_cnn: {features: utkface, split: utk_21_60, seeds: 1, method: or_cnn}
  utk_21_60_mwr:    {features: utkface, split: utk_21_60, seeds: 1, method: mwr, lr: 3e-4, dropout: 0.3}
  utk_21_60_gol:    {features: utkface, split: utk_21_60, seeds: 1, method: gol, lr: 3e-4, epochs: 6}
  shots_1_mv:  {features: utkface, split: shots_1, seeds: 1}
  shots_2_mv:  {features: utkface, split: shots_2, seeds: 1}
  shots_4_mv:  {features: utkface, split: shots_4, seeds: 1}
  shots_8_mv:  {features: utkface, split: shots_8, seeds: 1}
  shots_16_mv: {features: utkface, split: shots_16, seeds: 1}
  shots_32_mv: {features: utkface, split: shots_32, seeds: 1}
  shots_64_mv: {features: utkface, split: shots_64, seeds: 1}

prompt:
  method: l2rclip
  template: a {} year old person.
  context: this is a photo of
  alpha: 0.1
  prompt_epochs: 3
  prompt_lr: 1e-3
  tower_steps: 6
  dropout: 0.6
  width: 256
  epochs: 6
  min_steps: 300
  batch: 64
  lr: 1e-3
prompts:
  utk_21_60_zero_shot:     {features: utkface, split: utk_21_60, method: zero_shot}
  utk_21_60_ordinalclip:   {features: utkface, split: utk_21_60, method: ordinalclip}
  utk_21_60_l2rclip_i:     {features: utkface, split: utk_21_60, method: l2rclip_i}
  utk_21_60_l2rclip:       {features: utkface, split: utk_21_60}
  utk_21_60_no_context:    {features: utkface, split: utk_21_60, ablation: no_context}
  utk_21_60_no_rankformer: {features: utkface, split: utk_21_60, ablation: no_rankformer}
  utk_21_60_no_cop:        {features: utkface, split: utk_21_60, ablation: no_cop}
  utk_21_60_mlp:           {features: utkface, split: utk_21_60, ablation: mlp}
  utk_21_60_batch_16:      {features: utkface, split: utk_21_60, batch: 16}
  utk_21_60_batch_32:      {features: utkface, split: utk_21_60, batch: 32}
  utk_21_60_batch_96:      {features: utkface, split: utk_21_60, batch: 96}
  utk_21_60_batch_128:     {features: utkface, split: utk_21_60, batch: 128}
  shots_1_l2rclip_i:       {features: utkface, split: shots_1, method: l2rclip_i}
  shots_1_l2rclip:         {features: utkface, split: shots_1}
  shots_2_l2rclip_i:       {features: utkface, split: shots_2, method: l2rclip_i}
  shots_2_l2rclip:         {features: utkface, split: shots_2}
  shots_4_l2rclip_i:       {features: utkface, split: shots_4, method: l2rclip_i}
  shots_4_l2rclip:         {features: utkface, split: shots_4}
  shots_8_l2rclip_i:       {features: utkface, split: shots_8, method: l2rclip_i}
  shots_8_l2rclip:         {features: utkface, split: shots_8}
  shots_16_l2rclip_i:      {features: utkface, split: shots_16, method: l2rclip_i}
  shots_16_l2rclip:        {features: utkface, split: shots_16}
  shots_32_l2rclip_i:      {features: utkface, split: shots_32, method: l2rclip_i}
  shots_32_l2rclip:        {features: utkface, split: shots_32}
  shots_64_l2rclip_i:      {features: utkface, split: shots_64, method: l2rclip_i}
  shots_64_l2rclip:        {features: utkface, split: shots_64}
  shift_10_90_l2rclip_i:   {features: utkface, split: shift_10_90, method: l2rclip_i}
  shift_10_90_l2rclip:     {features: utkface, split: shift_10_90}
  shift_20_80_l2rclip_i:   {features: utkface, split: shift_20_80, method: l2rclip_i}
  shift_20_80_l2rclip:     {features: utkface, split: shift_20_80}
  shift_20_90_l2rclip_i:   {features: utkface, split: shift_20_90, method: l2rclip_i}
  shift_20_90_l2rclip:     {features: utkface, split: shift_20_90}
  shift_30_80_l2rclip_i:   {features: utkface, split: shift_30_80, method: l2rclip_i}
  shift_30_80_l2rclip:     {features: utkface, split: shift_30_80}
  shift_30_90_l2rclip_i:   {features: utkface, split: shift_30_90, method: l2rclip_i}
  shift_30_90_l2rclip:     {features: utkface, split: shift_30_90}
  shift_40_80_l2rclip_i:   {features: utkface, split: shift_40_80, method: l2rclip_i}
  shift_40_80_l2rclip:     {features: utkface, split: shift_40_80}
  shift_40_90_l2rclip_i:   {features: utkface, split: shift_40_90, method: l2rclip_i}
  shift_40_90_l2rclip:     {features: utkface, split: shift_40_90}

adapt:
  fgnet_lopo:     {init: utk_all, features: fgnet, split: fgnet}
  fgnet_lopo_mc:  {init: utk_all, features: fgnet, split: fgnet, posterior: false}
  fgnet_balanced: {init: ch1, features: fgnet, split: fgnet, posterior: false}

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
  fgnet_lopo_mc:        {study: fgnet, model: fgnet_lopo_mc}
  fgnet_balanced:       {study: fgnet, model: fgnet_balanced}
  fgnet_balanced_15_69: {study: fgnet, model: fgnet_balanced, labels: [15, 69]}
  fgnet_mv:             {study: fgnet, model: fgnet_mv}
  fgnet_mv_15_69:       {study: fgnet, model: fgnet_mv, labels: [15, 69]}
  vgg16_frozen:         {study: vgg16, model: vgg16_frozen}
  vgg16_trained:        {study: vgg16, model: vgg16_trained}
  # The L2RCLIP supplement
  utk_21_60_dex:           {study: leaderboard, model: utk_21_60_dex}
  utk_21_60_or_cnn:        {study: leaderboard, model: utk_21_60_or_cnn}
  utk_21_60_mwr:           {study: leaderboard, model: utk_21_60_mwr}
  utk_21_60_gol:           {study: leaderboard, model: utk_21_60_gol}
  utk_21_60_zero_shot:     {study: leaderboard, model: utk_21_60_zero_shot}
  utk_21_60_ordinalclip:   {study: leaderboard, model: utk_21_60_ordinalclip}
  utk_21_60_l2rclip_i:     {study: leaderboard, model: utk_21_60_l2rclip_i}
  utk_21_60_l2rclip:       {study: leaderboard, model: utk_21_60_l2rclip}
  utk_21_60_no_context:    {study: ablations, model: utk_21_60_no_context}
  utk_21_60_no_rankformer: {study: ablations, model: utk_21_60_no_rankformer}
  utk_21_60_no_cop:        {study: ablations, model: utk_21_60_no_cop}
  utk_21_60_mlp:           {study: ablations, model: utk_21_60_mlp}
  utk_21_60_batch_16:      {study: batch, model: utk_21_60_batch_16}
  utk_21_60_batch_32:      {study: batch, model: utk_21_60_batch_32}
  utk_21_60_batch_96:      {study: batch, model: utk_21_60_batch_96}
  utk_21_60_batch_128:     {study: batch, model: utk_21_60_batch_128}
  shots_1_l2rclip_i:       {study: few_shot, model: shots_1_l2rclip_i}
  shots_1_l2rclip:         {study: few_shot, model: shots_1_l2rclip}
  shots_2_l2rclip_i:       {study: few_shot, model: shots_2_l2rclip_i}
  shots_2_l2rclip:         {study: few_shot, model: shots_2_l2rclip}
  shots_4_l2rclip_i:       {study: few_shot, model: shots_4_l2rclip_i}
  shots_4_l2rclip:         {study: few_shot, model: shots_4_l2rclip}
  shots_8_l2rclip_i:       {study: few_shot, model: shots_8_l2rclip_i}
  shots_8_l2rclip:         {study: few_shot, model: shots_8_l2rclip}
  shots_16_l2rclip_i:      {study: few_shot, model: shots_16_l2rclip_i}
  shots_16_l2rclip:        {study: few_shot, model: shots_16_l2rclip}
  shots_32_l2rclip_i:      {study: few_shot, model: shots_32_l2rclip_i}
  shots_32_l2rclip:        {study: few_shot, model: shots_32_l2rclip}
  shots_64_l2rclip_i:      {study: few_shot, model: shots_64_l2rclip_i}
  shots_64_l2rclip:        {study: few_shot, model: shots_64_l2rclip}
  shots_1:                 {study: few_shot, model: shots_1}
  shots_2:                 {study: few_shot, model: shots_2}
  shots_4:                 {study: few_shot, model: shots_4}
  shots_8:                 {study: few_shot, model: shots_8}
  shots_16:                {study: few_shot, model: shots_16}
  shots_32:                {study: few_shot, model: shots_32}
  shots_64:                {study: few_shot, model: shots_64}
  shots_1_mv:              {study: few_shot, model: shots_1_mv}
  shots_2_mv:              {study: few_shot, model: shots_2_mv}
  shots_4_mv:              {study: few_shot, model: shots_4_mv}
  shots_8_mv:              {study: few_shot, model: shots_8_mv}
  shots_16_mv:             {study: few_shot, model: shots_16_mv}
  shots_32_mv:             {study: few_shot, model: shots_32_mv}
  shots_64_mv:             {study: few_shot, model: shots_64_mv}
  shift_10_90_l2rclip_i:   {study: shift, model: shift_10_90_l2rclip_i}
  shift_10_90_l2rclip:     {study: shift, model: shift_10_90_l2rclip}
  shift_20_80_l2rclip_i:   {study: shift, model: shift_20_80_l2rclip_i}
  shift_20_80_l2rclip:     {study: shift, model: shift_20_80_l2rclip}
  shift_20_90_l2rclip_i:   {study: shift, model: shift_20_90_l2rclip_i}
  shift_20_90_l2rclip:     {study: shift, model: shift_20_90_l2rclip}
  shift_30_80_l2rclip_i:   {study: shift, model: shift_30_80_l2rclip_i}
  shift_30_80_l2rclip:     {study: shift, model: shift_30_80_l2rclip}
  shift_30_90_l2rclip_i:   {study: shift, model: shift_30_90_l2rclip_i}
  shift_30_90_l2rclip:     {study: shift, model: shift_30_90_l2rclip}
  shift_40_80_l2rclip_i:   {study: shift, model: shift_40_80_l2rclip_i}
  shift_40_80_l2rclip:     {study: shift, model: shift_40_80_l2rclip}
  shift_40_90_l2rclip_i:   {study: shift, model: shift_40_90_l2rclip_i}
  shift_40_90_l2rclip:     {study: shift, model: shift_40_90_l2rclip}

report:
  supplement: utk_21_60
  headline: [utk_21_60, utk_21_60_mv, ch1, mv_ch1, fgnet_lopo, fgnet_lopo_15_69]
  stand_ins: {geometric_10: ch1}
