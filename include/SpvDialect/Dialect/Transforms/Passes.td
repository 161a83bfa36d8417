//===- Passes.td - Passes on the spv dialect ---------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_DIALECT_TRANSFORMS_PASSES_TD
#define SPVDIALECT_DIALECT_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

def InferRequirementsPass : Pass<"spv-infer-requirements"> {
  let summary = "Set each module's version, capabilities and extensions";
  let description = [{
    Declares the least that each `spv.module` needs, and adds to each entry
    point the variables that its version wants listed. Extensions that the
    grammar does not know are kept. What the chosen version has removed, such
    as `BufferBlock`, is replaced by its successor. A versioned Vulkan target
    warns of each guaranteed limit that an entry point exceeds.

    The target is the option, else the module's own, else the `spv.target_env`
    string of an op around it. With a target the version is the lowest that
    works, and an extension is used only where no version of the target will do.
    Without one the module keeps its version wherever an extension suffices.
  }];
  let options = [
    Option<"targetEnv", "target-env", "std::string", "",
           "The target, such as opencl, vulkan1.2 or opencl+Float16">,
    ListOption<"allow", "allow", "std::string",
               "Capabilities and extensions to allow beyond the target's">,
    ListOption<"forbid", "forbid", "std::string",
               "Capabilities and extensions never to use">,
    ListOption<"avoid", "avoid", "std::string",
               "Capabilities and extensions to use only as a last resort">,
    Option<"explain", "explain", "bool", "false",
           "Remark on the op that needs each requirement">,
  ];
}

def StripDebugInfoPass : Pass<"spv-strip-debug-info"> {
  let summary = "Remove names, lines, source text and debug instructions";
  let description = [{
    Leaves decorations, linkage and entry-point names, and the non-semantic
    instructions that are not debug information, such as DebugPrintf. Types that
    differed only in name stay distinct.
  }];
}

def SetSpecConstantsPass : Pass<"spv-set-spec-constants"> {
  let summary = "Change the default values of specialization constants";
  let description = [{
    Each value is `KEY=VALUE`, where the key is a SpecId or a symbol's name. A
    key that matches nothing, or a value that does not fit, is an error.
  }];
  let options = [
    ListOption<"values", "values", "std::string", "Such as 0=16,scale=0.5">,
  ];
}

def FreezeSpecConstantsPass : Pass<"spv-freeze-spec-constants"> {
  let summary = "Turn specialization constants into plain constants";
  let description = [{
    Each takes its default value, in functions, types and other constants alike.
    An `spv.SpecConstantOp` becomes a constant where it folds, and otherwise
    stays, with constant operands. A constant with a decoration other than SpecId
    stays as an `spv.GlobalConstant`.
  }];
}

#endif // SPVDIALECT_DIALECT_TRANSFORMS_PASSES_TD
