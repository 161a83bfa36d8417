// RUN: spv-opt %s --spv-structurize --split-input-file --verify-diagnostics

spv.module Logical GLSL450 {
  spv.Function @mixed(%c: i1) attributes {spv.unstructured} {
    // expected-error @below {{cannot be in a function with spv.unstructured}}
    spv.SelectionMerge "end", None
    spv.BranchConditional %c, ^end, ^end
  ^end:
    spv.Label "end"
    spv.Return
  }
}

// -----

spv.module Logical GLSL450 {
  spv.Function @chosen(%c: i1, %s: !spv.sampler) attributes {spv.unstructured} {
    spv.BranchConditional %c, ^a(%s : !spv.sampler), ^b
  // expected-error @below {{a shader cannot choose a value of type}}
  ^a(%t: !spv.sampler):
    spv.Branch ^b
  ^b:
    spv.Branch ^a(%s : !spv.sampler)
  }
}
