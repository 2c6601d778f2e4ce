# About how many seconds a stage takes on one thread of a 2 GHz Skylake Xeon, which has no VNNI.
# `orderlearn repro` guesses a run's length from these. The first pattern that matches counts.
# Stages that were not timed have the time of similar ones, or one scaled by their images.
public:
  rectify@utkface: 240
  align@*: 40
  embed@utkface: 12000
  embed@resnet: 5
  embed@vgg16_trained: 5
  embed@websites*: 150
  embed@*: 800
  pretrain@resnet_*: 430
  cluster_chains@resnet_*: 420
  baseline@resnet_*: 430
  pretrain@vgg16_trained: 1500
  pretrain@utk_*: 70
  select_references@utk_*: 100
  pretrain@*: 25
  select_references@*: 35
  cluster_chains@*: 80
  adapt@*: 100
  baseline@fgnet_mv: 390
  baseline@utk_21_60_ridge: 190
  baseline@utk_21_60_best: 320
  baseline@*: 50
  prompt@*zero_shot*: 20
  prompt@*l2rclip_i: 80
  prompt@*_batch_*: 90
  prompt@shift_*: 90
  prompt@*: 230
  distil@*: 3400
  "*": 5
