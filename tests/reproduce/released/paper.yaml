# The paper's datasets and recipe, for a GPU. Its figures have not been measured.
# See docs/pipeline.md and docs/parameters.md.
preset: paper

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
    afad:
      images: 164432
      tolerance: 0.02
      url: https://github.com/afad-dataset/tarball/raw/HEAD/AFAD-Full.tar.xz
      pieces: 46
      md5: 22ff8bcf4acf6e5911ff75a537d5ba91
    morph: {images: 55134}
    aadb:  {images: 9958, tolerance: 0.01}
    clap:  {images: 4691}
    hci:
      images: 1325
      url: http://graphics.cs.cmu.edu/projects/historicalColor/HistoricalColor-ECCV2012-DecadeDatabase.tar
      md5: afb4c47b7da105c4afd1f27e06bea171
    crowdbeauty: {images: 15000, tolerance: 0.1}
  lists:
    balanced:
      url: https://raw.githubusercontent.com/changsukim-ku/order-learning/9878b0376d04edae74ea8f3df97a9bd79f5a906b/index/Balanced/
      md5:
        Balanced_test.txt: 1639212a928cedb412e456fcfb353560
        Balanced_train.txt: 217aaf42d15fe2e3614ff1b411caf874
    morph_a:
      url: https://raw.githubusercontent.com/changsukim-ku/order-learning/9878b0376d04edae74ea8f3df97a9bd79f5a906b/index/MORPH_SettingA/
      md5:
        SettingA_fold0_test.txt: 4e944e62a01b0ac9538e10483299e9e7
        SettingA_fold0_train.txt: 9fc1bbbb74b46ceba747703781eee929
        SettingA_fold1_test.txt: 81d973b95129c4482467d767d3221915
        SettingA_fold1_train.txt: 4836d11305ce30d4ca5770414056aa37
        SettingA_fold2_test.txt: 8a27b091815547da008913b02bf9091e
        SettingA_fold2_train.txt: 4a9584a8d5e39d12b36c24577d266e61
        SettingA_fold3_test.txt: 1419407f3ffe0cf4fbb5e1c84caddfbf
        SettingA_fold3_train.txt: 6f08e39c7407194cd3b8ab030606f186
        SettingA_fold4_test.txt: 5e5ca11080bff667944e2722174a46f8
        SettingA_fold4_train.txt: e610f5b017f9a57633fb720725733241
    morph_b:
      url: https://raw.githubusercontent.com/changsukim-ku/order-learning/9878b0376d04edae74ea8f3df97a9bd79f5a906b/index/MORPH_SettingB/
      md5:
        SettingB_fold0.txt: ddaedcde8562a2046f07e2f5c1db9bbb
        SettingB_fold1.txt: f6791b32a071e0083cd384cfc3b2c967
        SettingB_fold2.txt: ed45a618d540fe7890b18e14639419cd
    morph_c:
      url: https://raw.githubusercontent.com/changsukim-ku/order-learning/9878b0376d04edae74ea8f3df97a9bd79f5a906b/index/MORPH_SettingC/
      md5:
        SettingC.txt: 37d2bd9eeac77d99062ad2bfa0bb5b3b
    morph_d:
      url: https://raw.githubusercontent.com/changsukim-ku/order-learning/9878b0376d04edae74ea8f3df97a9bd79f5a906b/index/MORPH_SettingD/
      md5:
        SettingD.txt: ceb7c3d17e9bb6ba9792fdf62c0acc35

download:
  morph:    {images: [morph], lists: [morph_a, morph_b, morph_c, morph_d]}
  balanced: {images: [morph, afad, utkface], lists: [balanced], listed_only: true}
  fgnet:    {images: [fgnet]}
  aadb:     {images: [aadb]}
  clap:        {images: [clap]}
  hci:         {images: [hci]}
  crowdbeauty: {images: [crowdbeauty]}
collect: {}

align:
  morph:    {faces: true, size: 256}
  balanced: {faces: true, size: 256}
  fgnet:    {faces: true, size: 256}
  aadb:     {faces: false, size: 256}
  clap:        {faces: true, size: 256}
  hci:         {faces: false, size: 256}
  crowdbeauty: {faces: false, size: 256}

rectify: {tolerance: 2, recompute_ages: false}

# The recipe is fixed, so nothing is held out to choose it. AADB brings its own three sides.
sample:
  morph_a:         {dataset: morph, published: morph_a, validation: 0}
  morph_b:         {dataset: morph, published: morph_b, validation: 0}
  morph_c:         {dataset: morph, published: morph_c, validation: 0}
  morph_d:         {dataset: morph, published: morph_d, validation: 0}
  morph_exclusive: {dataset: morph, folds: 5, validation: 0}
  balanced:        {dataset: balanced, published: balanced, validation: 0}
  fgnet:           {dataset: fgnet, folds: subject, validation: 0}
  aadb:            {dataset: aadb}
  clap:            {dataset: clap}
  hci:             {dataset: hci, test: 0.189, validation: 0.023}  # of a decade, 210, 5 and 50
  crowdbeauty:     {dataset: crowdbeauty, folds: 5, validation: 0}
  shots_1:     {dataset: morph, published: morph_a, validation: 0, shots: 1}
  shots_2:     {dataset: morph, published: morph_a, validation: 0, shots: 2}
  shots_4:     {dataset: morph, published: morph_a, validation: 0, shots: 4}
  shots_8:     {dataset: morph, published: morph_a, validation: 0, shots: 8}
  shots_16:    {dataset: morph, published: morph_a, validation: 0, shots: 16}
  shots_32:    {dataset: morph, published: morph_a, validation: 0, shots: 32}
  shots_64:    {dataset: morph, published: morph_a, validation: 0, shots: 64}
  shift_10_90: {dataset: morph, published: morph_a, validation: 0, shift: {ranks: 10, lose: 90}}
  shift_20_80: {dataset: morph, published: morph_a, validation: 0, shift: {ranks: 20, lose: 80}}
  shift_20_90: {dataset: morph, published: morph_a, validation: 0, shift: {ranks: 20, lose: 90}}
  shift_30_80: {dataset: morph, published: morph_a, validation: 0, shift: {ranks: 30, lose: 80}}
  shift_30_90: {dataset: morph, published: morph_a, validation: 0, shift: {ranks: 30, lose: 90}}
  shift_40_80: {dataset: morph, published: morph_a, validation: 0, shift: {ranks: 40, lose: 80}}
  shift_40_90: {dataset: morph, published: morph_a, validation: 0, shift: {ranks: 40, lose: 90}}

embed:
  morph:    {dataset: morph, encoder: timm/vgg16.tv_in1k, size: 224, margin: 32, depths: 1, trained: true}
  balanced: {dataset: balanced, encoder: timm/vgg16.tv_in1k, size: 224, margin: 32, depths: 1, trained: true}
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
  morph_a:         {features: morph, split: morph_a, seeds: 1}
  morph_b:         {features: morph, split: morph_b, seeds: 1}
  morph_c:         {features: morph, split: morph_c, seeds: 1}
  morph_d:         {features: morph, split: morph_d, seeds: 1}
  morph_exclusive: {features: morph, split: morph_exclusive, seeds: 1}
  ch1:             {features: balanced, split: balanced}
  ch2:             {features: balanced, split: balanced, chains: gender}
  ch3:             {features: balanced, split: balanced, chains: race}
  ch6:             {features: balanced, split: balanced, chains: group}
  arithmetic_0:    {features: balanced, split: balanced, scale: arithmetic, tau: 0, epochs: 20, seeds: 1}
  arithmetic_2:    {features: balanced, split: balanced, scale: arithmetic, tau: 2, epochs: 20, seeds: 1}
  arithmetic_5:    {features: balanced, split: balanced, scale: arithmetic, tau: 5, epochs: 20, seeds: 1}
  arithmetic_7:    {features: balanced, split: balanced, scale: arithmetic, tau: 7, epochs: 20, seeds: 1}
  arithmetic_9:    {features: balanced, split: balanced, scale: arithmetic, tau: 9, epochs: 20, seeds: 1}
  geometric_05:    {features: balanced, split: balanced, tau: 0.05, epochs: 20, seeds: 1}
  geometric_10:    {features: balanced, split: balanced, tau: 0.1, epochs: 20, seeds: 1}
  geometric_15:    {features: balanced, split: balanced, tau: 0.15, epochs: 20, seeds: 1}
  geometric_20:    {features: balanced, split: balanced, tau: 0.2, epochs: 20, seeds: 1}
  geometric_25:    {features: balanced, split: balanced, tau: 0.25, epochs: 20, seeds: 1}
  aadb:            {features: aadb, split: aadb, scale: arithmetic, tau: 0.1, seeds: 1,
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
  unsupervised_ch2: {init: ch1, features: balanced, split: balanced, chains: 2}
  unsupervised_ch3: {init: ch1, features: balanced, split: balanced, chains: 3}
  unsupervised_ch6: {init: ch1, features: balanced, split: balanced, chains: 6}
  kappa_10:         {init: ch1, features: balanced, split: balanced, chains: 2, kappa: 0.1, seeds: 1}
  kappa_20:         {init: ch1, features: balanced, split: balanced, chains: 2, kappa: 0.2, seeds: 1}
  kappa_30:         {init: ch1, features: balanced, split: balanced, chains: 2, kappa: 0.3, seeds: 1}
  kappa_40:         {init: ch1, features: balanced, split: balanced, chains: 2, kappa: 0.4, seeds: 1}
  # Controls: as much training and as many references, without the clustering
  random_ch2:       {init: ch1, features: balanced, split: balanced, chains: 2, random: true}
  random_ch3:       {init: ch1, features: balanced, split: balanced, chains: 3, random: true}
  random_ch6:       {init: ch1, features: balanced, split: balanced, chains: 6, random: true}
  longer_ch1:       {init: ch1, features: balanced, split: balanced, chains: 1, random: true}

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
  mv_ch1:   {features: balanced, split: balanced}
  mv_ch2:   {features: balanced, split: balanced, chains: gender}
  mv_ch3:   {features: balanced, split: balanced, chains: race}
  mv_ch6:   {features: balanced, split: balanced, chains: group}
  dex:      {features: balanced, split: balanced, method: dex}
  or_cnn:   {features: balanced, split: balanced, method: or_cnn}
  fgnet_mv: {features: fgnet, split: fgnet, seeds: 1}
  morph_a_mwr: {features: morph, split: morph_a, seeds: 1, method: mwr}
  morph_b_mwr: {features: morph, split: morph_b, seeds: 1, method: mwr}
  morph_c_mwr: {features: morph, split: morph_c, seeds: 1, method: mwr}
  morph_d_mwr: {features: morph, split: morph_d, seeds: 1, method: mwr}
  morph_a_gol: {features: morph, split: morph_a, seeds: 1, method: gol}
  morph_b_gol: {features: morph, split: morph_b, seeds: 1, method: gol}
  morph_c_gol: {features: morph, split: morph_c, seeds: 1, method: gol}
  morph_d_gol: {features: morph, split: morph_d, seeds: 1, method: gol}

# Stage 1 follows a recipe that is unconfirmed, and stage 2 is our choice.
prompt:
  method: l2rclip
  template: a {} year old person.
  context: this is a photo of
  prompt_epochs: 20
  prompt_lr: 3.5e-4
  tower_steps: null
  dropout: 0
  width: 0
  epochs: 40
  batch: 64
  lr: 1e-5
  weight_decay: 0
  one_cycle: false
prompts:
  morph_a_zero_shot:       {features: morph_clip, split: morph_a, method: zero_shot}
  morph_a_ordinalclip:     {features: morph_clip, split: morph_a, method: ordinalclip}
  morph_a_l2rclip_i:       {features: morph_clip, split: morph_a, method: l2rclip_i}
  morph_a_l2rclip:         {features: morph_clip, split: morph_a}
  morph_a_no_context:      {features: morph_clip, split: morph_a, ablation: no_context}
  morph_a_no_rankformer:   {features: morph_clip, split: morph_a, ablation: no_rankformer}
  morph_a_no_cop:          {features: morph_clip, split: morph_a, ablation: no_cop}
  morph_a_mlp:             {features: morph_clip, split: morph_a, ablation: mlp}
  morph_a_batch_16:        {features: morph_clip, split: morph_a, batch: 16}
  morph_a_batch_32:        {features: morph_clip, split: morph_a, batch: 32}
  morph_a_batch_96:        {features: morph_clip, split: morph_a, batch: 96}
  morph_a_batch_128:       {features: morph_clip, split: morph_a, batch: 128}
  shots_1_l2rclip_i:       {features: morph_clip, split: shots_1, method: l2rclip_i}
  shots_1_l2rclip:         {features: morph_clip, split: shots_1}
  shots_2_l2rclip_i:       {features: morph_clip, split: shots_2, method: l2rclip_i}
  shots_2_l2rclip:         {features: morph_clip, split: shots_2}
  shots_4_l2rclip_i:       {features: morph_clip, split: shots_4, method: l2rclip_i}
  shots_4_l2rclip:         {features: morph_clip, split: shots_4}
  shots_8_l2rclip_i:       {features: morph_clip, split: shots_8, method: l2rclip_i}
  shots_8_l2rclip:         {features: morph_clip, split: shots_8}
  shots_16_l2rclip_i:      {features: morph_clip, split: shots_16, method: l2rclip_i}
  shots_16_l2rclip:        {features: morph_clip, split: shots_16}
  shots_32_l2rclip_i:      {features: morph_clip, split: shots_32, method: l2rclip_i}
  shots_32_l2rclip:        {features: morph_clip, split: shots_32}
  shots_64_l2rclip_i:      {features: morph_clip, split: shots_64, method: l2rclip_i}
  shots_64_l2rclip:        {features: morph_clip, split: shots_64}
  shift_10_90_l2rclip_i:   {features: morph_clip, split: shift_10_90, method: l2rclip_i}
  shift_10_90_l2rclip:     {features: morph_clip, split: shift_10_90}
  shift_20_80_l2rclip_i:   {features: morph_clip, split: shift_20_80, method: l2rclip_i}
  shift_20_80_l2rclip:     {features: morph_clip, split: shift_20_80}
  shift_20_90_l2rclip_i:   {features: morph_clip, split: shift_20_90, method: l2rclip_i}
  shift_20_90_l2rclip:     {features: morph_clip, split: shift_20_90}
  shift_30_80_l2rclip_i:   {features: morph_clip, split: shift_30_80, method: l2rclip_i}
  shift_30_80_l2rclip:     {features: morph_clip, split: shift_30_80}
  shift_30_90_l2rclip_i:   {features: morph_clip, split: shift_30_90, method: l2rclip_i}
  shift_30_90_l2rclip:     {features: morph_clip, split: shift_30_90}
  shift_40_80_l2rclip_i:   {features: morph_clip, split: shift_40_80, method: l2rclip_i}
  shift_40_80_l2rclip:     {features: morph_clip, split: shift_40_80}
  shift_40_90_l2rclip_i:   {features: morph_clip, split: shift_40_90, method: l2rclip_i}
  shift_40_90_l2rclip:     {features: morph_clip, split: shift_40_90}
  morph_b_l2rclip:         {features: morph_clip, split: morph_b}
  morph_c_l2rclip:         {features: morph_clip, split: morph_c}
  morph_d_l2rclip:         {features: morph_clip, split: morph_d}
  clap_zero_shot:          {features: clap_clip, split: clap, method: zero_shot}
  clap_no_context:         {features: clap_clip, split: clap, ablation: no_context}
  clap_no_rankformer:      {features: clap_clip, split: clap, ablation: no_rankformer}
  clap_no_cop:             {features: clap_clip, split: clap, ablation: no_cop}
  clap_mlp:                {features: clap_clip, split: clap, ablation: mlp}
  clap_l2rclip:            {features: clap_clip, split: clap}
  hci_zero_shot:           {features: hci_clip, split: hci, method: zero_shot, template: "a scene in the {}."}
  hci_ordinalclip:         {features: hci_clip, split: hci, method: ordinalclip, template: "a scene in the {}."}
  hci_l2rclip:             {features: hci_clip, split: hci, template: "a scene in the {}."}
  crowdbeauty_zero_shot:   {features: crowdbeauty_clip, split: crowdbeauty, method: zero_shot, template: "{} quality."}
  crowdbeauty_ordinalclip: {features: crowdbeauty_clip, split: crowdbeauty, method: ordinalclip, template: "{} quality."}
  crowdbeauty_l2rclip:     {features: crowdbeauty_clip, split: crowdbeauty, template: "{} quality."}

adapt:
  fgnet_balanced: {init: ch1, features: fgnet, split: fgnet, sample: null, posterior: false}

evaluate: {votes: hard, two_step: true, per_class: 5, tolerance: 5}
runs:
  morph_a:              {study: morph, model: morph_a}
  morph_b:              {study: morph, model: morph_b}
  morph_c:              {study: morph, model: morph_c}
  morph_d:              {study: morph, model: morph_d}
  morph_exclusive:      {study: morph, model: morph_exclusive}
  ch1:                  {study: chains, model: ch1}
  ch2:                  {study: chains, model: ch2}
  ch3:                  {study: chains, model: ch3}
  ch6:                  {study: chains, model: ch6}
  ch1_hard:             {study: chains, model: ch1, two_step: false}
  ch1_soft:             {study: chains, model: ch1, votes: soft, two_step: false}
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
  geometric_10:         {study: tau, model: geometric_10}
  geometric_15:         {study: tau, model: geometric_15}
  geometric_20:         {study: tau, model: geometric_20}
  geometric_25:         {study: tau, model: geometric_25}
  fgnet_balanced:       {study: fgnet, model: fgnet_balanced}
  fgnet_balanced_15_69: {study: fgnet, model: fgnet_balanced, labels: [15, 69]}
  fgnet_mv:             {study: fgnet, model: fgnet_mv}
  fgnet_mv_15_69:       {study: fgnet, model: fgnet_mv, labels: [15, 69]}
  aadb:                 {study: aadb, model: aadb, two_step: false, per_class: 10, total: 112, tolerance: 0.1}
  # The L2RCLIP supplement
  morph_a_mwr:             {study: successors, model: morph_a_mwr}
  morph_b_mwr:             {study: successors, model: morph_b_mwr}
  morph_c_mwr:             {study: successors, model: morph_c_mwr}
  morph_d_mwr:             {study: successors, model: morph_d_mwr}
  morph_a_gol:             {study: successors, model: morph_a_gol}
  morph_b_gol:             {study: successors, model: morph_b_gol}
  morph_c_gol:             {study: successors, model: morph_c_gol}
  morph_d_gol:             {study: successors, model: morph_d_gol}
  morph_a_zero_shot:       {study: leaderboard, model: morph_a_zero_shot}
  morph_a_ordinalclip:     {study: leaderboard, model: morph_a_ordinalclip}
  morph_a_l2rclip_i:       {study: leaderboard, model: morph_a_l2rclip_i}
  morph_a_l2rclip:         {study: leaderboard, model: morph_a_l2rclip}
  morph_a_no_context:      {study: ablations, model: morph_a_no_context}
  morph_a_no_rankformer:   {study: ablations, model: morph_a_no_rankformer}
  morph_a_no_cop:          {study: ablations, model: morph_a_no_cop}
  morph_a_mlp:             {study: ablations, model: morph_a_mlp}
  morph_a_batch_16:        {study: batch, model: morph_a_batch_16}
  morph_a_batch_32:        {study: batch, model: morph_a_batch_32}
  morph_a_batch_96:        {study: batch, model: morph_a_batch_96}
  morph_a_batch_128:       {study: batch, model: morph_a_batch_128}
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
  morph_b_l2rclip:         {study: successors, model: morph_b_l2rclip}
  morph_c_l2rclip:         {study: successors, model: morph_c_l2rclip}
  morph_d_l2rclip:         {study: successors, model: morph_d_l2rclip}
  clap_zero_shot:          {study: clap, model: clap_zero_shot}
  clap_no_context:         {study: clap, model: clap_no_context}
  clap_no_rankformer:      {study: clap, model: clap_no_rankformer}
  clap_no_cop:             {study: clap, model: clap_no_cop}
  clap_mlp:                {study: clap, model: clap_mlp}
  clap_l2rclip:            {study: clap, model: clap_l2rclip}
  hci_zero_shot:           {study: hci, model: hci_zero_shot, tolerance: 0.5}
  hci_ordinalclip:         {study: hci, model: hci_ordinalclip, tolerance: 0.5}
  hci_l2rclip:             {study: hci, model: hci_l2rclip, tolerance: 0.5}
  crowdbeauty_zero_shot:   {study: crowdbeauty, model: crowdbeauty_zero_shot, tolerance: 0.5}
  crowdbeauty_ordinalclip: {study: crowdbeauty, model: crowdbeauty_ordinalclip, tolerance: 0.5}
  crowdbeauty_l2rclip:     {study: crowdbeauty, model: crowdbeauty_l2rclip, tolerance: 0.5}

report:
  supplement: morph_a
  headline: [morph_c, morph_d, ch1, unsupervised_ch2, mv_ch1, fgnet_balanced_15_69, aadb]
