//===- StructureOps.td - Modules, functions and globals ----*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_DIALECT_IR_STRUCTUREOPS_TD
#define SPVDIALECT_DIALECT_IR_STRUCTUREOPS_TD

include "SpvDialect/Dialect/IR/Generated/Enums.td"
include "mlir/IR/OpAsmInterface.td"
include "mlir/IR/RegionKindInterface.td"
include "mlir/Interfaces/CallInterfaces.td"
include "mlir/Interfaces/FunctionInterfaces.td"

def SPV_ConstantAttr
    : Attr<CPred<"::mlir::spv::isConstant($_self)">, "SPIR-V constant"> {
  let storageType = "::mlir::TypedAttr";
  let returnType = "::mlir::TypedAttr";
  let convertFromStorage = "$_self";
  let constBuilderCall = "$0";
}

def SPV_RequirementsProperty
    : Attr<CPred<"::llvm::isa<::mlir::spv::RequirementsAttr>($_self)">,
           "version, capabilities and extensions"> {
  let storageType = "::mlir::spv::RequirementsAttr";
  let returnType = storageType;
  let convertFromStorage = "$_self";
}

// Printing `attr-dict` interns a dictionary of the op's properties, so ops that
// come in great numbers, each with its own, print themselves.
class SPV_FormattedOp<string mnemonic, list<Trait> traits, string format>
    : Op<Spv_Dialect, mnemonic, traits> {
  let assemblyFormat = format # " `` custom<Suffix>(attr-dict)";
}

class SPV_GlobalOp<string mnemonic, dag parameters, string format>
    : SPV_FormattedOp<mnemonic, [HasParent<"ModuleOp">, Symbol],
          "custom<SymbolName>($sym_visibility, $sym_name) " # format> {
  let arguments = !con((ins SymbolNameAttr:$sym_name), parameters,
                       (ins OptionalAttr<StrAttr>:$sym_visibility));
}

def SPV_ModuleOp : SPV_Op<"module", [
    IsolatedFromAbove, NoRegionArguments, NoTerminator, SingleBlock, Symbol,
    SymbolTable]> {
  let summary = "A SPIR-V module";
  let description = [{
    `requires` is what the binary declares; `--spv-infer-requirements` sets it.
    `target` is the environment to stay within, where a pass is given none.

    ```mlir
    spv.module Physical64 OpenCL target "opencl" requires <v1.0, [Addresses, Kernel], []> {
    }
    ```
  }];
  let arguments = (ins SPV_AddressingModelAttr:$addressing_model,
                       SPV_MemoryModelAttr:$memory_model,
                       OptionalAttr<SPV_RequirementsProperty>:$requirements,
                       OptionalAttr<StrAttr>:$target_env,
                       OptionalAttr<SymbolNameAttr>:$sym_name);
  let regions = (region SizedRegion<1>:$bodyRegion);
  let skipDefaultBuilders = 1;
  let builders = [
    OpBuilder<(ins "AddressingModel":$addressingModel,
                   "MemoryModel":$memoryModel,
                   CArg<"StringAttr", "{}">:$name)>
  ];
  let extraClassDeclaration = [{
    bool isOptionalSymbol() { return true; }
  }];
  let hasRegionVerifier = 1;
}

def SPV_FunctionOp : SPV_Op<"Function", [
    AutomaticAllocationScope, FunctionOpInterface, HasParent<"ModuleOp">,
    IsolatedFromAbove,
    DeclareOpInterfaceMethods<OpAsmOpInterface,
                              ["getAsmBlockArgumentNames", "getAsmBlockNames"]>
  ]> {
  let summary = "OpFunction, with its parameters and blocks";
  let description = [{
    The body is a flat control-flow graph whose block arguments are the phis. A
    function without a body is a declaration.

    ```mlir
    spv.Function private @twice(%x: f32 ["x"]) -> f32 control Inline ["twice"] {
      %sum = spv.FAdd %x, %x : f32
      spv.ReturnValue %sum : f32
    }
    ```
  }];
  let arguments = (ins SymbolNameAttr:$sym_name,
                       TypeAttrOf<FunctionType>:$function_type,
                       SPV_FunctionControlAttr:$control,
                       OptionalAttr<DictArrayAttr>:$arg_attrs,
                       OptionalAttr<DictArrayAttr>:$res_attrs,
                       OptionalAttr<StrAttr>:$sym_visibility);
  let regions = (region AnyRegion:$body);
  let skipDefaultBuilders = 1;
  let builders = [
    OpBuilder<(ins "StringRef":$name, "FunctionType":$type,
                   CArg<"FunctionControl", "FunctionControl::None">:$control)>
  ];
  let extraClassDeclaration = [{
    ArrayRef<Type> getArgumentTypes() { return getFunctionType().getInputs(); }
    ArrayRef<Type> getResultTypes() { return getFunctionType().getResults(); }
    Region *getCallableRegion() { return isExternal() ? nullptr : &getBody(); }

    /// An import may be public, so that `--symbol-dce` keeps it.
    bool isDeclaration() { return false; }

    AnnotationsAttr getParameterAnnotations(unsigned index);
    /// Takes an entry, perhaps null, for each parameter.
    void setParameterAnnotations(ArrayRef<AnnotationsAttr> annotations);
  }];
  let hasVerifier = 1;
  let hasRegionVerifier = 1;
}

def SPV_FunctionCallOp : SPV_FormattedOp<"FunctionCall", [
    CallOpInterface, DeclareOpInterfaceMethods<SymbolUserOpInterface>],
    "$callee `(` $arguments `)` `:` functional-type($arguments, results)"> {
  let summary = "OpFunctionCall";
  let arguments = (ins FlatSymbolRefAttr:$callee, Variadic<SPV_Any>:$arguments,
                       OptionalAttr<DictArrayAttr>:$arg_attrs,
                       OptionalAttr<DictArrayAttr>:$res_attrs);
  let results = (outs Optional<SPV_Any>:$result);
  let builders = [
    OpBuilder<(ins "TypeRange":$results, "FlatSymbolRefAttr":$callee,
                   "ValueRange":$arguments), [{
      build($_builder, $_state, results, callee, arguments, nullptr, nullptr);
    }]>
  ];
  let extraClassDeclaration = [{
    CallInterfaceCallable getCallableForCallee() { return getCalleeAttr(); }
    void setCalleeFromCallable(CallInterfaceCallable callee) {
      setCalleeAttr(cast<FlatSymbolRefAttr>(cast<SymbolRefAttr>(callee)));
    }
    operand_range getArgOperands() { return getArguments(); }
    MutableOperandRange getArgOperandsMutable() {
      return getArgumentsMutable();
    }
  }];
}

def SPV_GraphARMOp : SPV_Op<"GraphARM", [
    HasParent<"ModuleOp">, IsolatedFromAbove, NoRegionArguments, NoTerminator,
    SingleBlock, Symbol]> {
  let summary = "OpGraphARM, with the instructions up to OpGraphEndARM";
  let arguments = (ins SymbolNameAttr:$sym_name, TypeAttr:$type,
                       OptionalAttr<StrAttr>:$sym_visibility);
  let regions = (region SizedRegion<1>:$bodyRegion);
  let hasCustomAssemblyFormat = 0;
  let assemblyFormat = [{
    custom<SymbolName>($sym_visibility, $sym_name) `:` $type $bodyRegion ``
    custom<Suffix>(attr-dict)
  }];
}

def SPV_GlobalVariableOp : SPV_GlobalOp<"GlobalVariable",
    (ins TypeAttrOf<SPV_Pointer>:$type, OptionalAttr<SPV_IdAttr>:$initializer,
         OptionalAttr<TypeAttr>:$data_type),
    "`:` $type (`of` $data_type^)? (`=` $initializer^)?"> {
  let summary = "OpVariable or OpUntypedVariableKHR outside a function";
  let description = [{
    The pointer type gives the storage class. `of` gives the data type of an
    untyped variable.

    ```mlir
    spv.GlobalVariable @id : !spv.ptr<Input, vector<3xi64>> [BuiltIn(GlobalInvocationId)]
    ```
  }];
  let builders = [
    OpBuilder<(ins "StringRef":$name, "Type":$type,
                   CArg<"Attribute", "{}">:$initializer), [{
      build($_builder, $_state, name, type, initializer, nullptr, nullptr);
    }]>
  ];
  let hasVerifier = 1;
}

def SPV_GlobalConstantOp : SPV_GlobalOp<"GlobalConstant",
    (ins SPV_ConstantAttr:$value), "`=` $value"> {
  let summary = "A constant that has a name or a decoration";
}

def SPV_SpecConstantOp : SPV_GlobalOp<"SpecConstant",
    (ins SPV_ConstantAttr:$value), "`=` $value"> {
  let summary = "OpSpecConstant, OpSpecConstantTrue or OpSpecConstantFalse";
  let description = [{
    ```mlir
    spv.SpecConstant @tile = 16 : i32 [SpecId(0)]
    ```
  }];
  let hasVerifier = 1;
}

def SPV_GlobalExtInstOp : SPV_GlobalOp<"GlobalExtInst",
    (ins TypeAttr:$type, StrAttr:$set, I32Attr:$instruction,
         SPV_IdArrayAttr:$arguments),
    "`:` $type `=` $set $instruction $arguments"> {
  let summary = "An instruction of an unknown set, outside a function";
}

def SPV_PointeeOp : SPV_GlobalOp<"mlir.pointee", (ins TypeAttr:$type),
                                 "`=` $type"> {
  let summary = "Names the struct that a forward pointer points to";
  let description = [{
    ```mlir
    spv.mlir.pointee @Node = !spv.struct<(f32, !spv.ptr<CrossWorkgroup, @Node>)>
    ```
  }];
  let hasVerifier = 1;
}

def SPV_AnnotateOp : SPV_FormattedOp<"mlir.annotate", [HasParent<"ModuleOp">],
                                     "(`import` $is_import^)? $target"> {
  let summary = "Names or decorates a type, a string or an imported set";
  let description = [{
    For the ids that a module declares once and that have no op of their own.

    ```mlir
    spv.mlir.annotate vector<4xf32> ["float4"]
    ```
  }];
  let arguments = (ins AnyAttrOf<[TypeAttr, StrAttr]>:$target,
                       UnitAttr:$is_import);
  let hasVerifier = 1;
}

def SPV_ConstantOp : SPV_Op<"Constant", [
    AllTypesMatch<["value", "result"]>, ConstantLike, Pure]> {
  let summary = "A constant, as a value in a function";
  let description = [{
    The serializer declares each distinct constant once, outside the functions.
  }];
  let arguments = (ins SPV_ConstantAttr:$value);
  let results = (outs SPV_Any:$result);
  let builders = [
    OpBuilder<(ins "TypedAttr":$value), [{
      build($_builder, $_state, value.getType(), value);
    }]>
  ];
  let hasFolder = 1;
}

def SPV_RefOp : SPV_FormattedOp<"mlir.ref", [
    ConstantLike, Pure, DeclareOpInterfaceMethods<SymbolUserOpInterface>],
    "custom<Id>($target) `:` type($result)"> {
  let summary = "A module-level id, as a value in a function";
  let description = [{
    Mostly a global variable or a specialization constant. A string, a type or a
    symbol that has no value has the type `none`.

    ```mlir
    %id = spv.mlir.ref @id : !spv.ptr<Input, vector<3xi64>>
    ```
  }];
  let arguments = (ins
    AnyAttrOf<[FlatSymbolRefAttr, StrAttr, TypeAttr]>:$target);
  let results = (outs SPV_Any:$result);
  let hasFolder = 1;
}

def SPV_ExtInstOp : SPV_FormattedOp<"ExtInst", [], [{
    $set $instruction `(` $arguments `)` `:`
    functional-type($arguments, results)}]> {
  let summary = "An instruction of an unknown extended set";
  let description = [{
    ```mlir
    spv.ExtInst "NonSemantic.Profiler" 3(%counter) : (i32) -> ()
    ```
  }];
  let arguments = (ins StrAttr:$set, I32Attr:$instruction,
                       Variadic<SPV_Any>:$arguments);
  let results = (outs Optional<SPV_Any>:$result);
}

#endif // SPVDIALECT_DIALECT_IR_STRUCTUREOPS_TD
