# check → download → align → rectify → sample ─┐  ┌→ pretrain ─┬→ select_references ─┬→ adapt ─┐
#         collect ─┘   └───→ embed ────────────┴──┤            └→ cluster_chains ────┼─────────┴→ evaluate → report
#                                                 └→ baseline, prompt ─→ distil ─────┘
vars: [distil: {}]  # A params.yaml need not have this section.
stages:
  # Writes a hash of the code that each stage imports to data/code/<stage>.
  check:
    cmd: python -m stages.check data/code
    params: [params.yaml: ]
    deps: [orderlearn, stages]
    outs: [data/code]

  download:
    foreach: ${download}
    do:
      cmd: python -m stages.download ${key} data/sources data/${preset}/datasets/${key}
      params: [sources, "download.${key}"]
      deps: [data/code/download]
      # Whether `dvc push` uploads the datasets' pictures, records and features, here and below.
      outs: ["data/${preset}/datasets/${key}": &faces {push: false}]

  collect:
    foreach: ${collect}
    do:
      cmd: python -m stages.collect ${key} data/${preset}/datasets/${key}
      params: ["collect.${key}"]
      deps: [data/code/collect, "${item.folder}"]
      outs: ["data/${preset}/datasets/${key}": *faces]

  align:
    foreach: ${align}
    do:
      cmd: python -m stages.align ${key}
        data/${preset}/datasets/${key}/images.arrow data/${preset}/crops/${key}
      params: ["align.${key}"]
      deps: [data/code/align, "data/${preset}/datasets/${key}/images.arrow"]
      outs: ["data/${preset}/crops/${key}": *faces]

  rectify:
    foreach: ${align}
    do:
      cmd: python -m stages.rectify
        data/${preset}/datasets/${key} data/${preset}/crops/${key} data/${preset}/labels/${key}
      params: [rectify]
      deps: [data/code/rectify, "data/${preset}/datasets/${key}", "data/${preset}/crops/${key}"]
      outs: ["data/${preset}/labels/${key}": *faces]

  sample:
    foreach: ${sample}
    do:
      cmd: python -m stages.sample ${key} data/${preset}/labels/${item.dataset} data/${preset}/splits/${key}
      params: [rectify, "sample.${key}"]
      deps: [data/code/sample, "data/${preset}/labels/${item.dataset}"]
      outs: ["data/${preset}/splits/${key}"]

  embed:
    foreach: ${embed}
    do:
      cmd: python -m stages.embed ${key} data/${preset}/crops/${item.dataset} data/${preset}/features/${key}
      params: ["embed.${key}"]
      deps: [data/code/embed, "data/${preset}/crops/${item.dataset}"]
      outs: ["data/${preset}/features/${key}": *faces]

  pretrain:
    foreach: ${comparators}
    do:
      cmd: python -m stages.pretrain ${key}
        data/${preset}/features/${item.features} data/${preset}/splits/${item.split} data/${preset}/pretrained/${key}
      params: [pretrain, "comparators.${key}"]
      deps:
        - data/code/pretrain
        - &features data/${preset}/features/${item.features}
        - &split data/${preset}/splits/${item.split}
      outs: ["data/${preset}/pretrained/${key}"]

  select_references:
    foreach: ${comparators}
    do:
      cmd: python -m stages.select_references ${key} data/${preset}/pretrained/${key}
        data/${preset}/features/${item.features} data/${preset}/splits/${item.split} data/${preset}/trained/${key}
      params: [select_references, "comparators.${key}"]
      deps: [data/code/select_references, "data/${preset}/pretrained/${key}", *features, *split]
      outs: ["data/${preset}/trained/${key}"]

  cluster_chains:
    foreach: ${clusterings}
    do:
      cmd: python -m stages.cluster_chains ${key} data/${preset}/pretrained/${item.init}
        data/${preset}/features/${item.features} data/${preset}/splits/${item.split} data/${preset}/trained/${key}
      params: [cluster_chains, "clusterings.${key}"]
      deps: [data/code/cluster_chains, "data/${preset}/pretrained/${item.init}", *features, *split]
      outs: ["data/${preset}/trained/${key}"]

  adapt:
    foreach: ${adapt}
    do:
      cmd: python -m stages.adapt ${key} data/${preset}/trained/${item.init}
        data/${preset}/features/${item.features} data/${preset}/splits/${item.split} data/${preset}/trained/${key}
      params: ["adapt.${key}"]
      deps: [data/code/adapt, "data/${preset}/trained/${item.init}", *features, *split]
      outs: ["data/${preset}/trained/${key}"]

  baseline:
    foreach: ${baselines}
    do:
      cmd: python -m stages.baseline ${key}
        data/${preset}/features/${item.features} data/${preset}/splits/${item.split} data/${preset}/trained/${key}
      params: [baseline, "baselines.${key}"]
      deps: ["data/code/baseline@${key}", *features, *split]
      outs: ["data/${preset}/trained/${key}"]

  prompt:
    foreach: ${prompts}
    do:
      cmd: python -m stages.prompt ${key}
        data/${preset}/features/${item.features} data/${preset}/splits/${item.split} data/${preset}/trained/${key}
      params: [prompt, "prompts.${key}"]
      deps: ["data/code/prompt@${key}", *features, *split]
      outs: ["data/${preset}/trained/${key}"]

  distil:
    foreach: ${distil}
    do:
      cmd: python -m stages.distil ${key} data/${preset}/trained/${item.init} data/${preset}/crops/${item.dataset}
        data/${preset}/features/${item.features} data/${preset}/splits/${item.split} data/${preset}/trained/${key}
      params: ["distil.${key}"]
      deps: [data/code/distil, "data/${preset}/trained/${item.init}", "data/${preset}/crops/${item.dataset}", *features, *split]
      outs: ["data/${preset}/trained/${key}"]

  evaluate:
    foreach: ${runs}
    do:
      cmd: python -m stages.evaluate ${key}
        data/${preset}/trained/${item.model} models/${preset}/${key} data/${preset}/results/${key}
      params: [evaluate, "runs.${key}"]
      deps: [data/code/evaluate, "data/${preset}/trained/${item.model}"]
      outs: ["data/${preset}/results/${key}", "models/${preset}/${key}"]

  report:
    cmd: python -m stages.report data/${preset} reports/${preset}
    params: [params.yaml: ]
    # Crops and labels count only through the splits, so that a clone without them is up to date.
    deps: [data/code/report, data/code/methods, "data/${preset}/results", "data/${preset}/splits"]
    outs:
      - reports/${preset}/index.html
      - reports/${preset}/aggregates.json
      - reports/${preset}/tables
      - reports/${preset}/pdf
      - reports/${preset}/predictions
      - reports/${preset}/pictures: *faces
    metrics:
      - reports/${preset}/metrics.json
    plots:
      - reports/${preset}/figures
      - reports/${preset}/curves: {x: tolerance, y: cs, y_label: CS (%)}
