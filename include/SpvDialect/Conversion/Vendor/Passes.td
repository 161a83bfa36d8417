//===- Passes.td - What NVPTX and AMDGPU share -------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "SpvDialect/Kernel/IR/Forms.td"

def ConvertVendorDialectsPass : Pass<"spv-convert-vendor-dialects", "::mlir::ModuleOp"> {
  let summary = "Replaces the ops of nvvm and rocdl by intrinsics and inline PTX";
  let description = [{
    Each op becomes what upstream's export to LLVM IR makes of it, in the LLVM
    dialect. Leaves alone all other ops, and the attributes of functions.
  }];
}

def PrepareVendorKernelsPass : KernelPass<"spv-prepare-vendor-kernels"> {
  let summary = "Gives the kernels of NVPTX and AMDGPU the marks of SPIR's";
  let details = [{
    Kernels get SPIR's calling convention, and their launch bounds become a
    required or a largest group size. A module with kernels is a whole program,
    so its other functions become internal. The host can set each variable that
    is externally initialized or visible, even a constant one.

    Refuses 32-bit NVPTX, malformed launch bounds and clusters of groups.
  }];
}

def TrapPanicsPass : KernelPass<"spv-trap-panics", breaks = Lowered> {
  let summary = "Replaces the panic paths of safe languages by traps";
  let details = [{
    A panic path is code that can only end in `unreachable`. A call on such a
    path becomes a trap with a message if it leads to recursion, to a call
    through a pointer or to an undefined function. So does a call that never
    returns and has no effect. Then the unused symbols are erased.

    Leaves alone a handler that a device can run and that prints or stores
    something, and a path on which the work-item exits.
  }];
}

def MapAddressSpacesPass : KernelPass<"spv-map-address-spaces",
    breaks = Lowered> {
  let summary = "Restates a module with flat pointers in SPIR's address spaces";
  let details = [{
    Takes NVPTX, AMDGPU, and SPIR in which address space 0 is any memory. Flat
    pointers, and the vendors' pointers to constants and parameters, become
    generic. Each variable is in a named address space, and is cast where it is
    used. A vendor's module gets the triple `spirv64`, and its pointers of 32
    bits become i32 in memory, so that every type keeps its layout.

    Refuses the address spaces that SPIR lacks.
  }];
}

def ResolveShortAddressesPass : KernelPass<"spv-resolve-short-addresses",
    needs = [DirectCalls], breaks = Lowered> {
  let summary = "Lets 32 bits hold an address in workgroup or private memory";
  let details = [{
    The vendors' code keeps such addresses in an i32, where a pointer of SPIR-V
    does not fit. In a kernel that makes such a pointer from an integer, each
    variable gets a made-up address, and the casts compute with that. Functions
    with such casts are inlined.

    Leaves alone every other kernel. Refuses a constant address.
  }];
}

def RefuseImportsPass : KernelPass<"spv-refuse-imports",
    needs = [Instructions]> {
  let summary = "Refuses each use of a symbol that nothing defines";
  let details = [{
    A module without kernels is a library, and may import the program's own
    symbols. Those of a vendor's runtime are refused there too.
  }];
}
