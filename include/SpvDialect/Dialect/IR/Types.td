//===- Types.td - Types of the spv dialect -----------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_DIALECT_IR_TYPES_TD
#define SPVDIALECT_DIALECT_IR_TYPES_TD

include "SpvDialect/Dialect/IR/Generated/Types.td"

def SPV_StructType : SPV_Type<"Struct", "struct"> {
  let summary = "OpTypeStruct";
  let description = [{
    ```mlir
    !spv.struct<(f32 ["scale", Offset(0)], i32 [Offset(4)]) ["Params", Block]>
    ```
  }];
  // `allMemberAnnotations` is empty, or has an entry, perhaps null, per member.
  let parameters = (ins
    ArrayRefParameter<"Type">:$memberTypes,
    ArrayRefParameter<"AnnotationsAttr">:$allMemberAnnotations,
    SPV_AnnotationsParameter:$annotations);
  let skipDefaultBuilders = 1;
  let builders = [
    TypeBuilder<(ins "ArrayRef<Type>":$memberTypes,
                     CArg<"ArrayRef<AnnotationsAttr>", "{}">:$memberAnnotations,
                     CArg<"AnnotationsAttr", "{}">:$annotations), [{
      if (llvm::all_of(memberAnnotations, std::logical_not<Attribute>()))
        memberAnnotations = {};
      return $_get($_ctxt, memberTypes, memberAnnotations, annotations);
    }]>
  ];
  let extraClassDeclaration = [{
    AnnotationsAttr getMemberAnnotations(unsigned index) const {
      ArrayRef<AnnotationsAttr> all = getAllMemberAnnotations();
      return all.empty() ? AnnotationsAttr() : all[index];
    }
  }];
}

def SPV_ForwardType : SPV_Type<"Forward", "forward"> {
  let summary = "The pointee of an OpTypeForwardPointer";
  let description = [{
    Stands for the struct that an `spv.mlir.pointee` names, which is how a
    struct can point to itself. It is only ever a pointee, and there it is
    written as the bare symbol: `!spv.ptr<PhysicalStorageBuffer, @Node>`.
  }];
  let parameters = (ins "FlatSymbolRefAttr":$symbol);
}

#endif // SPVDIALECT_DIALECT_IR_TYPES_TD
