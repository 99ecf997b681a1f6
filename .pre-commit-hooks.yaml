# For pre-commit.com. It checks a folder, not the staged files, since a header changes its includers.
- id: kanalyze
  name: kanalyze
  description: Checks GPU kernels and shaders. Needs kanalyze on the PATH.
  language: system
  entry: kanalyze check
  args: [.]
  pass_filenames: false
  files: '(\.(cl|clh|ocl|hip|cu|cuh|hlsl|hlsli|fx|fxh|compute|glsl|comp|frag|vert|h|inc)|(^|/)kanalyze\.lua)$'
