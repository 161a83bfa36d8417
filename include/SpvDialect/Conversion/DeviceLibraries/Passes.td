//===- Passes.td - The pass for vendors' libraries and C's -*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "SpvDialect/Kernel/IR/Forms.td"

def LowerDeviceLibrariesPass : KernelPass<"spv-lower-device-libraries",
    needs = [], leaves = [], breaks = Lowered> {
  let summary = "Replaces the functions of libdevice, OCML, OCKL and C";
  let details = [{
    Takes the calls of `__nv_*`, `__ocml_*` and `__ockl_*` functions, of C's
    functions for math and strings, of `vprintf` and `__assertfail`, and of a
    `printf` whose format is not in constant memory. They become instructions,
    traps, ordinary LLVM operations and calls of internal functions. OCKL's wave
    functions become `llvm.amdgcn.*` intrinsics.

    The module may still have a vendor's address spaces. Refuses a format that
    is no constant string, or that OpenCL's `printf` cannot express.

    Leaves alone a function that the module defines, and a declaration whose
    name or type is in no table. The exception is the `__assert_fail` of the
    vendors' headers, whose callers have the text of the assertion.
  }];
  let options = [
    Option<"constantSpace", "constant-space", "unsigned", "2",
           "The address space for the strings of printf; SPIR's by default">
  ];
}
