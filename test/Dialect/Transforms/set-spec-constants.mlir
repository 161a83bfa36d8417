// RUN: spv-opt %s --spv-set-spec-constants=values=0=-3,scale=0.25,on=true | FileCheck %s
// RUN: not spv-opt %s --spv-set-spec-constants=values=0=256 2>&1 | FileCheck %s --check-prefix=RANGE
// RUN: not spv-opt %s --spv-set-spec-constants=values=scale=1e99 2>&1 | FileCheck %s --check-prefix=HUGE
// RUN: not spv-opt %s --spv-set-spec-constants=values=9=1 2>&1 | FileCheck %s --check-prefix=KEY

// RANGE: cannot take '256', which is no 'i8'
// HUGE: cannot take '1e99', which is no 'f32'
// KEY: no specialization constant has the SpecId or name '9'
spv.module Physical64 OpenCL {
  // CHECK: @count = -3 : i8 [SpecId(0)]
  spv.SpecConstant @count = 1 : i8 [SpecId(0)]
  // CHECK: @scale = 2.500000e-01 : f32
  spv.SpecConstant @scale = 1.0 : f32 [SpecId(1)]
  // CHECK: @on = true
  spv.SpecConstant @on = false
  // CHECK: @other = 7 : i32
  spv.SpecConstant @other = 7 : i32 [SpecId(2)]
}
