# The datasets and published split lists. A preset takes those that its `download` section names.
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
  aadb:  {images: 9958}
  clap:  {images: 4691}
  hci:
    images: 1325
    url: http://graphics.cs.cmu.edu/projects/historicalColor/HistoricalColor-ECCV2012-DecadeDatabase.tar
    md5: afb4c47b7da105c4afd1f27e06bea171
  crowdbeauty: {images: 15000, tolerance: 0.1}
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
  # The MD5s of the L2RCLIP authors' lists are unknown, so their lengths are checked instead.
  hci:
    url: https://raw.githubusercontent.com/raywang335/L2RCLIP/ba8fb2246e94ac3cf3f2bebd7f3fdcb75067ec27/datalist/hci/
    characters:
      1930s.txt: 17225
      1940s.txt: 17225
      1950s.txt: 17225
      1960s.txt: 17225
      1970s.txt: 17225
  crowdbeauty:
    url: https://raw.githubusercontent.com/raywang335/L2RCLIP/ba8fb2246e94ac3cf3f2bebd7f3fdcb75067ec27/datalist/crowdbeauty/
    characters:
      animals_test.txt: 12425
      animals_train.txt: 49571
      nature_test.txt: 15463
      nature_train.txt: 61959
      people_test.txt: 10175
      people_train.txt: 40725
      urban_test.txt: 12130
      urban_train.txt: 48526
