//===- Attributes.td - Attributes of the kernel IR ---------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_IR_ATTRIBUTES_TD
#define SPVDIALECT_KERNEL_IR_ATTRIBUTES_TD

include "SpvDialect/Kernel/IR/Dialect.td"
include "mlir/IR/AttrTypeBase.td"

class SPVK_Attr<string name, string keyword> : AttrDef<Spvk_Dialect, name> {
  let mnemonic = keyword;
}

def SPVK_InstAttr : SPVK_Attr<"Inst", "inst"> {
  let summary = "an instruction of the grammar, spelled as its `spv` op is";
  let parameters = (ins "::mlir::spv::Inst":$value);
  let assemblyFormat = "`<` custom<Name>($value) `>`";
  let returnType = "::mlir::spv::Inst";
  let convertFromStorage = "$_self.getValue()";
  let constBuilderCall = "::mlir::spvk::InstAttr::get($_builder.getContext(), $0)";
}

def SPVK_BuiltInAttr : SPVK_Attr<"BuiltIn", "builtin"> {
  let summary = "one of SPIR-V's built-in variables";
  let parameters = (ins "::mlir::spv::BuiltIn":$value);
  let assemblyFormat = "`<` custom<Name>($value) `>`";
  let returnType = "::mlir::spv::BuiltIn";
  let convertFromStorage = "$_self.getValue()";
  let constBuilderCall = "::mlir::spvk::BuiltInAttr::get($_builder.getContext(), $0)";
}

// An attribute that holds one C++ object, and gives out a reference to it.
class SPVK_ObjectAttr<string name, string keyword, string type>
    : SPVK_Attr<name, keyword> {
  let parameters = (ins AttrParameter<type, "", "const " # type # " &">:$value);
  let hasCustomAssemblyFormat = 1;
}

def SPVK_TargetAttr
    : SPVK_ObjectAttr<"Target", "target", "::mlir::spv::TargetEnv"> {
  let summary = "a parsed target";
  let description = [{
    It is written as the option `target-env` is: `#spvk.target<"vulkan+Int8">`.
  }];
}

// These hold the structs of Reflection.h. Their fields are spelled as in the
// JSON of the reflection, and may be left out where they have their default.

def SPVK_BindingAttr
    : SPVK_ObjectAttr<"Binding", "binding", "::mlir::spv::abi::Binding"> {
  let summary = "the place of a descriptor";
  let description = [{
    An example is `#spvk.binding<set = 0, binding = 2>`.
  }];
}

def SPVK_DerivedAttr
    : SPVK_ObjectAttr<"Derived", "derived", "::mlir::spv::abi::Derivation"> {
  let summary = "how the host computes an argument from another";
  let description = [{
    An example is `#spvk.derived<what = size, argument = 0, dimension = 1>`.
  }];
}

def SPVK_ResourceAttr
    : SPVK_ObjectAttr<"Resource", "resource", "::mlir::spv::abi::Resource"> {
  let summary = "what the host puts in a descriptor that is no argument";
  let description = [{
    The name, kind and binding follow from the global that has the attribute.
  }];
}

def SPVK_EntryPointAttr
    : SPVK_ObjectAttr<"EntryPoint", "entry_point", "::mlir::spv::abi::Kernel"> {
  let summary = "how the host launches a kernel";
  let description = [{
    The kernel's name is that of the function that has the attribute.
  }];
}

def SPVK_ABIAttr : SPVK_ObjectAttr<"ABI", "abi", "::mlir::spv::abi::Reflection"> {
  let summary = "the part of the reflection that all kernels share";
  let description = [{
    It lists the resources and the ids of specialization constants. The kernels
    are described by their own `#spvk.entry_point`.
  }];
}

#endif // SPVDIALECT_KERNEL_IR_ATTRIBUTES_TD
