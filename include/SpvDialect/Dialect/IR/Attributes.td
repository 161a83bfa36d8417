//===- Attributes.td - Attributes of the spv dialect -------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_DIALECT_IR_ATTRIBUTES_TD
#define SPVDIALECT_DIALECT_IR_ATTRIBUTES_TD

include "SpvDialect/Dialect/IR/Base.td"
include "mlir/IR/BuiltinAttributeInterfaces.td"

class SPV_Attr<string name, string spelling, list<Trait> traits = []>
    : AttrDef<Spv_Dialect, name, traits> {
  let mnemonic = spelling;
}

def SPV_DecorateAttr : SPV_Attr<"Decorate", "decorate"> {
  let summary = "A decoration with its parameters";
  let description = [{
    Numbers and enumerants are `i32` attributes; ids are constants or symbols.
    `asString` selects OpDecorateString, and is written as a leading `string`.

    ```mlir
    #spv.decorate<LinkageAttributes("sum", Export)>
    ```
  }];
  let parameters = (ins "Decoration":$decoration,
                        ArrayRefParameter<"Attribute">:$parameters,
                        "bool":$asString);
  let builders = [
    AttrBuilder<(ins "Decoration":$decoration,
                     CArg<"ArrayRef<Operand>", "{}">:$parameters)>
  ];
  let extraClassDeclaration = [{
    /// Appends the decoration and its parameters in binary order.
    LogicalResult getOperands(SmallVectorImpl<Operand> &operands) const;
    /// A parameter that is a number or an enumerant.
    uint32_t getLiteral(unsigned index) const;
  }];
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
}

def SPV_AnnotationsAttr : SPV_Attr<"Annotations", "annotations"> {
  let summary = "The names and decorations of an id or a member";
  let description = [{
    Ops and types write it in brackets: `["colour", Location(0), Flat]`. A
    nonzero `copy`, written `copy(1)`, keeps a type apart from an otherwise equal
    one.
  }];
  let parameters = (ins ArrayRefParameter<"StringAttr">:$names,
                        ArrayRefParameter<"DecorateAttr">:$decorations,
                        "unsigned":$copy);
  let extraClassDeclaration = [{
    /// Like `get`, but null where there is nothing to hold.
    static AnnotationsAttr getOrNull(MLIRContext *context,
                                     ArrayRef<StringAttr> names,
                                     ArrayRef<DecorateAttr> decorations,
                                     unsigned copy = 0);
  }];
  let hasCustomAssemblyFormat = 1;
}

def SPV_LineAttr : SPV_Attr<"Line", "line"> {
  let summary = "The OpLine of an instruction";
  let description = [{ Ops write it as `at "blur.cl":12:3`. }];
  let parameters = (ins "StringAttr":$file, "uint32_t":$line,
                        "uint32_t":$column);
  let hasCustomAssemblyFormat = 1;
}

def SPV_RequirementsAttr : SPV_Attr<"Requirements", "requirements"> {
  let summary = "A module's version, capabilities and extensions";
  let description = [{
    ```mlir
    #spv.requirements<v1.3, [Shader, Int8], ["SPV_KHR_8bit_storage"]>
    ```
  }];
  let parameters = (ins "Version":$version,
                        ArrayRefParameter<"Capability">:$capabilities,
                        ArrayRefParameter<"StringAttr">:$extensions);
  let hasCustomAssemblyFormat = 1;
}

//===----------------------------------------------------------------------===//
// Constants. Scalars and vectors of them are builtin attributes.
//===----------------------------------------------------------------------===//

class SPV_BareConstant<string name, string spelling, string instruction>
    : SPV_Attr<name, spelling, [TypedAttrInterface]> {
  let summary = instruction;
  let parameters = (ins AttributeSelfTypeParameter<"">:$type);
  let builders = [
    AttrBuilderWithInferredContext<(ins "Type":$type), [{
      return $_get(type.getContext(), type);
    }]>
  ];
  let assemblyFormat = "";
  let genVerifyDecl = 1;
}

def SPV_NullAttr : SPV_BareConstant<"Null", "null", "OpConstantNull">;
def SPV_UndefAttr : SPV_BareConstant<"Undef", "undef", "OpUndef">;
def SPV_PoisonAttr
    : SPV_BareConstant<"Poison", "poison", "OpPoisonKHR outside a function">;

def SPV_CompositeAttr
    : SPV_Attr<"Composite", "composite", [TypedAttrInterface]> {
  let summary = "OpConstantComposite";
  let description = [{
    The elements are constants or symbols.

    ```mlir
    #spv.composite<1, 2.0 : f32> : !spv.struct<(i32, f32)>
    ```
  }];
  let parameters = (ins AttributeSelfTypeParameter<"">:$type,
                        ArrayRefParameter<"Attribute">:$elements);
  let builders = [
    AttrBuilderWithInferredContext<(ins "Type":$type,
                                        "ArrayRef<Attribute>":$elements), [{
      return $_get(type.getContext(), type, elements);
    }]>
  ];
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
}

def SPV_ReplicateAttr
    : SPV_Attr<"Replicate", "replicate", [TypedAttrInterface]> {
  let summary = "OpConstantCompositeReplicateEXT";
  let parameters = (ins AttributeSelfTypeParameter<"">:$type,
                        "Attribute":$element);
  let assemblyFormat = "`<` $element `>`";
  let genVerifyDecl = 1;
}

#endif // SPVDIALECT_DIALECT_IR_ATTRIBUTES_TD
