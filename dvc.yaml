# check → download → align → rectify → sample ─┐  ┌→ pretrain ─┬→ select_references ─┬→ adapt ─┐
#         collect ─┘   └───→ embed ────────────┴──┤            └→ cluster_chains ────┼─────────┴→ evaluate → report
#                                                 └→ baseline, prompt ───────────────┘
#
# Each stage lists its data, then every module that it imports; tests/reproduce checks the lists.
stages:
  check:
    cmd: python -m stages.check data/checked
    params: [params.yaml: ]
    deps: [
      stages/check.py, stages/common.py,
      orderlearn/core, orderlearn/data/datasets/readers, orderlearn/order,
      orderlearn/methods/baselines/settings.py,
      orderlearn/methods/order/chain_settings.py,
      orderlearn/methods/order/settings.py,
      orderlearn/data/datasets/lists.py, orderlearn/data/datasets/registry.py,
      orderlearn/data/datasets/settings.py,
      orderlearn/encoders/settings.py,
      orderlearn/evaluation/settings.py,
      orderlearn/data/faces/settings.py,
      orderlearn/data/images/files.py,
      orderlearn/methods/language/settings.py,
      orderlearn/reproduce/plan.py,
      orderlearn/report/settings.py,
      orderlearn/data/sampling/settings.py,
      orderlearn/training/settings.py,
    ]
    outs: [data/checked]

  download:
    foreach: ${download}
    do:
      cmd: python -m stages.download ${key} data/sources data/${preset}/datasets/${key}
      params: [sources, "download.${key}"]
      deps: [
        "data/checked",
        stages/download.py, stages/common.py,
        orderlearn/core, orderlearn/data/datasets,
        orderlearn/data/images/files.py, orderlearn/data/images/pack.py,
      ]
      # Whether `dvc push` uploads the datasets' pictures, records and features, here and below.
      outs: ["data/${preset}/datasets/${key}": &faces {push: false}]

  collect:
    foreach: ${collect}
    do:
      cmd: python -m stages.collect ${key} data/${preset}/datasets/${key}
      params: ["collect.${key}"]
      deps: [
        "data/checked", "${item.folder}",
        stages/collect.py, stages/common.py,
        orderlearn/core, orderlearn/data/own_data,
        orderlearn/data/datasets/manifest.py, orderlearn/data/datasets/packing.py,
        orderlearn/data/datasets/settings.py,
        orderlearn/data/images/files.py, orderlearn/data/images/pack.py,
      ]
      outs: ["data/${preset}/datasets/${key}": *faces]

  align:
    foreach: ${align}
    do:
      cmd: >-
        python -m stages.align ${key}
        data/${preset}/datasets/${key}/images.arrow data/${preset}/crops/${key}
      params: ["align.${key}"]
      deps: [
        "data/${preset}/datasets/${key}/images.arrow",
        stages/align.py, stages/common.py,
        orderlearn/core, orderlearn/data/faces,
        orderlearn/core/hardware.py,
        orderlearn/data/images/crops.py, orderlearn/data/images/decode.py, orderlearn/data/images/deep_files.py,
        orderlearn/data/images/depth.py, orderlearn/data/images/dicom.py, orderlearn/data/images/errors.py,
        orderlearn/data/images/files.py, orderlearn/data/images/pack.py, orderlearn/data/images/status.py,
        orderlearn/data/images/transparency.py,
      ]
      outs: ["data/${preset}/crops/${key}": *faces]

  rectify:
    foreach: ${align}
    do:
      cmd: >-
        python -m stages.rectify
        data/${preset}/datasets/${key} data/${preset}/crops/${key} data/${preset}/labels/${key}
      params: [rectify]
      deps: [
        "data/${preset}/datasets/${key}", "data/${preset}/crops/${key}",
        stages/rectify.py, stages/common.py,
        orderlearn/data/copies, orderlearn/core,
        orderlearn/data/datasets/manifest.py,
        orderlearn/data/images/crops.py, orderlearn/data/images/pack.py, orderlearn/data/images/status.py,
        orderlearn/data/sampling/pictures.py, orderlearn/data/sampling/rectify.py,
        orderlearn/data/sampling/settings.py, orderlearn/data/sampling/units.py,
      ]
      outs: ["data/${preset}/labels/${key}": *faces]

  sample:
    foreach: ${sample}
    do:
      cmd: >-
        python -m stages.sample ${key}
        data/${preset}/labels/${item.dataset} data/${preset}/splits/${key}
      params: [rectify, "sample.${key}"]
      deps: [
        "data/${preset}/labels/${item.dataset}",
        stages/sample.py, stages/common.py,
        orderlearn/core, orderlearn/data/sampling,
        orderlearn/data/datasets/manifest.py,
        orderlearn/data/images/status.py,
        orderlearn/order/ranks.py,
      ]
      outs: ["data/${preset}/splits/${key}"]

  embed:
    foreach: ${embed}
    do:
      cmd: >-
        python -m stages.embed ${key}
        data/${preset}/crops/${item.dataset} data/${preset}/features/${key}
      params: ["embed.${key}"]
      deps: [
        "data/${preset}/crops/${item.dataset}",
        stages/embed.py, stages/common.py,
        orderlearn/core, orderlearn/encoders,
        orderlearn/data/images/crops.py, orderlearn/data/images/degrade.py, orderlearn/data/images/pack.py,
      ]
      outs: ["data/${preset}/features/${key}": *faces]

  pretrain:
    foreach: ${comparators}
    do:
      cmd: >-
        python -m stages.pretrain ${key}
        data/${preset}/features/${item.features} data/${preset}/splits/${item.split}
        data/${preset}/pretrained/${key}
      params: [pretrain, "comparators.${key}"]
      deps: [
        "data/${preset}/features/${item.features}", "data/${preset}/splits/${item.split}",
        stages/pretrain.py, stages/common.py,
        orderlearn/core, orderlearn/encoders, orderlearn/models, orderlearn/training,
        orderlearn/methods/order/network.py, orderlearn/methods/order/settings.py,
        orderlearn/methods/order/train.py,
        orderlearn/data/faces/settings.py,
        orderlearn/data/images/crops.py, orderlearn/data/images/pack.py,
        orderlearn/order/ranks.py, orderlearn/order/references.py, orderlearn/order/relations.py,
        orderlearn/order/rule.py,
      ]
      outs: ["data/${preset}/pretrained/${key}"]

  select_references:
    foreach: ${comparators}
    do:
      cmd: >-
        python -m stages.select_references ${key} data/${preset}/pretrained/${key}
        data/${preset}/features/${item.features} data/${preset}/splits/${item.split}
        data/${preset}/trained/${key}
      params: [select_references, "comparators.${key}"]
      deps: [
        "data/${preset}/pretrained/${key}",
        "data/${preset}/features/${item.features}", "data/${preset}/splits/${item.split}",
        stages/select_references.py, stages/common.py,
        orderlearn/core, orderlearn/encoders, orderlearn/models, orderlearn/training,
        orderlearn/methods/order/network.py, orderlearn/methods/order/references.py,
        orderlearn/methods/order/scores.py, orderlearn/methods/order/settings.py,
        orderlearn/methods/order/train.py,
        orderlearn/data/faces/settings.py,
        orderlearn/data/images/crops.py, orderlearn/data/images/pack.py,
        orderlearn/order/ranks.py, orderlearn/order/references.py, orderlearn/order/relations.py,
        orderlearn/order/rule.py,
      ]
      outs: ["data/${preset}/trained/${key}"]

  cluster_chains:
    foreach: ${clusterings}
    do:
      cmd: >-
        python -m stages.cluster_chains ${key} data/${preset}/pretrained/${item.init}
        data/${preset}/features/${item.features} data/${preset}/splits/${item.split}
        data/${preset}/trained/${key}
      params: [cluster_chains, "clusterings.${key}"]
      deps: [
        "data/${preset}/pretrained/${item.init}",
        "data/${preset}/features/${item.features}", "data/${preset}/splits/${item.split}",
        stages/cluster_chains.py, stages/common.py,
        orderlearn/methods/order, orderlearn/core, orderlearn/encoders, orderlearn/models,
        orderlearn/training,
        orderlearn/methods/order/network.py, orderlearn/methods/order/references.py,
        orderlearn/methods/order/scores.py, orderlearn/methods/order/settings.py,
        orderlearn/methods/order/train.py,
        orderlearn/data/faces/settings.py,
        orderlearn/data/images/crops.py, orderlearn/data/images/pack.py,
        orderlearn/order/ranks.py, orderlearn/order/references.py,
        orderlearn/order/regular_assign.py, orderlearn/order/relations.py, orderlearn/order/rule.py,
      ]
      outs: ["data/${preset}/trained/${key}"]

  adapt:
    foreach: ${adapt}
    do:
      cmd: >-
        python -m stages.adapt ${key} data/${preset}/trained/${item.init}
        data/${preset}/features/${item.features} data/${preset}/splits/${item.split}
        data/${preset}/trained/${key}
      params: ["adapt.${key}"]
      deps: [
        "data/${preset}/trained/${item.init}",
        "data/${preset}/features/${item.features}", "data/${preset}/splits/${item.split}",
        stages/adapt.py, stages/common.py,
        orderlearn/methods/order, orderlearn/core, orderlearn/encoders, orderlearn/models,
        orderlearn/training,
        orderlearn/data/faces/settings.py,
        orderlearn/data/images/crops.py, orderlearn/data/images/pack.py,
        orderlearn/order/mc_rule.py, orderlearn/order/metrics.py, orderlearn/order/posterior.py,
        orderlearn/order/ranks.py, orderlearn/order/references.py, orderlearn/order/relations.py,
        orderlearn/order/rule.py,
        orderlearn/data/sampling/units.py,
      ]
      outs: ["data/${preset}/trained/${key}"]

  baseline:
    foreach: ${baselines}
    do:
      cmd: >-
        python -m stages.baseline ${key}
        data/${preset}/features/${item.features} data/${preset}/splits/${item.split}
        data/${preset}/trained/${key}
      params: [baseline, "baselines.${key}"]
      deps: [
        "data/${preset}/features/${item.features}", "data/${preset}/splits/${item.split}",
        stages/baseline.py, stages/common.py,
        orderlearn/methods/baselines, orderlearn/core, orderlearn/encoders, orderlearn/models,
        orderlearn/training,
        orderlearn/data/faces/settings.py,
        orderlearn/data/images/crops.py, orderlearn/data/images/pack.py,
        orderlearn/order/ranks.py, orderlearn/order/references.py, orderlearn/order/relations.py,
        orderlearn/order/rule.py,
      ]
      outs: ["data/${preset}/trained/${key}"]

  prompt:
    foreach: ${prompts}
    do:
      cmd: >-
        python -m stages.prompt ${key}
        data/${preset}/features/${item.features} data/${preset}/splits/${item.split}
        data/${preset}/trained/${key}
      params: [prompt, "prompts.${key}"]
      deps: [
        "data/${preset}/features/${item.features}", "data/${preset}/splits/${item.split}",
        stages/prompt.py, stages/common.py,
        orderlearn/core, orderlearn/encoders, orderlearn/methods/language, orderlearn/models,
        orderlearn/training,
        orderlearn/methods/baselines/dex.py, orderlearn/methods/baselines/estimator.py,
        orderlearn/data/datasets/manifest.py,
        orderlearn/data/faces/settings.py,
        orderlearn/data/images/crops.py, orderlearn/data/images/pack.py,
        orderlearn/order/ordinality.py, orderlearn/order/ranks.py, orderlearn/order/references.py,
        orderlearn/order/relations.py, orderlearn/order/rule.py,
      ]
      outs: ["data/${preset}/trained/${key}"]

  evaluate:
    foreach: ${runs}
    do:
      cmd: >-
        python -m stages.evaluate ${key} data/${preset}/trained/${item.model}
        models/${preset}/${key} data/${preset}/results/${key}
      params: [evaluate, "runs.${key}"]
      deps: [
        "data/${preset}/trained/${item.model}",
        stages/evaluate.py, stages/common.py,
        orderlearn/core, orderlearn/evaluation, orderlearn/models, orderlearn/order,
        orderlearn/data/datasets/manifest.py,
        orderlearn/encoders/settings.py,
        orderlearn/data/faces/settings.py,
        orderlearn/data/images/status.py,
        orderlearn/training/settings.py,
      ]
      outs: ["data/${preset}/results/${key}", "models/${preset}/${key}"]

  report:
    cmd: python -m stages.report data/${preset} reports/${preset}
    params: [params.yaml: ]
    deps: [
      # Crops and labels count by way of these, so that a clone that lacks them is up to date.
      "data/${preset}/results", "data/${preset}/splits",
      stages/report.py, stages/common.py,
      orderlearn/core, orderlearn/data/datasets/readers, orderlearn/evaluation, orderlearn/data/images,
      orderlearn/models, orderlearn/order, orderlearn/report,
      orderlearn/methods/baselines/settings.py,
      orderlearn/methods/order/chain_settings.py,
      orderlearn/methods/order/settings.py,
      orderlearn/data/datasets/lists.py, orderlearn/data/datasets/manifest.py,
      orderlearn/data/datasets/registry.py, orderlearn/data/datasets/settings.py,
      orderlearn/encoders/settings.py,
      orderlearn/data/faces/settings.py,
      orderlearn/methods/language/settings.py,
      orderlearn/reproduce/plan.py,
      orderlearn/data/sampling/settings.py,
      orderlearn/training/settings.py,
    ]
    outs:
      - reports/${preset}/index.html
      - reports/${preset}/aggregates.json
      - reports/${preset}/tables
      - reports/${preset}/predictions
      - reports/${preset}/pictures: *faces
    metrics:
      - reports/${preset}/metrics.json
    plots:
      - reports/${preset}/figures
      - reports/${preset}/curves: {x: tolerance, y: cs, y_label: CS (%)}
