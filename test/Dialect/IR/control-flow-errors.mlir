// RUN: spv-opt %s --split-input-file --verify-diagnostics

spv.module Logical GLSL450 {
  spv.Function @f(%c: i1) {
    // expected-error @+1 {{needs an spv.SelectionMerge}}
    spv.BranchConditional %c, ^a, ^b
  ^a:
    spv.Return
  ^b:
    spv.Return
  }
}

// -----

spv.module Logical GLSL450 {
  spv.Function @f(%c: i1) {
    spv.Branch ^a
  ^a:
    // expected-error @+1 {{branches back to a block without an spv.LoopMerge}}
    spv.Branch ^a
  }
}

// -----

spv.module Physical64 OpenCL {
  spv.Function @f(%c: i1) {
    // expected-error @+1 {{must come before an spv.BranchConditional}}
    spv.SelectionMerge "m", None
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  spv.Function @f(%c: i1) {
    // expected-error @+1 {{right before its block's terminator}}
    spv.SelectionMerge "m", None
    spv.Nop
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  spv.Function @f(%c: i1) {
    spv.Nop
    // expected-error @+1 {{must be the first op}}
    spv.Label "x"
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  spv.Function @f(%c: i1) {
    spv.Label "x"
    spv.Branch ^a
  ^a:
    // expected-error @+1 {{repeats the tag}}
    spv.Label "x"
    spv.Return
  }
}

// -----

spv.module Logical GLSL450 {
  spv.Function @f(%c: i1) {
    // expected-note @+1 {{}}
    spv.SelectionMerge "m", None
    spv.BranchConditional %c, ^a, ^m
  ^a:
    // expected-error @+1 {{shares its merge block}}
    spv.SelectionMerge "m", None
    spv.BranchConditional %c, ^m, ^m
  ^m:
    spv.Label "m"
    spv.Return
  }
}

// -----

spv.module Logical GLSL450 {
  spv.Function @f(%c: i1) {
    spv.SelectionMerge "outer", None
    spv.BranchConditional %c, ^a, ^outer
  ^a:
    // expected-note @+1 {{}}
    spv.SelectionMerge "inner", None
    spv.BranchConditional %c, ^b, ^inner
  ^b:
    // expected-error @+1 {{must stay in its construct}}
    spv.Branch ^outer
  ^inner:
    spv.Label "inner"
    spv.Branch ^outer
  ^outer:
    spv.Label "outer"
    spv.Return
  }
}

// -----

spv.module Logical GLSL450 {
  spv.Function @f(%c: i1) {
    spv.Branch ^head
  ^head:
    // expected-note @+1 {{}}
    spv.LoopMerge "exit", "next", None
    spv.Branch ^body
  ^body:
    // expected-error @+1 {{from outside the continue construct}}
    spv.BranchConditional %c, ^head, ^next
  ^next:
    spv.Label "next"
    spv.Branch ^head
  }
}

// -----

spv.module Logical GLSL450 {
  spv.Function @f(%c: i1) {
    spv.Branch ^head
  ^head:
    // expected-error @+1 {{has no back edge}}
    spv.LoopMerge "exit", "next", None
    spv.Branch ^next
  ^next:
    spv.Label "next"
    spv.Branch ^exit
  ^exit:
    spv.Label "exit"
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  spv.Function @f(%i: i8) {
    // expected-error @+1 {{does not fit the selector}}
    spv.Switch %i : i8, ^a, [256: ^a]
  ^a:
    spv.Return
  }
}
