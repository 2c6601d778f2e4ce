# Expanded from presets/public.yaml. See docs/parameters.md.
preset: public

download:
  utkface: {images: [utkface], lists: [utk_21_60]}
  fgnet: {images: [fgnet]}
  coffee: {images: [coffee]}
  elpv: {images: [elpv]}
  websites: {images: [websites]}
  websites_pairs: {images: [websites_pairs]}

collect: {}

align:
  utkface: {faces: true, size: 224}
  fgnet: {faces: true, size: 224}
  coffee: {faces: false, size: 448}
  elpv: {faces: false, size: 448}
  websites: {faces: false, size: 448}
  websites_pairs: {faces: false, size: 224}

rectify:
  tolerance: 2
  recompute_ages: false

sample:
  utk_21_60: {dataset: utkface, published: utk_21_60}
  utk_all: {dataset: utkface, published: utk_21_60, extend: true}
  balanced: {dataset: utkface, published: utk_21_60, extend: true, labels: [15, 80], balanced: true}
  fgnet: {dataset: fgnet, folds: subject, validation: 0}
  coffee: {dataset: coffee}
  elpv: {dataset: elpv, validation: 0}
  websites: {dataset: websites, validation: 0}
  websites_held_out: {dataset: websites, validation: 0.2}
  websites_pairs: {dataset: websites_pairs, folds: 10, validation: 0}
  shots_1: {dataset: utkface, published: utk_21_60, shots: 1}
  shots_2: {dataset: utkface, published: utk_21_60, shots: 2}
  shots_4: {dataset: utkface, published: utk_21_60, shots: 4}
  shots_8: {dataset: utkface, published: utk_21_60, shots: 8}
  shots_16: {dataset: utkface, published: utk_21_60, shots: 16}
  shots_32: {dataset: utkface, published: utk_21_60, shots: 32}
  shots_64: {dataset: utkface, published: utk_21_60, shots: 64}
  shift_10_90: {dataset: utkface, published: utk_21_60, shift: {ranks: 10, of: 62, lose: 90}}
  shift_20_80: {dataset: utkface, published: utk_21_60, shift: {ranks: 20, of: 62, lose: 80}}
  shift_20_90: {dataset: utkface, published: utk_21_60, shift: {ranks: 20, of: 62, lose: 90}}
  shift_30_80: {dataset: utkface, published: utk_21_60, shift: {ranks: 30, of: 62, lose: 80}}
  shift_30_90: {dataset: utkface, published: utk_21_60, shift: {ranks: 30, of: 62, lose: 90}}
  shift_40_80: {dataset: utkface, published: utk_21_60, shift: {ranks: 40, of: 62, lose: 80}}
  shift_40_90: {dataset: utkface, published: utk_21_60, shift: {ranks: 40, of: 62, lose: 90}}

embed:
  utkface: {dataset: utkface, encoder: google/siglip2-base-patch16-224, size: 224, int8: true, degrade_every: 8}
  fgnet: {dataset: fgnet, encoder: google/siglip2-base-patch16-224, size: 224, int8: true}
  coffee: {dataset: coffee, encoder: google/siglip2-base-patch16-224, size: 224, int8: true, spreads: true}
  elpv: {dataset: elpv, encoder: google/siglip2-base-patch16-224, size: 224, int8: true, spreads: true}
  websites: {dataset: websites, encoder: google/siglip2-base-patch16-224, size: 224, int8: true, spreads: true}
  coffee_best: {dataset: coffee, encoder: google/siglip2-base-patch16-224, size: 224, int8: true, spreads: true, beside: [{encoder: timm/efficientnet_b0.ra_in1k, size: 448, spreads: true}]}
  elpv_best: {dataset: elpv, encoder: google/siglip2-base-patch16-224, size: 224, int8: true, spreads: true, beside: [{encoder: timm/efficientnet_b0.ra_in1k, size: 448, spreads: true}]}
  websites_best: {dataset: websites, encoder: google/siglip2-base-patch16-224, size: 224, int8: true, spreads: true, beside: [{encoder: timm/efficientnet_b0.ra_in1k, size: 448, spreads: true}]}
  websites_pairs: {dataset: websites_pairs, encoder: google/siglip2-base-patch16-224, size: 224, int8: true}
  resnet: {dataset: utkface, encoder: timm/resnet18.a1_in1k, size: 48, margin: 6, depths: 1, trained: true}
  vgg16_frozen: {dataset: utkface, encoder: timm/vgg16.tv_in1k, size: 48}
  vgg16_trained: {dataset: utkface, encoder: timm/vgg16.tv_in1k, size: 48, trained: true}

pretrain:
  scale: geometric
  tau: 0.1
  dropout: 0.6
  width: 256
  hidden: [64]
  epochs: 6
  batch: 64
  lr: 0.001
  weight_decay: 0.05
  seeds: 3

select_references:
  rounds: 3
  per_class: 5
  keep: 10
  sample: 1024
  epochs: 1
  lr: 0.0001

comparators:
  utk_21_60: {features: utkface, split: utk_21_60, lr: 0.0003, dropout: 0.3}
  utk_all: {features: utkface, split: utk_all, seeds: 1}
  ch1: {features: utkface, split: balanced}
  ch2: {features: utkface, split: balanced, chains: gender}
  ch3: {features: utkface, split: balanced, chains: race}
  ch6: {features: utkface, split: balanced, chains: group}
  literal_ch2: {features: utkface, split: balanced, chains: gender, literal: true, references: {literal: true}}
  literal_ch3: {features: utkface, split: balanced, chains: race, literal: true, references: {literal: true}}
  literal_ch6: {features: utkface, split: balanced, chains: group, literal: true, references: {literal: true}}
  arithmetic_0: {features: utkface, split: balanced, scale: arithmetic, tau: 0}
  arithmetic_2: {features: utkface, split: balanced, scale: arithmetic, tau: 2}
  arithmetic_5: {features: utkface, split: balanced, scale: arithmetic, tau: 5}
  arithmetic_7: {features: utkface, split: balanced, scale: arithmetic, tau: 7}
  arithmetic_9: {features: utkface, split: balanced, scale: arithmetic, tau: 9}
  geometric_05: {features: utkface, split: balanced, tau: 0.05}
  geometric_15: {features: utkface, split: balanced, tau: 0.15}
  geometric_20: {features: utkface, split: balanced, tau: 0.2}
  geometric_25: {features: utkface, split: balanced, tau: 0.25}
  vgg16_frozen: {features: vgg16_frozen, split: balanced, seeds: 1, lr: 0.0003, dropout: 0.3, epochs: 12}
  vgg16_trained: {features: vgg16_trained, split: balanced, seeds: 1, epochs: 3, batch: 32, lr: 0.0001, dropout: 0, references: {rounds: 0}}
  shots_1: {features: utkface, split: shots_1, seeds: 1, min_steps: 300}
  shots_2: {features: utkface, split: shots_2, seeds: 1, min_steps: 300}
  shots_4: {features: utkface, split: shots_4, seeds: 1, min_steps: 300}
  shots_8: {features: utkface, split: shots_8, seeds: 1, min_steps: 300}
  shots_16: {features: utkface, split: shots_16, seeds: 1, min_steps: 300}
  shots_32: {features: utkface, split: shots_32, seeds: 1, min_steps: 300}
  shots_64: {features: utkface, split: shots_64, seeds: 1, min_steps: 300}
  websites_order: {features: websites, split: websites_held_out, scale: arithmetic, tau: 0.5, min_steps: 300, dropout: 0.3}
  resnet_ch1: {features: resnet, split: balanced, seeds: 1, lr: 0.002, dropout: 0, epochs: 5, references: {rounds: 0}}
  resnet_ch2: {features: resnet, split: balanced, seeds: 1, lr: 0.002, dropout: 0, epochs: 5, references: {rounds: 0}, chains: gender}

cluster_chains:
  iterations: 6
  tolerance: 0.01
  per_class: 5
  keep: 5
  sample: 1024
  epochs: 1
  lr: 0.0001

clusterings:
  unsupervised_ch2: {init: ch1, features: utkface, split: balanced, chains: 2}
  unsupervised_ch3: {init: ch1, features: utkface, split: balanced, chains: 3}
  unsupervised_ch6: {init: ch1, features: utkface, split: balanced, chains: 6}
  literal_unsupervised_ch2: {init: ch1, features: utkface, split: balanced, chains: 2, literal: true}
  literal_unsupervised_ch3: {init: ch1, features: utkface, split: balanced, chains: 3, literal: true}
  literal_unsupervised_ch6: {init: ch1, features: utkface, split: balanced, chains: 6, literal: true}
  kappa_10: {init: ch1, features: utkface, split: balanced, chains: 2, kappa: 0.1}
  kappa_20: {init: ch1, features: utkface, split: balanced, chains: 2, kappa: 0.2}
  kappa_30: {init: ch1, features: utkface, split: balanced, chains: 2, kappa: 0.3}
  kappa_40: {init: ch1, features: utkface, split: balanced, chains: 2, kappa: 0.4}
  random_ch2: {init: ch1, features: utkface, split: balanced, chains: 2, random: true}
  random_ch3: {init: ch1, features: utkface, split: balanced, chains: 3, random: true}
  random_ch6: {init: ch1, features: utkface, split: balanced, chains: 6, random: true}
  longer_ch1: {init: ch1, features: utkface, split: balanced, chains: 1, random: true}
  resnet_unsupervised_ch2: {init: resnet_ch1, features: resnet, split: balanced, iterations: 2, chains: 2}
  resnet_random_ch2: {init: resnet_ch1, features: resnet, split: balanced, iterations: 2, chains: 2, random: true}

baseline:
  method: mv
  dropout: 0.6
  width: 256
  hidden: [64]
  epochs: 12
  min_steps: 300
  batch: 64
  lr: 0.001
  weight_decay: 0.05
  seeds: 3

baselines:
  utk_21_60_mv: {features: utkface, split: utk_21_60, lr: 0.0003, dropout: 0.3}
  mv_ch1: {features: utkface, split: balanced}
  mv_ch2: {features: utkface, split: balanced, chains: gender}
  mv_ch3: {features: utkface, split: balanced, chains: race}
  mv_ch6: {features: utkface, split: balanced, chains: group}
  dex: {features: utkface, split: balanced, method: dex, dropout: 0.3, epochs: 6}
  or_cnn: {features: utkface, split: balanced, method: or_cnn, dropout: 0.3, epochs: 6}
  fgnet_mv: {features: fgnet, split: fgnet, seeds: 1}
  utk_21_60_dex: {features: utkface, split: utk_21_60, seeds: 1, method: dex, epochs: 6}
  utk_21_60_or_cnn: {features: utkface, split: utk_21_60, seeds: 1, method: or_cnn}
  utk_21_60_mwr: {features: utkface, split: utk_21_60, seeds: 1, method: mwr, lr: 0.0003, dropout: 0.3, epochs: 6, window: {tau: 0.2}}
  utk_21_60_gol: {features: utkface, split: utk_21_60, seeds: 1, method: gol, lr: 0.0003, epochs: 6}
  utk_21_60_mwr_local: {features: utkface, split: utk_21_60, seeds: 1, method: mwr_local, lr: 0.0003, dropout: 0.3, epochs: 6, window: {tau: 0.2}}
  utk_21_60_drc_orid: {features: utkface, split: utk_21_60, seeds: 1, method: drc_orid, lr: 0.0003, dropout: 0.3, epochs: 6}
  websites_reg_net: {features: websites, split: websites_held_out, method: reg_net, lr: 0.0003, dropout: 0.3}
  utk_21_60_ridge: {features: utkface, split: utk_21_60, seeds: 1, method: ridge, most: 12000}
  coffee: {features: coffee, split: coffee, method: order_ridge, epochs: 6, scale: arithmetic, tau: 0, references: {keep: 20, per_class: 20}}
  elpv: {features: elpv, split: elpv, method: order_ridge, epochs: 6, scale: arithmetic, tau: 0, references: {keep: 20, per_class: 20}}
  coffee_best: {features: coffee_best, split: coffee, method: order_ridge, epochs: 6, scale: arithmetic, tau: 0, references: {keep: 20, per_class: 20}}
  elpv_best: {features: elpv_best, split: elpv, method: order_ridge, epochs: 6, scale: arithmetic, tau: 0, references: {keep: 20, per_class: 20}}
  websites: {features: websites, split: websites, method: order_ridge, epochs: 6, scale: arithmetic, tau: 0.554641, references: {keep: 5}}
  websites_best: {features: websites_best, split: websites, method: order_ridge, epochs: 6, scale: arithmetic, tau: 0.554641, references: {keep: 5}}
  utk_21_60_best: {features: utkface, split: utk_21_60, seeds: 1, method: order_ridge, epochs: 6, lr: 0.0003, dropout: 0.3, most: 12000}
  coffee_ridge: {features: coffee, split: coffee, method: ridge}
  elpv_ridge: {features: elpv, split: elpv, method: ridge}
  websites_ridge: {features: websites, split: websites, method: ridge}
  websites_pairs: {features: websites_pairs, split: websites_pairs, seeds: 1, method: bradley_terry}
  resnet_mv_ch1: {features: resnet, split: balanced, seeds: 1, lr: 0.002, dropout: 0, epochs: 5}
  shots_1_mv: {features: utkface, split: shots_1, seeds: 1}
  shots_2_mv: {features: utkface, split: shots_2, seeds: 1}
  shots_4_mv: {features: utkface, split: shots_4, seeds: 1}
  shots_8_mv: {features: utkface, split: shots_8, seeds: 1}
  shots_16_mv: {features: utkface, split: shots_16, seeds: 1}
  shots_32_mv: {features: utkface, split: shots_32, seeds: 1}
  shots_64_mv: {features: utkface, split: shots_64, seeds: 1}

prompt:
  method: l2rclip
  template: 'a {} year old person.'
  context: this is a photo of
  alpha: 0.1
  prompt_epochs: 20
  prompt_lr: 0.0003
  tower_steps: 100
  tower_ranks: 5
  tower_tokens: 6
  dropout: 0.6
  width: 256
  epochs: 6
  min_steps: 300
  batch: 64
  lr: 0.001

prompts:
  utk_21_60_zero_shot: {features: utkface, split: utk_21_60, method: zero_shot}
  utk_21_60_zero_shot_prior: {features: utkface, split: utk_21_60, method: zero_shot, prior: true}
  utk_21_60_ordinalclip: {features: utkface, split: utk_21_60, method: ordinalclip}
  utk_21_60_l2rclip_i: {features: utkface, split: utk_21_60, lr: 0.0003, dropout: 0.3, method: l2rclip_i}
  utk_21_60_l2rclip: {features: utkface, split: utk_21_60, lr: 0.0003, dropout: 0.3, seeds: 3}
  utk_21_60_no_context: {features: utkface, split: utk_21_60, lr: 0.0003, dropout: 0.3, seeds: 3, ablation: no_context}
  utk_21_60_no_rankformer: {features: utkface, split: utk_21_60, lr: 0.0003, dropout: 0.3, seeds: 3, ablation: no_rankformer}
  utk_21_60_no_cop: {features: utkface, split: utk_21_60, lr: 0.0003, dropout: 0.3, seeds: 3, ablation: no_cop}
  utk_21_60_mlp: {features: utkface, split: utk_21_60, lr: 0.0003, dropout: 0.3, seeds: 3, ablation: mlp}
  utk_21_60_batch_16: {features: utkface, split: utk_21_60, lr: 0.0003, dropout: 0.3, batch: 16}
  utk_21_60_batch_32: {features: utkface, split: utk_21_60, lr: 0.0003, dropout: 0.3, batch: 32}
  utk_21_60_batch_96: {features: utkface, split: utk_21_60, lr: 0.0003, dropout: 0.3, batch: 96}
  utk_21_60_batch_128: {features: utkface, split: utk_21_60, lr: 0.0003, dropout: 0.3, batch: 128}
  shots_4_no_context: {features: utkface, split: shots_4, seeds: 3, ablation: no_context}
  shots_4_no_rankformer: {features: utkface, split: shots_4, seeds: 3, ablation: no_rankformer}
  shots_4_no_cop: {features: utkface, split: shots_4, seeds: 3, ablation: no_cop}
  shots_4_mlp: {features: utkface, split: shots_4, seeds: 3, ablation: mlp}
  shots_1_l2rclip_i: {features: utkface, split: shots_1, method: l2rclip_i}
  shots_2_l2rclip_i: {features: utkface, split: shots_2, method: l2rclip_i}
  shots_4_l2rclip_i: {features: utkface, split: shots_4, method: l2rclip_i}
  shots_8_l2rclip_i: {features: utkface, split: shots_8, method: l2rclip_i}
  shots_16_l2rclip_i: {features: utkface, split: shots_16, method: l2rclip_i}
  shots_32_l2rclip_i: {features: utkface, split: shots_32, method: l2rclip_i}
  shots_64_l2rclip_i: {features: utkface, split: shots_64, method: l2rclip_i}
  shots_1_l2rclip: {features: utkface, split: shots_1, seeds: 3}
  shots_2_l2rclip: {features: utkface, split: shots_2, seeds: 3}
  shots_4_l2rclip: {features: utkface, split: shots_4, seeds: 3}
  shots_8_l2rclip: {features: utkface, split: shots_8, seeds: 3}
  shots_16_l2rclip: {features: utkface, split: shots_16, seeds: 3}
  shots_32_l2rclip: {features: utkface, split: shots_32, seeds: 3}
  shots_64_l2rclip: {features: utkface, split: shots_64, seeds: 3}
  shift_10_90_l2rclip_i: {features: utkface, split: shift_10_90, method: l2rclip_i}
  shift_10_90_l2rclip: {features: utkface, split: shift_10_90}
  shift_20_80_l2rclip_i: {features: utkface, split: shift_20_80, method: l2rclip_i}
  shift_20_90_l2rclip_i: {features: utkface, split: shift_20_90, method: l2rclip_i}
  shift_30_80_l2rclip_i: {features: utkface, split: shift_30_80, method: l2rclip_i}
  shift_30_90_l2rclip_i: {features: utkface, split: shift_30_90, method: l2rclip_i}
  shift_40_80_l2rclip_i: {features: utkface, split: shift_40_80, method: l2rclip_i}
  shift_40_90_l2rclip_i: {features: utkface, split: shift_40_90, method: l2rclip_i}
  shift_20_80_l2rclip: {features: utkface, split: shift_20_80}
  shift_20_90_l2rclip: {features: utkface, split: shift_20_90}
  shift_30_80_l2rclip: {features: utkface, split: shift_30_80}
  shift_30_90_l2rclip: {features: utkface, split: shift_30_90}
  shift_40_80_l2rclip: {features: utkface, split: shift_40_80}
  shift_40_90_l2rclip: {features: utkface, split: shift_40_90}

adapt:
  fgnet_lopo: {init: utk_all, features: fgnet, split: fgnet}
  fgnet_lopo_mc: {init: utk_all, features: fgnet, split: fgnet, posterior: false}
  fgnet_neighbours: {init: utk_all, features: fgnet, split: fgnet, control: neighbours}
  fgnet_prior: {init: utk_all, features: fgnet, split: fgnet, control: prior}
  fgnet_balanced: {init: ch1, features: fgnet, split: fgnet, posterior: false}

distil:
  utk_21_60_distilled: {init: utk_21_60_ridge, dataset: utkface, features: utkface, split: utk_21_60}

evaluate:
  votes: soft
  two_step: false
  per_class: 5
  tolerance: 5

runs:
  utk_21_60: {model: utk_21_60, study: utk}
  utk_21_60_mv: {model: utk_21_60_mv, study: utk}
  ch1: {model: ch1, study: chains}
  ch2: {model: ch2, study: chains}
  ch3: {model: ch3, study: chains}
  ch6: {model: ch6, study: chains}
  ch1_hard: {model: ch1, study: chains, votes: hard}
  ch1_two_step: {model: ch1, study: chains, votes: hard, two_step: true}
  unsupervised_ch2: {model: unsupervised_ch2, study: chains}
  unsupervised_ch3: {model: unsupervised_ch3, study: chains}
  unsupervised_ch6: {model: unsupervised_ch6, study: chains}
  literal_ch2: {model: literal_ch2, study: chains, mix: false}
  literal_ch3: {model: literal_ch3, study: chains, mix: false}
  literal_ch6: {model: literal_ch6, study: chains, mix: false}
  literal_unsupervised_ch2: {model: literal_unsupervised_ch2, study: chains, mix: false}
  literal_unsupervised_ch3: {model: literal_unsupervised_ch3, study: chains, mix: false}
  literal_unsupervised_ch6: {model: literal_unsupervised_ch6, study: chains, mix: false}
  random_ch2: {model: random_ch2, study: chains}
  random_ch3: {model: random_ch3, study: chains}
  random_ch6: {model: random_ch6, study: chains}
  longer_ch1: {model: longer_ch1, study: chains}
  mv_ch1: {model: mv_ch1, study: chains}
  mv_ch2: {model: mv_ch2, study: chains}
  mv_ch3: {model: mv_ch3, study: chains}
  mv_ch6: {model: mv_ch6, study: chains}
  dex: {model: dex, study: chains}
  or_cnn: {model: or_cnn, study: chains}
  kappa_10: {model: kappa_10, study: kappa}
  kappa_20: {model: kappa_20, study: kappa}
  kappa_30: {model: kappa_30, study: kappa}
  kappa_40: {model: kappa_40, study: kappa}
  arithmetic_0: {model: arithmetic_0, study: tau}
  arithmetic_2: {model: arithmetic_2, study: tau}
  arithmetic_5: {model: arithmetic_5, study: tau}
  arithmetic_7: {model: arithmetic_7, study: tau}
  arithmetic_9: {model: arithmetic_9, study: tau}
  geometric_05: {model: geometric_05, study: tau}
  geometric_15: {model: geometric_15, study: tau}
  geometric_20: {model: geometric_20, study: tau}
  geometric_25: {model: geometric_25, study: tau}
  utk_all: {model: utk_all, study: fgnet}
  fgnet_lopo: {model: fgnet_lopo, study: fgnet}
  fgnet_lopo_15_69: {model: fgnet_lopo, study: fgnet, labels: [15, 69]}
  fgnet_lopo_mc: {model: fgnet_lopo_mc, study: fgnet}
  fgnet_neighbours: {model: fgnet_neighbours, study: fgnet}
  fgnet_prior: {model: fgnet_prior, study: fgnet}
  fgnet_balanced: {model: fgnet_balanced, study: fgnet}
  fgnet_balanced_15_69: {model: fgnet_balanced, study: fgnet, labels: [15, 69]}
  fgnet_mv: {model: fgnet_mv, study: fgnet}
  fgnet_mv_15_69: {model: fgnet_mv, study: fgnet, labels: [15, 69]}
  websites_order: {model: websites_order, study: websites, tolerance: 0.5}
  websites_reg_net: {model: websites_reg_net, study: websites, tolerance: 0.5}
  coffee: {model: coffee, study: domains, tolerance: 1}
  elpv: {model: elpv, study: domains, tolerance: 1}
  coffee_ridge: {model: coffee_ridge, study: domains, tolerance: 1}
  elpv_ridge: {model: elpv_ridge, study: domains, tolerance: 1}
  websites: {model: websites, study: domains, tolerance: 0.5}
  websites_ridge: {model: websites_ridge, study: domains, tolerance: 0.5}
  websites_pairs: {model: websites_pairs, study: domains, tolerance: 1}
  coffee_best: {model: coffee_best, study: best, tolerance: 1}
  elpv_best: {model: elpv_best, study: best, tolerance: 1}
  websites_best: {model: websites_best, study: best, tolerance: 0.5}
  utk_21_60_best: {model: utk_21_60_best, study: best}
  utk_21_60_distilled: {model: utk_21_60_distilled, study: best}
  vgg16_frozen: {model: vgg16_frozen, study: vgg16}
  vgg16_trained: {model: vgg16_trained, study: vgg16}
  resnet_ch1: {model: resnet_ch1, study: resnet}
  resnet_ch2: {model: resnet_ch2, study: resnet}
  resnet_unsupervised_ch2: {model: resnet_unsupervised_ch2, study: resnet}
  resnet_random_ch2: {model: resnet_random_ch2, study: resnet}
  resnet_mv_ch1: {model: resnet_mv_ch1, study: resnet}
  utk_21_60_ridge: {model: utk_21_60_ridge, study: leaderboard}
  utk_21_60_dex: {model: utk_21_60_dex, study: leaderboard}
  utk_21_60_or_cnn: {model: utk_21_60_or_cnn, study: leaderboard}
  utk_21_60_mwr: {model: utk_21_60_mwr, study: leaderboard}
  utk_21_60_mwr_local: {model: utk_21_60_mwr_local, study: leaderboard}
  utk_21_60_drc_orid: {model: utk_21_60_drc_orid, study: leaderboard}
  utk_21_60_gol: {model: utk_21_60_gol, study: leaderboard}
  utk_21_60_zero_shot: {model: utk_21_60_zero_shot, study: leaderboard}
  utk_21_60_ordinalclip: {model: utk_21_60_ordinalclip, study: leaderboard}
  utk_21_60_l2rclip_i: {model: utk_21_60_l2rclip_i, study: leaderboard}
  utk_21_60_l2rclip: {model: utk_21_60_l2rclip, study: leaderboard}
  utk_21_60_zero_shot_prior: {model: utk_21_60_zero_shot_prior, study: ablations}
  utk_21_60_no_context: {model: utk_21_60_no_context, study: ablations}
  utk_21_60_no_rankformer: {model: utk_21_60_no_rankformer, study: ablations}
  utk_21_60_no_cop: {model: utk_21_60_no_cop, study: ablations}
  utk_21_60_mlp: {model: utk_21_60_mlp, study: ablations}
  shots_4_no_context: {model: shots_4_no_context, study: ablations}
  shots_4_no_rankformer: {model: shots_4_no_rankformer, study: ablations}
  shots_4_no_cop: {model: shots_4_no_cop, study: ablations}
  shots_4_mlp: {model: shots_4_mlp, study: ablations}
  utk_21_60_no_context_stage_1: {model: utk_21_60_no_context, study: ablations, stage: 1}
  utk_21_60_no_rankformer_stage_1: {model: utk_21_60_no_rankformer, study: ablations, stage: 1}
  utk_21_60_no_cop_stage_1: {model: utk_21_60_no_cop, study: ablations, stage: 1}
  utk_21_60_mlp_stage_1: {model: utk_21_60_mlp, study: ablations, stage: 1}
  shots_4_no_context_stage_1: {model: shots_4_no_context, study: ablations, stage: 1}
  shots_4_no_rankformer_stage_1: {model: shots_4_no_rankformer, study: ablations, stage: 1}
  shots_4_no_cop_stage_1: {model: shots_4_no_cop, study: ablations, stage: 1}
  shots_4_mlp_stage_1: {model: shots_4_mlp, study: ablations, stage: 1}
  utk_21_60_l2rclip_stage_1: {model: utk_21_60_l2rclip, study: ablations, stage: 1}
  shots_4_l2rclip_stage_1: {model: shots_4_l2rclip, study: ablations, stage: 1}
  utk_21_60_batch_16: {model: utk_21_60_batch_16, study: batch}
  utk_21_60_batch_32: {model: utk_21_60_batch_32, study: batch}
  utk_21_60_batch_96: {model: utk_21_60_batch_96, study: batch}
  utk_21_60_batch_128: {model: utk_21_60_batch_128, study: batch}
  shots_1_l2rclip_i: {model: shots_1_l2rclip_i, study: few_shot}
  shots_1_l2rclip: {model: shots_1_l2rclip, study: few_shot}
  shots_2_l2rclip_i: {model: shots_2_l2rclip_i, study: few_shot}
  shots_2_l2rclip: {model: shots_2_l2rclip, study: few_shot}
  shots_4_l2rclip_i: {model: shots_4_l2rclip_i, study: few_shot}
  shots_4_l2rclip: {model: shots_4_l2rclip, study: few_shot}
  shots_8_l2rclip_i: {model: shots_8_l2rclip_i, study: few_shot}
  shots_8_l2rclip: {model: shots_8_l2rclip, study: few_shot}
  shots_16_l2rclip_i: {model: shots_16_l2rclip_i, study: few_shot}
  shots_16_l2rclip: {model: shots_16_l2rclip, study: few_shot}
  shots_32_l2rclip_i: {model: shots_32_l2rclip_i, study: few_shot}
  shots_32_l2rclip: {model: shots_32_l2rclip, study: few_shot}
  shots_64_l2rclip_i: {model: shots_64_l2rclip_i, study: few_shot}
  shots_64_l2rclip: {model: shots_64_l2rclip, study: few_shot}
  shots_1: {model: shots_1, study: few_shot}
  shots_2: {model: shots_2, study: few_shot}
  shots_4: {model: shots_4, study: few_shot}
  shots_8: {model: shots_8, study: few_shot}
  shots_16: {model: shots_16, study: few_shot}
  shots_32: {model: shots_32, study: few_shot}
  shots_64: {model: shots_64, study: few_shot}
  shots_1_mv: {model: shots_1_mv, study: few_shot}
  shots_2_mv: {model: shots_2_mv, study: few_shot}
  shots_4_mv: {model: shots_4_mv, study: few_shot}
  shots_8_mv: {model: shots_8_mv, study: few_shot}
  shots_16_mv: {model: shots_16_mv, study: few_shot}
  shots_32_mv: {model: shots_32_mv, study: few_shot}
  shots_64_mv: {model: shots_64_mv, study: few_shot}
  shift_10_90_l2rclip_i: {model: shift_10_90_l2rclip_i, study: shift}
  shift_10_90_l2rclip: {model: shift_10_90_l2rclip, study: shift}
  shift_20_80_l2rclip_i: {model: shift_20_80_l2rclip_i, study: shift}
  shift_20_80_l2rclip: {model: shift_20_80_l2rclip, study: shift}
  shift_20_90_l2rclip_i: {model: shift_20_90_l2rclip_i, study: shift}
  shift_20_90_l2rclip: {model: shift_20_90_l2rclip, study: shift}
  shift_30_80_l2rclip_i: {model: shift_30_80_l2rclip_i, study: shift}
  shift_30_80_l2rclip: {model: shift_30_80_l2rclip, study: shift}
  shift_30_90_l2rclip_i: {model: shift_30_90_l2rclip_i, study: shift}
  shift_30_90_l2rclip: {model: shift_30_90_l2rclip, study: shift}
  shift_40_80_l2rclip_i: {model: shift_40_80_l2rclip_i, study: shift}
  shift_40_80_l2rclip: {model: shift_40_80_l2rclip, study: shift}
  shift_40_90_l2rclip_i: {model: shift_40_90_l2rclip_i, study: shift}
  shift_40_90_l2rclip: {model: shift_40_90_l2rclip, study: shift}

report:
  supplement: utk_21_60
  headline: [utk_21_60, utk_21_60_mv, ch1, mv_ch1, fgnet_lopo, fgnet_lopo_15_69]
  stand_ins: {geometric_10: ch1, aadb: websites_order, aadb_reg_net: websites_reg_net}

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
    coffee:
      images: 1685
      url: https://github.com/esgario/lara2018/archive/a6c38b693094c2c4da4b82029fc8be7058506a16.tar.gz
      contents_md5: 49fa57f3690bf0c8db39682103681eba
    elpv:
      images: 2624
      package: elpv-dataset
      contents_md5: 975fc678c60a0f1fa7613730eae0c44f
    websites:
      images: 398
      url: https://github.com/calista-ai/website-aesthetics-datasets/archive/b45fb864e819425f5dbf43023c7c2000484b8822.tar.gz
      contents_md5: 56c1f8bbe873361d10e8121f3567926b
    websites_pairs:
      images: 100
      url: https://github.com/calista-ai/website-aesthetics-datasets/archive/b45fb864e819425f5dbf43023c7c2000484b8822.tar.gz
      contents_md5: ab8dc650f7f5add335d5fb815791b546
  lists:
    utk_21_60:
      url: https://raw.githubusercontent.com/Raschka-research-group/coral-cnn/172046dbc5d3b1a6b219237929f20021ccf854d4/datasets/train-test-csv/
      md5:
        utk_test.csv: 920445165212824c565882ae3f76309e
        utk_train.csv: 6c4619ca88451ed8ae6c974c4c82d4bf
